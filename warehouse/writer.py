"""Write frames into a draft of the warehouse."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import duckdb
import polars as pl

from courtrank.warehouse.reader import Reader
from courtrank.warehouse.statements import statement

# What is derived from a season's games, and replaced whole when they change.
SEASON_TABLES = (
    "games",
    "teams",
    "standings",
    "store.series",
    "store.resumes",
    "store.season_states",
)
# The same, but a model that is absent or has failed keeps its rows.
MODEL_TABLES = ("priors", "store.predictions")


class _Stream:
    """Shows DuckDB only the Arrow stream; given a Polars frame, it would ask for pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        """Let the rows go. DuckDB keeps what was registered until the transaction ends."""
        self._frame = self._frame.clear()


def _under_ids(rows: pl.DataFrame, ids: pl.DataFrame) -> pl.DataFrame:
    """The rows whose snapshot has an id. Only the first of each snapshot's rows is looked up."""
    key = ["season", "model", "as_of"]
    differs = (pl.col(name).to_physical().pipe(lambda c: c.ne_missing(c.shift())) for name in key)
    is_first = rows.select(pl.any_horizontal(differs)).to_series()
    ids = ids.cast({"model": rows["model"].dtype}, strict=False)
    found = rows.select(key).filter(is_first).join(ids, key, "left", maintain_order="left")
    snapshot_id = found["snapshot_id"].gather(is_first.cum_sum() - 1)
    rows = rows.drop(key).hstack([snapshot_id])
    return rows.drop_nulls("snapshot_id") if snapshot_id.has_nulls() else rows


class Writer(Reader):
    def __init__(self, connection: duckdb.DuckDBPyConnection, run_id: str) -> None:
        super().__init__(connection)
        self._stamp = {"run_id": run_id, "now": datetime.now(UTC)}

    def append(self, table: str, rows: pl.DataFrame, **constants: object) -> None:
        if not rows.is_empty():
            rows = rows.with_columns(**{name: pl.lit(value) for name, value in constants.items()})
            # DuckDB cannot read a column of no type, and fills a missing one with nulls.
            with self._staged(new_rows=rows.drop(pl.selectors.by_dtype(pl.Null))):
                self.connection.execute(statement("write.append").format(table=table))

    def delete(self, table: str, league: str, seasons: Sequence[int] | None = None) -> None:
        if seasons is None:
            self.connection.execute(statement("write.delete").format(table=table), [league])
        else:
            query = statement("write.delete_seasons").format(table=table)
            self.connection.execute(query, [league, list(seasons)])

    def run(self, name: str, **parameters: object) -> Any:
        """Run a named script, each statement with the parameters it uses. Gives its last value."""
        known = {**self._stamp, **parameters}
        rows: list[tuple[Any, ...]] = []
        for part in self.connection.extract_statements(statement(name)):
            values = {key: known[key] for key in part.named_parameters}
            rows = self.connection.execute(part, values).fetchall()
        return rows[0][0] if rows else None

    def add_snapshots(
        self, league: str, fitted: pl.DataFrame, snapshots: pl.DataFrame, **rated: pl.DataFrame
    ) -> int:
        """Version the snapshots whose inputs changed. Gives how many versions were written.

        `fitted` has the seasons and models that these replace, whose MODEL_TABLES are cleared.
        `rated` has the rows of every snapshot, by the name of their table in `store`. They come
        in the order of `snapshots`, so that one date stays in one block for readers.
        """
        with self._staged(fitted=fitted, new_snapshots=snapshots.with_row_index("position")):
            for table in MODEL_TABLES:
                query = statement("write.delete_fitted").format(table=table)
                self.connection.execute(query, [league])
            self.run("write.add_snapshots", league=league)
        changed = self.frame("write.changed_snapshots")
        for table, every in rated.items():
            self.append(f"store.{table}", _under_ids(every, changed))
        return len(changed)

    def add_odds(self, league: str, **frames: pl.DataFrame) -> int:
        """Takes the frames of `OddsFrames` by name. Gives how many dates were new."""
        with self._staged(**{f"new_{name}": frame for name, frame in frames.items()}):
            written: int = self.run("write.add_odds", league=league)
        return written

    def set_current_rules(self, league: str, rules: pl.DataFrame) -> None:
        with self._staged(new_rules=rules):
            self.run("write.current_rules", league=league)

    @contextmanager
    def _staged(self, **frames: pl.DataFrame) -> Iterator[None]:
        streams = {name: _Stream(frame) for name, frame in frames.items()}
        for name, stream in streams.items():
            self.connection.register(name, stream)
        yield
        for name, stream in streams.items():
            self.connection.unregister(name)
            stream.close()
