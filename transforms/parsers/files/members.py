"""A user's file of the teams that belong to a league, with their conferences."""

import polars as pl

from courtrank.transforms.parsers.files import values
from courtrank.transforms.parsers.files.named_rows import (
    is_filled,
    needing,
    read_named_rows,
    require_rows,
    with_one_spelling,
    with_seasons,
)
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, refuse_bad_rows
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.schemas import conform

MEMBERS = pl.Schema(
    {"season": pl.Int32(), **dict.fromkeys(("team", "conference", "division"), pl.String())}
)
TYPED_MEMBERS = pl.Schema({"row": pl.Int32(), **MEMBERS})
NAMES = {
    "season": ("seasonyear", "year"),
    "team": ("teamname school club", "name"),
    "conference": ("conf conferencename confname", "confabbrev"),
    "division": ("div divisionname",),
}


def read_members(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        lacks = needing(["team"], ["conference", "division", "season"])
        named = read_named_rows(content, options, NAMES, lacks)
        rows = require_rows(named.rows.filter(_is_entry()), "teams")
        rows = with_seasons(rows, options.season, "teams")
        rows = flag(rows, ~is_filled("team"), "the team is missing")
        rows = with_one_spelling(with_one_spelling(rows, "conference"), "division")
        refuse_bad_rows(rows)
        rows = rows.with_columns(values.without_rank("team"))
        return Reading(conform(rows, TYPED_MEMBERS), named.summary)


def _is_entry() -> pl.Expr:
    """A row with one cell is a heading or a footer, unless it is a team among the others."""
    filled, row = pl.sum_horizontal(is_filled(*NAMES)), pl.col("row")
    is_total = pl.any_horizontal(pl.col(*NAMES).str.contains(values.TOTAL))
    is_among = (row <= row.filter(filled > 1).max() + 1).fill_null(True)
    has_team = is_filled("team") & ~pl.col("team").str.contains(": ")
    return ~is_total & ((filled > 1) | (has_team & is_among))
