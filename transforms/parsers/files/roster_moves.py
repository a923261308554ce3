"""A user's file of players who changed teams between seasons."""

import polars as pl

from courtrank.transforms.parsers.files import values
from courtrank.transforms.parsers.files.figures import number_reader
from courtrank.transforms.parsers.files.headers import compounds
from courtrank.transforms.parsers.files.named_rows import needing, read_named_rows, require_rows
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, parse, refuse_bad_rows
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.schemas import ROSTER_MOVES, conform

NAMES = {
    "season": ("seasonyear", "year"),
    "player": ("playername", "name"),
    "from_team": ("from " + compounds("from old former previous prev last", "team tm club"),),
    "to_team": ("to " + compounds("to new next", "team tm club"),),
    "value": ("playervalue", "rpm realplusminus rating impact"),
}
_TEAMS = ("from_team", "to_team")
_has_season, _has_value = (pl.col(name).str.contains(r"\d") for name in ("season", "value"))
# Titles, units, repeated headers and totals are not moves. A faulty move still is.
_IS_MOVE = (pl.any_horizontal(pl.col(_TEAMS) != "") & (_has_season | _has_value)) | (
    _has_season & _has_value & ~pl.col("player").str.contains(f"{values.TOTAL}|^$")
)


def read_roster_moves(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        named = read_named_rows(content, options, NAMES, needing(*zip(sorted(NAMES))))
        rows = require_rows(named.rows.filter(_IS_MOVE), "moves")
        rows = parse(rows, values.season, "season", season=pl.Int32)
        read_value = number_reader("value", rows["value"].unique())
        rows = parse(rows, read_value, "value", value=pl.Float64)
        rows = rows.with_columns(pl.col(_TEAMS).str.replace(values.BLANK, "").replace("", None))
        rows = flag(rows, pl.col("season").is_null(), "the season is missing")
        rows = flag(rows, pl.col("player") == "", "the player is missing")
        rows = flag(rows, pl.col("value").is_null(), "the value is not a number")
        rows = flag(rows, pl.all_horizontal(pl.col(*_TEAMS).is_null()), "both teams are missing")
        refuse_bad_rows(rows)
        return Reading(conform(rows, ROSTER_MOVES), named.summary)
