"""A Kalman filter over one season's games, which learns the size of the noise as it goes.

Means are in points, but variances are in units of one game's noise variance, so the gains do
not depend on a sport's scoring. The state is each team's strength, then the home advantage.

With mean m and covariance P, a game that observes y = xᵀm + noise gives:

    g = Px ÷ (1 + xᵀPx),   m ← m + g·(y − xᵀm),   P ← P − g·xᵀP

Kalman (1960), "A new approach to linear filtering and prediction problems", Journal of Basic
Engineering 82, 35-45.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.blas import ADD_SQUARE, L, N

# The log-odds of a lead of one standard deviation, where the logistic curve is nearest the normal.
LOGIT_PER_SD = 1.7
# A result with no margin is this much noisier than one with: the variance ratio of a sign test.
WINNER_ONLY_VARIANCE = math.pi / 2
# The covariance is updated once for up to this many games, as one matrix product.
BLOCK = 32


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
    covariance: Floats  # only its upper triangle is kept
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
        self._last_result = _run_days(*self._season, self.state, self.trace, *span, ADD_SQUARE)
        self.days_done = days
        return self

    def covariance(self) -> Floats:
        """Of the teams."""
        upper = np.triu(self.state.covariance[:-1, :-1])
        return upper + np.triu(upper, 1).T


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
    add_square: Any,
) -> int:
    """Forecast each day's games from the day before, then learn from them all together."""
    size, count = len(state.mean), len(games.row)
    targets, gains = np.empty(count), np.empty((BLOCK + 1, size))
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
                _update(games, first, min(first + BLOCK, end), state, targets, gains, add_square)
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
    shared = covariance[min(home, away), max(home, away)]
    return float(1 + covariance[home, home] + covariance[away, away] - 2 * shared)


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
    add_square: Any,
) -> None:
    """The linear update for a block of games: covariance −= gainsᵀ · gains."""
    mean, covariance, size = state.mean, state.covariance, len(state.mean)
    with_home = gains[BLOCK]
    for i in range(size):
        with_home[i] = covariance[i, size - 1]
    for used in range(end - start):
        game, gain = start + used, gains[used]
        for i in range(size):
            gain[i] = games.venue[game] * with_home[i]
        _add_row(gain, covariance, games.home[game], games.stretch[game])
        _add_row(gain, covariance, games.away[game], -games.stretch[game])
        for earlier in range(used):
            _add(gain, gains[earlier], -_gap(gains[earlier], games, game))
        noise = WINNER_ONLY_VARIANCE if math.isnan(games.margin[game]) else 1.0
        precision = 1 / math.sqrt(noise + _gap(gain, games, game))
        error = (targets[game] - _gap(mean, games, game)) * precision
        for i in range(size):
            gain[i] *= precision
            mean[i] += gain[i] * error
    words, signs = np.empty(4, np.int32), np.ones(2)
    words[0], words[1], words[2], words[3], signs[1] = L, N, size, end - start, -1
    lower, plain, n, count = words.ctypes, words[1:].ctypes, words[2:].ctypes, words[3:].ctypes
    one, minus_one = signs.ctypes, signs[1:].ctypes
    add_square(lower, plain, n, count, minus_one, gains.ctypes, n, one, covariance.ctypes, n)


@compiled(fastmath={"contract"})
def _add(total: Floats, values: Floats, factor: float) -> None:
    for i in range(len(total)):
        total[i] += factor * values[i]


@compiled()
def _add_row(total: Floats, covariance: Floats, row: int, factor: float) -> None:
    for i in range(row):
        total[i] += factor * covariance[i, row]
    _add(total[row:], covariance[row][row:], factor)


@compiled(fastmath={"reassoc", "contract"})
def _record(day: int, is_known: Bools, rates: Rates, state: State, trace: Trace) -> None:
    teams, known, total = is_known.shape[1], 0.0, 0.0
    with_known, weight = np.zeros(teams), np.empty(teams)
    for i in range(teams):
        weight[i] = is_known[day, i]
        known += weight[i]
    for i in range(teams):
        later, weights, sums = state.covariance[i][i + 1 :], weight[i + 1 :], with_known[i + 1 :]
        own, along = weight[i], weight[i] * state.covariance[i, i]
        for j in range(len(sums)):
            along += weights[j] * later[j]
            sums[j] += own * later[j]
        with_known[i] += along
    for i in range(teams):
        total += with_known[i] * weight[i]
    for i in range(teams):
        trace.rating[day, i] = state.mean[i]
        trace.form[day, i], trace.court[day, i] = state.form[i], state.court[i]
        centring = (total / known - 2 * with_known[i]) / known
        trace.variance[day, i] = state.covariance[i, i] + centring
    trace.noise[day] = math.sqrt(state.noise[0] / state.noise[1])
    trace.home_advantage[day] = state.mean[-1] + rates.home * trace.noise[day]
