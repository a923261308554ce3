"""How many points a game will have: the league's level, plus what each team adds to it.

    total = level + team_home + team_away + playoffs + noise

This is a Kalman filter that keeps variances and no covariances, which teams' totals hardly have.
Variances are in units of one game's noise variance, so the gains suit any sport's scoring.
"""

import math
from collections.abc import Iterable
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.interface import Scoring
from courtrank.transforms.season import PLAYOFF, Season

Spread = Annotated[float, Meta(ge=0, le=10)]
LEVEL, PLAYOFFS = -2, -1  # the state's last entries; the teams come first
UNKNOWN_VARIANCE = 1e6
# Once this many games have set the noise, a surprise counts for at most this many times it.
SETTLING_GAMES, LARGEST_SURPRISE = 30, 3.5


class Totals(Struct, frozen=True, forbid_unknown_fields=True):
    """Standard deviations in noise units, but for `carry_over`."""

    spread: Spread  # of what a team adds, where nothing is known of it
    drift: Spread  # by day
    carry_over: Annotated[float, Meta(ge=0, le=1)]
    off_season: Spread
    level_drift: Spread
    level_off_season: Spread
    playoff_spread: Spread


class _State(NamedTuple):
    mean: Floats
    variance: Floats
    noise: Floats  # a sum of squared surprises, and their count


def scoring(seasons: Iterable[Season], settings: Totals) -> Scoring:
    """Of the last of some consecutive seasons."""
    last: tuple[Season, _State] | None = None
    for season in seasons:
        state = _opening_state(season, last, settings)
        games = season.counts & ~np.isnan(season.margin)
        means = np.empty((len(season.days), len(state.mean)))
        row, home, away = season.day[games] - season.eve, season.home[games], season.away[games]
        is_playoff = season.stage[games] == PLAYOFF
        drift = np.append(np.full(len(season.teams), settings.drift), [settings.level_drift, 0])
        total = (season.home_score + season.away_score)[games]
        _filter(row, home, away, is_playoff, total, drift**2, state, means)
        last = season, state
    known = season.is_known
    centre = (means[:, :LEVEL] * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    return Scoring(
        level=means[:, LEVEL] + 2 * centre,
        team=(means[:, :LEVEL] - centre[:, None]) * known,
        playoffs=means[:, PLAYOFFS],
    )


def _opening_state(season: Season, last: tuple[Season, _State] | None, settings: Totals) -> _State:
    mean = np.zeros(len(season.teams) + 2)
    variance = np.full(len(mean), settings.spread**2)
    variance[LEVEL:] = UNKNOWN_VARIANCE, settings.playoff_spread**2
    if last is None or not last[1].noise[1]:
        return _State(mean, variance, np.zeros(2))
    before, state = last
    games = before.games_played[-1]
    centre = np.average(state.mean[:LEVEL], weights=games)
    places = {before.teams[i].lineage: i for i in np.flatnonzero(games)}
    place = np.array([places.get(team.lineage, -1) for team in season.teams])
    back, kept = np.flatnonzero(place >= 0), settings.carry_over
    mean[back] = kept * (state.mean[place[back]] - centre)
    variance[back] = kept**2 * state.variance[place[back]] + settings.off_season**2
    mean[LEVEL:] = state.mean[LEVEL] + 2 * centre, state.mean[PLAYOFFS]
    variance[LEVEL] = state.variance[LEVEL] + settings.level_off_season**2
    return _State(mean, variance, state.noise.copy())


@compiled()
def _filter(
    row: Ints,
    home: Ints,
    away: Ints,
    is_playoff: Bools,
    total: Floats,
    drift: Floats,
    state: _State,
    means: Floats,
) -> None:
    """A day's games all start from the day before, so their order does not matter."""
    mean, variance, noise = state.mean, state.variance, state.noise
    score, information, game = np.empty(len(mean)), np.empty(len(mean)), 0
    for day in range(len(means)):
        is_settled = noise[1] >= SETTLING_GAMES
        limit = LARGEST_SURPRISE * math.sqrt(noise[0] / noise[1]) if is_settled else math.inf
        for i in range(len(mean)):
            score[i] = information[i] = 0.0
            variance[i] += drift[i]
        while game < len(row) and row[game] == day:
            host, guest = home[game], away[game]
            # A playoff game says how the playoffs differ, unless it is the first news of the level.
            playoff = 1.0 * (is_playoff[game] and variance[LEVEL] < 1)
            surprise = total[game] - mean[LEVEL] - mean[host] - mean[guest]
            spread = 1 + variance[LEVEL] + variance[host] + variance[guest]
            spread += playoff * variance[PLAYOFFS]
            reach = limit * math.sqrt(spread)
            surprise = min(max(surprise - playoff * mean[PLAYOFFS], -reach), reach)
            noise[0] += surprise**2 / spread
            noise[1] += 1
            for i in (host, guest, len(mean) + (PLAYOFFS if playoff else LEVEL)):
                score[i] += surprise / (spread - variance[i])
                information[i] += 1 / (spread - variance[i])
            game += 1
        for i in range(len(mean)):
            variance[i] /= 1 + variance[i] * information[i]
            mean[i] += variance[i] * score[i]
            means[day, i] = mean[i]
        if not noise[1]:
            for i in range(len(mean)):
                means[day, i] = math.nan
