"""Two things that Polars does slowly on wide frames of many rows, such as box scores."""

from collections.abc import Sequence

import polars as pl

_ODD = pl.lit(0x9E3779B97F4A7C15, pl.UInt64)


def row_hash(*columns: str) -> pl.Expr:
    """A column at a time, since a struct's hash first copies every row."""
    mixed = pl.lit(0, pl.UInt64)
    for name in columns:
        mixed = mixed * _ODD + pl.col(name).hash()
    return mixed.hash()


def looked_up(rows: pl.DataFrame, answers: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """A left join to at most one answer each, which copies none of the rows' own columns."""
    found = rows.select(keys).join(answers, keys, "left", nulls_equal=True, maintain_order="left")
    return rows.with_columns(found.drop(keys))
