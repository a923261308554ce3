"""The tables beside the games, such as ids and forecasts, written only for seasons that differ."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from courtrank.warehouse.reader import Reader
from courtrank.warehouse.writer import Writer


class SideTable(NamedTuple):
    name: str
    rows: pl.DataFrame
    hashes: pl.DataFrame  # of each season's rows
    stale: list[int]  # the seasons whose stored rows differ


def stale_tables(
    reader: Reader, league: str, tables: Mapping[str, pl.DataFrame]
) -> list[SideTable]:
    stored, found = reader.frame("kinds.table_hashes", league=league), []
    for name, rows in tables.items():
        hashes = rows.group_by("season").agg(rows_hash=pl.struct(pl.all()).hash().sum())
        before = stored.filter(table_name=name).select(hashes.columns)
        if differing := {*hashes.rows()} ^ {*before.rows()}:
            found.append(SideTable(name, rows, hashes, sorted({year for year, _ in differing})))
    return found


def store_table(writer: Writer, league: str, table: SideTable) -> None:
    rows = table.rows.filter(pl.col("season").is_in(table.stale))
    writer.delete(table.name, league, table.stale)
    writer.append(table.name, rows.sort(rows.columns[:4]), league=league)
    writer.run("kinds.delete_table_hashes", league=league, table_name=table.name)
    writer.append("store.table_hashes", table.hashes, league=league, table_name=table.name)
