"""Open the warehouse read-only, and query it."""

import re
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import duckdb

from courtrank.warehouse.errors import BusyError, OutdatedError, WarehouseError
from courtrank.warehouse.statements import FOLDER, literal, statement

if TYPE_CHECKING:
    import polars as pl


class Rows(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]

    @classmethod
    def of(cls, dicts: list[dict[str, Any]]) -> "Rows":
        return cls(list(dicts[0]), [tuple(row.values()) for row in dicts])

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def migrations() -> list[Path]:
    return sorted((FOLDER / "migrations").glob("*.sql"))


def format_of(migration: Path) -> int:
    """A format may have several files, one for each subject."""
    return int(migration.name[:3])


def newest_format() -> int:
    return format_of(migrations()[-1])


def attach(path: Path, options: str) -> duckdb.DuckDBPyConnection:
    """A new in-memory instance sees the newest publish; `duckdb.connect(path)` may not."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    try:
        connection.execute(f"ATTACH {literal(path)} AS courtrank (TYPE duckdb, {options})")
        connection.execute("USE courtrank")
    except duckdb.Error as error:
        connection.close()
        raise _explained(path, error) from None
    return connection


def _explained(path: Path, error: duckdb.Error) -> WarehouseError:
    holder = re.search(r"(?:held in|already open in)\s+(.*?\(PID \d+\))", str(error), re.DOTALL)
    if holder or "lock" in str(error).split("\n")[0].lower().split():
        process = holder[1] if holder else "another process"
        return BusyError(
            f"{path} is held open for writing by {process}. Close that connection, or make it "
            "read-only, and try again."
        )
    return WarehouseError(
        f"{path} cannot be opened: {error}\nIf it is damaged, move it away and run "
        "`courtrank backfill --offline` to rebuild it from the archive."
    )


class Reader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    @classmethod
    def open(cls, path: Path) -> "Reader":
        if not path.exists():
            raise WarehouseError(
                f"There is no warehouse at {path} yet. Load this season with `courtrank nightly`, "
                "a past one with `courtrank backfill 2024`, or pass --home."
            )
        reader = cls(attach(path, "READ_ONLY"))
        try:
            if reader.format_version(path) < newest_format():
                raise OutdatedError(f"{path} has an older format, and must be upgraded.")
        except WarehouseError:
            reader.connection.close()
            raise
        return reader

    def format_version(self, path: Path) -> int:
        """0 for a database that holds nothing of ours yet."""
        try:
            version: int = self.rows("catalog.format_version").rows[0][0]
        except duckdb.CatalogException:
            return 0
        if version > newest_format():
            raise WarehouseError(
                f"{path} was written by a newer courtrank (format {version}; this one reads up "
                f"to {newest_format()}). Upgrade courtrank to use it."
            )
        return version

    def rows(self, name: str, **parameters: object) -> Rows:
        result = self.connection.execute(statement(name), parameters)
        return Rows([column[0] for column in result.description], result.fetchall())

    def frame(self, name: str, **parameters: object) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.connection.sql(statement(name), params=parameters or None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.connection.close()
