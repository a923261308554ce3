"""Bring a database up to the current format, and describe it."""

import tomllib
from functools import cache
from pathlib import Path

from courtrank.warehouse.errors import WarehouseError
from courtrank.warehouse.reader import Reader, attach, format_of, migrations, newest_format
from courtrank.warehouse.statements import FOLDER, literal, statement, view_scripts


def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / "glossary.toml").read_text(encoding="utf-8"))


def migrate(database: Reader, path: Path, *, with_comments: bool = True) -> None:
    version = database.format_version(path)
    pending = [script for script in migrations() if format_of(script) > version]
    if not pending:
        return
    _refuse_taken_names(database, path)
    database.connection.begin()
    for script in (*(file.read_text(encoding="utf-8") for file in pending), *view_scripts()):
        database.connection.execute(script)
    if with_comments:
        database.connection.execute("\n".join(_comments(database)))
    database.connection.execute(statement("catalog.set_format"), {"version": newest_format()})
    database.connection.commit()


def _refuse_taken_names(database: Reader, path: Path) -> None:
    """All that is ours has a comment, so what has none is a user's, and must not be replaced."""
    for kind, name in database.rows("catalog.uncommented").rows:
        if name.lower() in glossary()["relations"]:
            raise WarehouseError(
                f"{path} cannot be upgraded, because this release needs the name of your own "
                f"{kind.lower()} {name}. In a DuckDB client, run: "
                f"ALTER {kind} {name} RENAME TO my_{name};"
            )


def empty_warehouse(*, with_comments: bool = False) -> Reader:
    """In memory, to stand in for a file that does not exist yet."""
    connection = _empty_database(with_comments).connection.cursor()
    connection.execute("USE courtrank")
    return Reader(connection)


@cache
def _empty_database(with_comments: bool) -> Reader:
    """A first run reads it several times, and nothing writes to it."""
    path = Path(":memory:")
    database = Reader(attach(path, "READ_WRITE"))
    migrate(database, path, with_comments=with_comments)
    return database


def _comments(database: Reader) -> list[str]:
    words = glossary()
    targets = {}
    for kind, name in database.rows("catalog.objects").rows:
        if text := words["macros" if "MACRO" in kind else "relations"].get(name):
            targets[f"{kind} {name}"] = text
    for relation, column, *_ in database.rows("catalog.columns").rows:
        if relation in words["relations"]:  # a user's own tables are left alone
            text = words["columns"].get(f"{relation}.{column}") or words["columns"].get(column)
            targets[f'COLUMN {relation}."{column}"'] = text or ""
    return [f"COMMENT ON {target} IS {literal(text)};" for target, text in targets.items() if text]
