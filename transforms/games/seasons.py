"""Give every listing its date on the league's calendar, and its season."""

from datetime import date

import numpy as np
import polars as pl
from msgspec.structs import replace

from courtrank.transforms.games.identity import is_imported
from courtrank.transforms.league import League

# No season has a pause this long, so a year can turn inside one.
OFF_SEASON_DAYS = 45
_TURN_MONTHS = (8, 1, 7, 9, 6, 2, 3, 4, 5, 10, 11, 12)

_day, _label = pl.col("game_date"), pl.col("season")
_year = _day.dt.year()


def with_local_dates(listings: pl.DataFrame, league: League) -> pl.DataFrame:
    typed = pl.when(pl.col("local_time").is_not_null()).then("starts_at")
    local = typed.dt.convert_time_zone(league.time_zone)
    return listings.with_columns(
        game_date=pl.coalesce(local.dt.date(), _day),
        local_time=pl.coalesce(local.dt.time(), "local_time"),
    )


def with_seasons(listings: pl.DataFrame, league: League) -> pl.DataFrame:
    """A file's own label decides, and else the calendar. A label that cannot be is a `problem`."""
    days = listings.filter(~pl.col("is_withdrawn"))["game_date"]
    calendar = replace(league, turn_month=league.turn_month or _turn_month(days))
    by_date = season_of(_day, calendar)
    if listings.filter(is_imported)["season"].count():
        spans_years = listings.select(((_label != _year) & ~pl.col("is_withdrawn")).any()).item()
        is_early = _names_first_years(league, spans_years).over("last_import")
        shift = is_imported & is_early.fill_null(False)
        listings = listings.with_columns(typed=_label, season=_label + shift.cast(pl.Int32))
        is_wrong = ~(_label - _year).is_between(0, 1)
        if league.turn_month:  # a season may run a little over its turn
            near = (_day + pl.duration(days=n) for n in (-OFF_SEASON_DAYS, OFF_SEASON_DAYS))
            is_wrong = pl.all_horizontal(_label != season_of(day, league) for day in near)
        problem = pl.format(
            "a game on {} cannot be in season {}, given the file's other rows "
            "(--column season= takes seasons from the dates).",
            _day,
            "typed",
        )
        listings = listings.with_columns(problem=pl.when(is_imported, is_wrong).then(problem))
    return listings.with_columns(season=pl.coalesce(_label, by_date)).drop("typed", strict=False)


def _names_first_years(league: League, spans_years: bool) -> pl.Expr:
    """Whether an import calls 2023-24 "2023". We name a season by the year that it ends in."""
    if league.turn_month:
        return (season_of(_day, league) - _label).median() > 0.5
    is_autumn_only = (_label == _year).all() & (_day.dt.month().min() >= _TURN_MONTHS[0])
    return (_label < _year).any() | (is_autumn_only & spans_years)


def _turn_month(dates: pl.Series) -> int:
    """The first month, in order of likelihood, whose start interrupts no run of games."""
    days = dates.unique().sort().to_numpy()
    years = range(days[0].item().year, days[-1].item().year + 1) if len(days) else ()

    def interrupts(month: int) -> bool:
        turns = np.array([date(year, month, 1) for year in years], "datetime64[D]")
        after = np.searchsorted(days, turns)
        after = after[(after > 0) & (after < len(days))]
        return bool(((days[after] - days[after - 1]).astype(int) < OFF_SEASON_DAYS).any())

    return next((month for month in _TURN_MONTHS if not interrupts(month)), 1)


def season_of(day: pl.Expr, league: League) -> pl.Expr:
    """`League.season_on` for a column of dates."""
    month = league.turn_month or 1
    season = day.dt.year() + ((day.dt.month() >= month) & (month > 1)).cast(pl.Int32)
    for year, calendar in league.seasons.items():
        if calendar.last_day:
            is_overrun = (season == year + 1) & (day <= calendar.last_day)
            season = season - is_overrun.cast(pl.Int32)
    return season
