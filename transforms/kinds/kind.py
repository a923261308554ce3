"""What a kind of file must state, and what is done in the same way for all of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from courtrank.transforms.kinds.known import Known
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.table import Reading
from courtrank.transforms.schemas import conform

_VERDICTS = dict.fromkeys(("problem", "left_out", "detail"), pl.String())
_import_number = pl.col("import_number")


class Review(NamedTuple):
    """What to tell the person who imports a file."""

    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # these stop the import, unless it is forced


@dataclass(frozen=True)
class Kind:
    name: str
    noun: str  # for one row
    read: Callable[[bytes, str, ReadOptions], Reading]
    typed: pl.Schema  # what `read` gives
    typed_table: str
    # Gives every row its `season` and the `columns`. It sets `problem` where a row must stop its
    # import, and `left_out` to the reason why a row does not count, perhaps with a `detail`.
    settle: Callable[[pl.DataFrame, Known], pl.DataFrame]
    replaces: tuple[str, ...]  # of the rows that agree in these, only the latest import's count
    table: str
    columns: pl.Schema
    review: Callable[[pl.DataFrame], Review] = lambda rows: Review()  # of one settled import
    dated_by: str | None = None  # the typed date that gives a row's season, if it has none
    bears_on_odds: bool = True

    @property
    def stored(self) -> pl.Schema:
        return pl.Schema({"import_number": pl.Int32(), **self.typed})

    def with_seasons(self, rows: pl.DataFrame, known: Known) -> pl.DataFrame:
        return known.with_seasons(rows, self.dated_by) if self.dated_by else rows

    def settled(self, rows: pl.DataFrame, known: Known) -> pl.DataFrame:
        """From the typed rows of all imports. `counts` marks those that go into the table."""
        if rows.is_empty():  # as it is in most leagues, so the work is spared
            return pl.DataFrame(schema={**rows.schema, **self.columns, **_VERDICTS, "counts": bool})
        verdicts = {name: pl.lit(None, kind) for name, kind in _VERDICTS.items()}
        rows = self.settle(self.with_seasons(rows, known).with_columns(**verdicts), known)
        is_used = pl.col("left_out").is_null()
        latest = pl.when(is_used).then(_import_number).max().over(self.replaces)
        return rows.with_columns(counts=is_used & (_import_number == latest))

    def table_rows(self, settled: pl.DataFrame) -> pl.DataFrame:
        return conform(settled.filter("counts"), self.columns)
