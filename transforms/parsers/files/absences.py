"""A user's file of who is out, as an injury report tells."""

import polars as pl

from courtrank.transforms.parsers.files.headers import compounds
from courtrank.transforms.parsers.files.named_rows import (
    is_filled,
    needing,
    read_named_rows,
    require_rows,
    with_day,
)
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, refuse_bad_rows
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.schemas import conform

TYPED_ABSENCES = pl.Schema(
    {
        "row": pl.Int32(),
        "player": pl.String(),
        "team": pl.String(),
        "first_day": pl.Date(),
        "last_day": pl.Date(),
    }
)
NAMES = {
    "player": ("playername athlete athletedisplayname", "name", "playerid"),
    "team": ("tm teamabbreviation teamname",),
    "from": ("since start firstday " + compounds("from since start", "date out"), "date"),
    "until": ("to through end lastday " + compounds("until to through end", "date out"),),
}
_OPEN_END = r"(?i)^(tb[adc]|unknown|open|ongoing|indefinite(ly)?)$"


def read_absences(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        named = read_named_rows(content, options, NAMES, needing(["player"], ["from"], ["until"]))
        rows = _with_days(named.rows, options.date_order)
        is_among = pl.col("row") <= pl.col("row").filter("is_dated").max()
        has_more = pl.any_horizontal(is_filled("from", "until", "team")) | is_among
        is_absence = pl.col("is_dated") | (is_filled("player") & has_more)
        rows = require_rows(rows.filter(is_absence), "absences")
        rows = flag(rows, ~is_filled("player"), "the player is missing")
        rows = flag(rows, pl.col("last_day") < pl.col("first_day"), "it ends before it starts")
        refuse_bad_rows(rows)
        rows = rows.with_columns(team=pl.when(is_filled("team")).then("team"))
        return Reading(conform(rows, TYPED_ABSENCES), named.summary)


def _with_days(rows: pl.DataFrame, order: str | None) -> pl.DataFrame:
    """Both columns are read as one, since one order of day and month holds for the file."""
    has_end = is_filled("until") & ~pl.col("until").str.contains(_OPEN_END)
    ends = rows.with_columns(date=pl.when(has_end).then("until").otherwise("from"))
    both = with_day(pl.concat([rows.with_columns(date="from"), ends]), order)
    starts, ends = both.head(len(rows)), both.tail(len(rows))
    return starts.with_columns(
        first_day="day",
        last_day=pl.when(has_end).then(ends["day"]),
        problem=pl.coalesce("problem", ends["problem"]),
    )
