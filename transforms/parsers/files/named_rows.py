"""A file's rows as text under our column names, for the kinds of file that have one layout."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.games.names import fold
from courtrank.transforms.parsers.files import dates, values
from courtrank.transforms.parsers.files.headers import Names
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, parse
from courtrank.transforms.parsers.files.table import Lacks, read_sections
from courtrank.transforms.schemas import LISTING

# When a game was, as a LISTING has it.
STARTS = {name: LISTING[name] for name in ("game_date", "local_time", "starts_at")}


class NamedRows(NamedTuple):
    rows: pl.DataFrame  # each of our names, "" where blank or absent, with `row` and `problem`
    labels: dict[str, str]  # the header that each name was read from

    @property
    def summary(self) -> str:
        return f"Read {', '.join(f'{name} from {label}' for name, label in self.labels.items())}."


def needing(*groups: Collection[str]) -> Lacks:
    """A header must have one name of each group."""
    return lambda matches: [next(iter(g)) for g in groups if matches.keys().isdisjoint(g)]


def read_named_rows(content: bytes, options: ReadOptions, names: Names, lacks: Lacks) -> NamedRows:
    sections, parts = read_sections(content, options, names, lacks), []
    for section in sections:
        positions = {name: section.position(name) for name in names if name in section.matches}
        rows = section.framed(positions, [], [])
        is_header = pl.all_horizontal(pl.col(n) == section.header[p] for n, p in positions.items())
        titles = " ".join(section.keys[positions[n]] for n in ("date", "time") if n in positions)
        absent = {name: pl.lit("") for name in names if name not in positions}
        parts.append(rows.filter(~is_header).with_columns(**absent, zone=dates.zone_named(titles)))
    top = sections[0]
    labels = {name: top.label(top.position(name)) for name in names if name in top.matches}
    return NamedRows(pl.concat(parts, how="diagonal"), labels)


def is_filled(*names: str) -> pl.Expr:
    return ~pl.col(*names).str.contains(values.BLANK)


def with_day(rows: pl.DataFrame, order: str | None) -> pl.DataFrame:
    """`day` and `is_dated`, from the column `date`."""
    return dates.with_days(rows.with_columns(days_on=pl.lit("0")), order)


def with_starts(rows: pl.DataFrame, time_zone: str | None) -> pl.DataFrame:
    """The STARTS of rows that have their `day`."""
    rows = rows if "time" in rows else rows.with_columns(time=pl.lit(""))
    cells = ["date", "time", "zone", "day"]
    distinct = (
        rows.select(cells).drop_nulls().unique().with_columns(problem=pl.lit(None, pl.String))
    )
    starts = dates.with_times(distinct, time_zone).with_columns(game_date="day")
    return rows.join(starts.select(*cells, *STARTS), cells, "left", maintain_order="left")


def with_seasons(rows: pl.DataFrame, chosen: int | None, what: str) -> pl.DataFrame:
    """From the column `season`. A `chosen` one picks among its seasons, or stands in for it."""
    rows, season = parse(rows, values.season, "season", season=pl.Int32), pl.col("season")
    if not rows["season"].count():
        return rows.with_columns(season=pl.lit(chosen, pl.Int32))
    rows = flag(rows, season.is_null(), "the season is missing")
    if chosen and chosen not in rows["season"]:
        raise InputError(f"it has no {what} for {chosen}, which --season names.")
    return rows.filter(season.is_null() | (season == chosen)) if chosen else rows


def with_one_spelling(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Within a season, names that differ only in letter case take the first one's spelling."""
    folded = pl.col(column).replace({text: fold(text) for text in rows[column].unique()})
    spelling = pl.col(column).first().over("season", folded)
    return rows.with_columns(pl.when(is_filled(column)).then(spelling).alias(column))


def require_rows(rows: pl.DataFrame, what: str) -> pl.DataFrame:
    if rows.is_empty():
        raise InputError(f"it has a header but no {what}. Check that this is the right file.")
    return rows
