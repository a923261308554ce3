"""The series that a season's postseason has really finished."""

import polars as pl

from courtrank.transforms.arrays import day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.simulation.eligibility import field_on, fitting_days
from courtrank.transforms.simulation.replay import gather_games

SERIES = pl.Schema(
    {
        "round": pl.Int32(),  # from 1; the play-in is 0
        "round_name": pl.String(),
        "winner": pl.String(),
        "loser": pl.String(),
        "winner_wins": pl.Int32(),
        "loser_wins": pl.Int32(),
        "winner_seed": pl.Int32(),
        "loser_seed": pl.Int32(),
        "first_date": pl.Date(),
        "last_date": pl.Date(),
        "is_final": pl.Boolean(),
    }
)


def real_series(season: Season, league: League) -> pl.DataFrame:
    """As of the last day that fits the rules. Round robins and tiebreak games are no series."""
    try:
        return _series_on(season, league, int(season.days[-1]))
    except InputError:
        last = fitting_days(season, league).max(initial=season.days[0] - 1)
        return _series_on(season, league, int(last))


def _series_on(season: Season, league: League, day: int) -> pl.DataFrame:
    field = field_on(season, league, day)
    if field is None or not gather_games(field, day, {}):
        return pl.DataFrame(schema=SERIES)
    from courtrank.transforms.simulation.starting_point import starting_point_on

    replay, rows = starting_point_on(season, league, day, {}).possible, []
    # Later games that fit no rule put the defeat of any team in them in doubt.
    is_later = season.is_played & (season.day > day) & (field.series_stage != REGULAR)
    playing_on = {*season.home[is_later], *season.away[is_later]}
    for match, series in replay.series.items():
        teams = replay.teams(match.results)
        if not teams or field.members[teams[1]] in playing_on:
            continue
        seed = {min(replay.may_hold[slot]): replay.seed[slot] for slot in match.sides}
        rows.append(
            (
                match.round,
                field.rules.round_name(match.round),
                *(field.codes[team] for team in teams),
                *(series.wins(team) for team in teams),
                *(seed[team] for team in teams),
                *(day_date(series.games[end].day) if series.games else None for end in (0, -1)),
                match == field.graph.final,
            )
        )
    return pl.DataFrame(rows, SERIES, orient="row").sort("round", maintain_order=True)
