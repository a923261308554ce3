"""The finished series of one season, by its rules or else by its games alone."""

from collections.abc import Sequence

import polars as pl

from courtrank.transforms.arrays import day_date
from courtrank.transforms.league import League
from courtrank.transforms.season import Season
from courtrank.transforms.simulation.eligibility import field_on
from courtrank.transforms.simulation.knockout import knockout_series
from courtrank.transforms.simulation.real_series import SERIES, real_series
from courtrank.transforms.simulation.rules import Round

# With no rules to say how long a series is, one is over once its teams have been idle this long.
IDLE_DAYS = 21
_STORED = pl.Schema({**SERIES, "shown_from": pl.Date()})


def series_rows(season: Season, league: League) -> pl.DataFrame:
    field = field_on(season, league, int(season.days[-1]))
    if field is None:
        return _inferred(season)
    rows = real_series(season, league)
    if rows.is_empty():
        rows = _if_whole(_inferred(season), field.rules.rounds)
    return rows.with_columns(shown_from=pl.lit(None, pl.Date))


def _if_whole(inferred: pl.DataFrame, rounds: Sequence[Round]) -> pl.DataFrame:
    """For a season that cannot be seeded, such as one with only its playoffs loaded."""
    final = inferred.filter("is_final").select("round", "winner_wins").rows()
    if final != [(len(rounds), len(rounds[-1].pattern) // 2 + 1)]:
        return inferred.clear()
    names = pl.Series([stage.name for stage in rounds])
    return inferred.with_columns(round_name=names.gather(inferred["round"] - 1))


def _inferred(season: Season) -> pl.DataFrame:
    rows = [
        {
            **series._asdict(),
            "round_name": "Final" if series.is_final else f"Round {series.round}",
            "winner": season.codes[series.winner],
            "loser": season.codes[series.loser],
            "first_date": day_date(series.first_day),
            "last_date": day_date(series.last_day),
            "shown_from": day_date(series.last_day + IDLE_DAYS) if series.may_go_on else None,
        }
        for series in knockout_series(season)
    ]
    return pl.DataFrame(rows, _STORED)
