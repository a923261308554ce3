"""A Kalman filter over one season's games, which learns the size of the noise as it goes.

Means are in points, but variances are in units of one game's noise variance, so the gains do
not depend on a sport's scoring. The state is each team's strength, then the home advantage.

With mean m and covariance P, a game that observes y = xᵀm + noise gives:

    g = Px ÷ (1 + xᵀPx),   m ← m + g·(y − xᵀm),   P ← P − g·xᵀP

Kalman (1960), "A new approach to linear filtering and prediction problems", Journal of Basic
Engineering 82, 35-45.
"""

import math
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled

# The log-odds of a lead of one standard deviation, where the logistic curve is nearest the normal.
LOGIT_PER_SD = 1.7
# A result with no margin is this much noisier than one with: the variance ratio of a sign test.
WINNER_ONLY_VARIANCE = math.pi / 2
# The covariance is updated once for up to this many games, as one matrix product.
BLOCK = 64


class Games(NamedTuple):
    """The results, in order of day."""

    row: Ints  # days since the eve
    home: Ints
    away: Ints
    venue: Floats  # 1, or 0 on a neutral floor
    stretch: Floats  # how much of the gap in strength shows in this game
    situation: Floats  # rest and the like, for the home side, in noise units
    explained: Floats  # in points: what the forecast knows of the two sides beside the state
    hindsight: Floats  # in points: what else the margin owes to, as was known only afterwards
    outcome: Floats
    margin: Floats  # NaN where only the winner is known


class Rates(NamedTuple):
    """The parameters of `dynamic` that have these names."""

    drift: float
    home_drift: float
    home: float  # in noise units; the state holds the departure from it
    form_gain: float
    form_decay: float
    court_gain: float
    outlier: float


class State(NamedTuple):
    """Changed in place."""

    mean: Floats
    covariance: Floats
    form: Floats  # by team: a fading share of its recent surprises
    court: Floats  # by team: a share of the surprises on its own floor
    noise: Floats  # a sum of squared surprises, and their count


class Trace(NamedTuple):
    """Filled in by the filter."""

    rating: Floats  # by day and team, not centred
    variance: Floats  # by day and team, of the centred rating
    form: Floats  # by day and team
    court: Floats
    home_advantage: Floats  # by day
    noise: Floats  # by day, as a standard deviation in points
    lead: Floats  # by game: the forecast margin, in standard deviations of its error


class Filter:
    """Learns a season's days in turn, and can be stopped after any of them."""

    def __init__(self, games: Games, rates: Rates, is_known: Bools, state: State) -> None:
        by_team, by_day = np.empty((4, *is_known.shape)), np.empty((2, len(is_known)))
        self.trace = Trace._make([*by_team, *by_day, np.zeros(len(games.row))])
        self.state, self.days_done = state, 0
        self._season = games, rates, is_known
        self._last_result = 0

    def run(self, days: int) -> "Filter":
        """Until this many days are done."""
        start = int(np.searchsorted(self._season[0].row, self.days_done))
        span = self.days_done, days, start, self._last_result
        self._last_result = _run_days(*self._season, self.state, self.trace, *span)
        self.days_done = days
        return self


@compiled()
def _run_days(
    games: Games,
    rates: Rates,
    is_known: Bools,
    state: State,
    trace: Trace,
    first_day: int,
    end_day: int,
    start: int,
    last_result: int,
) -> int:
    """Forecast each day's games from the day before, then learn from them all together."""
    size, count = len(state.mean), len(games.row)
    targets, gains, product = np.empty(count), np.empty((BLOCK, size)), np.empty((size, size))
    for day in range(first_day, end_day):
        end = start
        while end < count and games.row[end] == day:
            end += 1
        for team in range(size - 1):
            state.form[team] *= rates.form_decay
        if end > start:
            for team in range(size - 1):
                state.covariance[team, team] += (day - last_result) * rates.drift**2
            state.covariance[-1, -1] += (day - last_result) * rates.home_drift**2
            last_result = day
            _forecast(games, start, end, rates, state, trace, targets)
            for first in range(start, end, BLOCK):
                _update(games, first, min(first + BLOCK, end), state, targets, gains, product)
        _record(day, is_known, rates, state, trace)
        start = end
    return last_result


@compiled()
def _gap(values: Floats, games: Games, game: int) -> float:
    """The part of a game's margin that a state-shaped vector accounts for."""
    gap = games.stretch[game] * (values[games.home[game]] - values[games.away[game]])
    return float(gap + games.venue[game] * values[-1])


@compiled()
def _error_variance(covariance: Floats, home: int, away: int) -> float:
    return float(1 + covariance[home, home] + covariance[away, away] - 2 * covariance[home, away])


@compiled()
def _forecast(
    games: Games, start: int, end: int, rates: Rates, state: State, trace: Trace, targets: Floats
) -> None:
    """Forecast one day's games, and set the value that each result gives for its `_gap`.

    Everything that is not linear happens here, from the day before's state, so that the order
    of a day's games cannot matter.
    """
    mean, covariance, noise = state.mean, state.covariance, state.noise
    before = math.sqrt(noise[0] / noise[1])
    # Once the scale is settled, one freak or mistyped score must not move it far.
    largest_square = (6 * before) ** 2 if noise[1] > 30 else math.inf
    for game in range(start, end):
        home, away, venue = games.home[game], games.away[game], games.venue[game]
        shift = before * games.situation[game] + venue * state.court[home]
        shift += state.form[home] - state.form[away] + games.explained[game]
        expected = _gap(mean, games, game) + shift + venue * rates.home * before
        variance = _error_variance(covariance, home, away)
        trace.lead[game] = expected / (before * math.sqrt(variance))
        targets[game] = games.margin[game] - expected
        if not math.isnan(games.margin[game]):
            noise[0] += min(targets[game] ** 2 / variance, largest_square)
            noise[1] += 1
    after = math.sqrt(noise[0] / noise[1])
    for game in range(start, end):
        home, away = games.home[game], games.away[game]
        variance = _error_variance(covariance, home, away)
        usual_error = after * math.sqrt(variance)
        if math.isnan(games.margin[game]):
            miss = games.outcome[game] - 1 / (1 + math.exp(-LOGIT_PER_SD * trace.lead[game]))
            surprise = WINNER_ONLY_VARIANCE * LOGIT_PER_SD * usual_error * miss
        else:
            limit = rates.outlier * usual_error
            surprise = limit * math.tanh((targets[game] - games.hindsight[game]) / limit)
        targets[game] = _gap(mean, games, game) + surprise
        unexplained = surprise / variance  # the rest goes into the two strengths
        state.form[home] += rates.form_gain * unexplained
        state.form[away] -= rates.form_gain * unexplained
        state.court[home] += rates.court_gain * games.venue[game] * unexplained


@compiled()
def _update(
    games: Games,
    start: int,
    end: int,
    state: State,
    targets: Floats,
    gains: Floats,
    product: Floats,
) -> None:
    """The linear update for a block of games: covariance −= gainsᵀ · gains."""
    mean, covariance, size = state.mean, state.covariance, len(state.mean)
    for used, game in enumerate(range(start, end)):
        gain, home, away = gains[used], games.home[game], games.away[game]
        stretch, venue = games.stretch[game], games.venue[game]
        for i in range(size):
            gain[i] = stretch * (covariance[home, i] - covariance[away, i])
            gain[i] += venue * covariance[size - 1, i]
        for earlier in range(used):
            overlap = _gap(gains[earlier], games, game)
            for i in range(size):
                gain[i] -= overlap * gains[earlier, i]
        noise = WINNER_ONLY_VARIANCE if math.isnan(games.margin[game]) else 1.0
        precision = 1 / math.sqrt(noise + _gap(gain, games, game))
        error = (targets[game] - _gap(mean, games, game)) * precision
        for i in range(size):
            gain[i] *= precision
            mean[i] += gain[i] * error
    np.dot(gains[: end - start].T, gains[: end - start], product)
    for i in range(size):
        for j in range(size):
            covariance[i, j] -= product[i, j]


@compiled()
def _record(day: int, is_known: Bools, rates: Rates, state: State, trace: Trace) -> None:
    teams, known = is_known.shape[1], 0
    with_known, total = np.zeros(teams), 0.0
    for i in range(teams):
        if is_known[day, i]:
            known += 1
            for j in range(teams):
                with_known[j] += state.covariance[i, j]
    for i in range(teams):
        total += with_known[i] * is_known[day, i]
    for i in range(teams):
        trace.rating[day, i] = state.mean[i]
        trace.form[day, i], trace.court[day, i] = state.form[i], state.court[i]
        centring = (total / known - 2 * with_known[i]) / known
        trace.variance[day, i] = state.covariance[i, i] + centring
    trace.noise[day] = math.sqrt(state.noise[0] / state.noise[1])
    trace.home_advantage[day] = state.mean[-1] + rates.home * trace.noise[day]
