"""What each member's record is worth on each day, beside what other teams would have made of it.

Wins above bubble are a team's wins, less those that the team at the bubble's rank would expect from
the same opponents and floors. Strength of record is the chance that the team at the contender's
rank would win fewer of those games.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.league import Resumes
from courtrank.transforms.models.forecast import UNLISTED, Pairings, forecast
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.tables.ratings import Columns, all_rounded, dates

_SCHEMA = {
    "as_of": pl.Date,
    "team": pl.String,
    **dict.fromkeys(["wins", "losses"], pl.Int32),
    **dict.fromkeys(["wins_above_bubble", "strength_of_record"], pl.Float64),
}
AWAY, NEUTRAL, HOME = range(3)


def resumes(season: Season, fit: Fit | None, ranks: Resumes | None) -> pl.DataFrame:
    """A row for each member that has played, on each day with enough members to have a bubble."""
    if fit is None or ranks is None or season.is_member.sum() < max(ranks.bubble, ranks.contender):
        return pl.DataFrame(schema=_SCHEMA)
    rating = np.where(season.is_member, fit.rating, np.nan)
    order, games = np.argsort(-rating, axis=1, kind="stable"), np.flatnonzero(season.counts)
    sides = np.column_stack([season.home[games], season.away[games]])
    floors = np.where(season.is_neutral[games, None], NEUTRAL, [HOME, AWAY])
    by_team = np.argsort(sides.ravel(), kind="stable")  # and then by day
    by_team = by_team[season.is_member[sides.ravel()[by_team]]]
    starts = np.searchsorted(sides.ravel()[by_team], np.arange(len(season.teams)))
    tasks, cells = np.unique((sides[:, ::-1] * 3 + floors).ravel()[by_team], return_inverse=True)
    benchmarks = (order[:, rank - 1] for rank in (ranks.bubble, ranks.contender))
    chances = [_chances(season, fit, team, *np.divmod(tasks, 3)) for team in benchmarks]
    wins, losses, draws = season.record(season.counts)
    has_bubble = np.isfinite(rating).sum(axis=1) >= max(ranks.bubble, ranks.contender)
    day, team = np.nonzero(season.has_played & season.is_member & has_bubble[:, None])
    played, won = (wins + losses + draws)[day, team], (wins + draws / 2)[day, team]
    expected, worse = _compare(day, starts[team], played, won, cells, *chances)
    columns: Columns = {"wins_above_bubble": won - expected, "strength_of_record": worse}
    keys = {"as_of": dates(season.days[day]), "team": pl.Series(season.codes).gather(team)}
    record = {"wins": wins[day, team], "losses": losses[day, team]}
    return pl.DataFrame(keys | record | all_rounded(columns), _SCHEMA)


def _chances(season: Season, fit: Fit, team: Ints, opponents: Ints, floors: Ints) -> Floats:
    """By day, then opponent and floor: the share of a win that each day's team would expect."""
    row = np.arange(len(team)).repeat(len(opponents))
    other, floor = np.tile(opponents, len(team)), np.tile(floors, len(team))
    home, away = np.where(floor == AWAY, (other, team[row]), (team[row], other))
    game, stage = (np.broadcast_to(value, row.shape) for value in (UNLISTED, REGULAR))
    pairings = Pairings(row, game, home, away, season.days[row] + 1, stage, floor == NEUTRAL)
    win, draw, *_ = forecast(season, replace(fit, scoring=None), pairings)
    share = win + np.nan_to_num(draw) / 2
    return np.where(floor == AWAY, 1 - share, share).reshape(len(team), -1)


@compiled()
def _compare(
    day: Ints, start: Ints, played: Ints, won: Floats, cells: Ints, bubble: Floats, top: Floats
) -> tuple[Floats, Floats]:
    """By row: the wins that `bubble` expects, and the chance that `top` gives of fewer than won."""
    expected, worse = np.zeros(len(day)), np.zeros(len(day))
    for row in range(len(day)):
        exactly = np.zeros(int(np.ceil(won[row])) + 1)  # at 1 + n: the chance of n wins
        if len(exactly) > 1:
            exactly[1] = 1.0
        for cell in cells[start[row] : start[row] + played[row]]:
            expected[row] += bubble[day[row], cell]
            chance = top[day[row], cell]
            for wins in range(len(exactly) - 1, 0, -1):
                exactly[wins] += chance * (exactly[wins - 1] - exactly[wins])
        for share in exactly:
            worse[row] += share
    return expected, worse
