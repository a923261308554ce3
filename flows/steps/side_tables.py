"""The tables beside the games, such as ids and forecasts, written only for seasons that differ."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from courtrank.transforms.frames import row_hash
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.writer import Writer

_HASHES = pl.Schema({"season": pl.Int32(), "rows_hash": pl.UInt64()})


class SideTable(NamedTuple):
    name: str
    rows: pl.DataFrame
    hashes: dict[int, int]  # of each season's rows
    stale: list[int]  # the seasons whose stored rows differ


def season_hashes(rows: pl.DataFrame) -> dict[int, int]:
    """Oldest first. The order of the rows does not matter."""
    hashed = rows.select("season", rows_hash=row_hash(*rows.columns))
    return dict(hashed.group_by("season").sum().sort("season").rows())


def stale_tables(
    reader: Reader, league: str, tables: Mapping[str, pl.DataFrame]
) -> list[SideTable]:
    stored, found = reader.frame("kinds.table_hashes", league=league), []
    for name, rows in tables.items():
        hashes, before = season_hashes(rows), stored.filter(table_name=name).select(*_HASHES)
        if differing := hashes.items() ^ {*before.rows()}:
            found.append(SideTable(name, rows, hashes, sorted({year for year, _ in differing})))
    return found


def store_table(writer: Writer, league: str, table: SideTable) -> None:
    rows = table.rows.filter(pl.col("season").is_in(table.stale))
    writer.delete(table.name, league, table.stale)
    writer.append(table.name, rows.sort(rows.columns[:4]), league=league)
    writer.run("kinds.delete_table_hashes", league=league, table_name=table.name)
    hashes = pl.DataFrame([*table.hashes.items()], _HASHES, orient="row")
    writer.append("store.table_hashes", hashes, league=league, table_name=table.name)
