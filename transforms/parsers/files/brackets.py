"""A user's file of the seeds in a cup or a tournament."""

import re
from functools import partial
from string import ascii_lowercase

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
from courtrank.transforms.parsers.files.problems import flag, parse, refuse_bad_rows, shown
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.schemas import MOST_TEAMS, conform

BRACKET = pl.Schema(
    {
        "season": pl.Int32(),
        "region": pl.String(),
        "seed": pl.Int32(),
        "team": pl.String(),
        "semifinal": pl.Int32(),  # regions that share one meet in it
    }
)
TYPED_BRACKET = pl.Schema({"row": pl.Int32(), **BRACKET})
NAMES = {
    "season": ("seasonyear", "year"),
    "region": ("regional regionname",),
    "seed": ("seeding seedno seednumber teamseed", "rank"),
    "team": ("teamname school club", "name"),
    "semifinal": ("semi semifinals nationalsemifinal",),
}
# As in 3, #3, No. 3, (3), 3rd, or 11a, 11* and 11/11 for a seed that two teams share.
_PLACE = re.compile(r"(?:#|no\.? ?|\()?(\d{1,4})(?:[.,]0*|\)|st|nd|rd|th|[ab*]|/\1)?")

_row, _region = pl.col("row"), pl.col("region")


def read_bracket(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        named = read_named_rows(content, options, NAMES, needing(["seed"], ["team"]))
        rows = require_rows(named.rows.filter(_is_entry()), "seeds")
        rows = with_seasons(rows, options.season, "bracket")
        for column in ("seed", "semifinal"):
            rows = parse(rows, partial(_place, column), column, **{column: pl.Int32})
        rows = with_one_spelling(rows, "region")
        rows = flag(rows, pl.col("seed").is_null(), "the seed is missing")
        rows = flag(rows, ~is_filled("team"), "the team is missing")
        for column in ("region", "semifinal"):
            is_gap = pl.col(column).is_null() & (pl.count(column).over("season") > 0)
            rows = flag(rows, is_gap, f"the {column} is missing")
        is_split = pl.col("semifinal") != pl.col("semifinal").first().over("season", "region")
        rows = flag(rows, is_split, "the region {} already has another semifinal", _region)
        refuse_bad_rows(rows)
        rows = rows.with_columns(values.without_rank("team"))
        return Reading(conform(rows, TYPED_BRACKET), named.summary)


def _is_entry() -> pl.Expr:
    """A team with no seed is a faulty entry, unless it is set apart as a footer is."""
    is_seeded = pl.col("seed").str.contains(r"^\D{0,4}\d")
    is_total = pl.any_horizontal(pl.col(*NAMES).str.contains(values.TOTAL))
    is_among = _row <= _row.filter(is_seeded).max() + 1
    has_team = is_filled("team") & ~pl.col("team").str.contains(": ")
    return ~is_total & (is_seeded | (has_team & (is_among | is_filled("seed"))))


def _place(name: str, text: str) -> int | None:
    if values.is_blank(text):
        return None
    if name == "semifinal" and re.fullmatch("[a-z]", letter := values.plain(text)):
        return 1 + ascii_lowercase.index(letter)
    found = _PLACE.fullmatch(values.plain(text))
    if not found or not 1 <= int(found[1]) <= MOST_TEAMS:
        raise ValueError(f"the {name} {shown(text)} is not a whole number from 1 to {MOST_TEAMS:,}")
    return int(found[1])
