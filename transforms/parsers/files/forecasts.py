"""A user's file of someone else's forecasts, such as a betting line."""

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files import layouts
from courtrank.transforms.parsers.files.figures import number_reader
from courtrank.transforms.parsers.files.headers import compounds
from courtrank.transforms.parsers.files.named_rows import (
    STARTS,
    is_filled,
    needing,
    read_named_rows,
    require_rows,
    with_day,
    with_starts,
)
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, parse, refuse_bad_rows
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.schemas import conform

FIGURES = dict.fromkeys(
    ("home_win_probability", "home_margin", "total_points", "draw_probability"), pl.Float64()
)
TYPED_FORECASTS = pl.Schema(
    {
        "row": pl.Int32(),
        **STARTS,
        **dict.fromkeys(("home", "away", "name"), pl.String()),
        **FIGURES,
    }
)
_CHANCE, _SPREAD = "probability prob chance p pct percent", "spread line handicap pointspread"
NAMES = {
    **{name: layouts.NAMES[name] for name in ("date", "time", "home", "away")},
    "home_win_probability": (
        compounds("homewin home", _CHANCE) + " homewp",
        compounds("win", _CHANCE) + " probability prob",
    ),
    "draw_probability": (compounds("draw tie", _CHANCE) + " pdraw", "draw"),
    "home_margin": (compounds("predicted expected projected pred", "margin homemargin"), "margin"),
    "home_spread": (compounds("home", _SPREAD), f"{_SPREAD} closingspread closingline"),
    "total_points": (
        compounds("predicted expected projected pred closing", "total") + " overunder ou totalline",
        "total",
    ),
}
_ENOUGH = ["home_win_probability", "home_margin", "total_points", "home_spread"]
_LEAST_PERCENT = 10  # a column whose median is between 1 and this holds decimal odds

_chance, _draw = pl.col("home_win_probability"), pl.col("draw_probability")


def read_forecasts(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        named = read_named_rows(
            content, options, NAMES, needing(["date"], ["home"], ["away"], _ENOUGH)
        )
        labels = _without_rival_margin(named.labels, options)
        figures = [column for column in _ENOUGH if column in labels]
        rows = with_day(named.rows, options.date_order)
        has_figure = pl.any_horizontal(is_filled(*figures))
        is_game = pl.col("is_dated") | pl.all_horizontal(is_filled("home", "away"))
        rows = require_rows(rows.filter(is_game, has_figure), "forecasts")
        rows = flag(rows, ~pl.all_horizontal(is_filled("home", "away")), "a team is missing")
        rows, is_in_percent = _with_chances(rows)
        margin = "home_spread" if "home_spread" in labels else "home_margin"
        rows = _with_number(_with_number(rows, "total_points"), margin)
        rows = flag(rows, pl.col("total_points") <= 0, "the total is not above 0")
        refuse_bad_rows(rows)
        rows = with_starts(rows, options.time_zone).with_columns(name=pl.lit(options.name))
        notes = [named._replace(labels=labels).summary]
        notes += ["Took the chances as percentages."] * is_in_percent
        if "home_spread" in labels:
            rows = rows.with_columns(home_margin=0 - pl.col("home_spread"))
            notes.append("Took a spread of -3 as the home team being favoured by 3.")
        return Reading(conform(rows, TYPED_FORECASTS), " ".join(notes))


def _without_rival_margin(labels: dict[str, str], options: ReadOptions) -> dict[str, str]:
    """Beside a spread, a column called margin may be the game's result."""
    rivals = {"home_margin", "home_spread"}
    if not rivals <= labels.keys():
        return labels
    if len(unchosen := rivals - options.columns.keys()) != 1:
        raise InputError(
            f"{labels['home_margin']} and {labels['home_spread']} could both be the forecast "
            "margin. Pass --column home_margin= or --column home_spread= to ignore one."
        )
    return {name: label for name, label in labels.items() if name not in unchosen}


def _with_number(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Bookmakers write 3½, and PK for a game with no favourite."""
    text = pl.col(column).str.replace(r"(?i)^(pk|pick(\W?em)?|even|ev)$", "0")
    rows = rows.with_columns(text.str.replace(r" ?(½| 1/2)$", ".5"))
    read = number_reader(column.replace("_", " "), rows[column].unique())
    return parse(rows, read, column, **{column: pl.Float64})


def _with_chances(rows: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """One scale holds for all numbers that have no percent sign."""
    is_in_percent = None
    for name in ("home_win_probability", "draw_probability"):
        typed = pl.col(name)
        rows = rows.with_columns(typed.str.replace(" ?%$", ""), is_marked=typed.str.ends_with("%"))
        rows = _with_number(rows, name)
        if is_in_percent is None:
            bare = rows.filter(~pl.col("is_marked")).select(typed.median()).item() or 0
            is_in_percent = bare >= _LEAST_PERCENT
        rows = rows.with_columns(
            typed / pl.when(pl.col("is_marked") | is_in_percent).then(100).otherwise(1)
        )
        cause = "the chance is neither from 0 to 1 nor, like most of its column, a percentage"
        rows = flag(rows, ~typed.is_between(0, 1), cause)
    cause = "the chances of a win and a draw add up to more than 1"
    return flag(rows, _chance + _draw > 1 + 1e-9, cause), bool(is_in_percent)
