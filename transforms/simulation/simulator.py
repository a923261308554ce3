"""Draw strengths and play out the regular season, a batch of runs at a time.

This is plain Monte Carlo. Each run draws log-odds strengths x from a normal distribution with the
fit's mean and covariance, adds drift for the time ahead, and gives each game to the home side with
chance σ(x_home − x_away + b), where b is the rest of the game's forecast: see chances.py.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.errors import InputError
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation.chances import LARGEST_LOG_ODDS, ROUND_DAYS, Chances
from courtrank.transforms.simulation.field import WIN, LeagueTable, Shorts
from courtrank.transforms.simulation.graph import Match
from courtrank.transforms.simulation.postseason import Finish, Postseason
from courtrank.transforms.simulation.random_numbers import DRAW_RANGE, Draws, RandomNumbers, Singles
from courtrank.transforms.simulation.real_seeding import with_pins
from courtrank.transforms.simulation.starting_point import StartingPoint
from courtrank.transforms.simulation.tiebreaks import seed_teams

# Each batch has its own random numbers, so the odds do not depend on which thread plays it.
BATCH = 5_000
# Few enough for their random numbers to stay in the processor's cache.
GAMES_AT_ONCE = 64
# Strength drifts in steps: one for each period of the regular season, and one to the postseason.
PERIOD_DAYS = 60
# The spread of a winner's margin, as a share of its mean, were margins normal around zero.
MARGIN_SPREAD = 0.76

_Result = TypeVar("_Result")


class Batch(NamedTuple):
    """Some runs with their regular season played. The last axis is the run."""

    beat: Shorts
    drawn: Ints  # by team: its drawn games, in one column where all runs are alike
    home_halves: Draws  # by watched fixture: the home side's halves of a win
    lots: Draws
    power: Singles  # by team, in the postseason
    postseason_draws: Draws


class Simulator:
    def __init__(self, start: StartingPoint, fit: Fit, seed: int) -> None:
        self.start, self.seed = start, seed
        field, fixtures = start.field, start.fixtures
        days, chances = field.season.days, Chances(field, fit, start.day)
        row, slope, self.chances = chances.row, chances.slope, chances
        self.mean = chances.mean.astype(np.float32)
        self.boosts = chances.regular_boosts(fixtures)

        self.period, step_days = _periods(start)
        steps = slope**2 * fit.drift_variance * np.diff(step_days, prepend=days[row])
        covariance = steps[0] * np.eye(len(field))
        if fit.covariance:
            covariance += slope**2 * fit.covariance(row)[np.ix_(field.members, field.members)]
        drifts = np.outer(np.sqrt(steps[1:]), np.ones(len(field)))
        root = _square_root(np.nan_to_num(covariance))
        self.steps = [scale.astype(np.float32) for scale in (root, *drifts)]

        unplayed = np.zeros((len(field), len(field)))
        np.add.at(unplayed, (fixtures.home, fixtures.away), 1)
        unplayed += unplayed.T
        self.table = _with_unplayed(start, unplayed)
        beat = start.table.beat
        total = beat.sum(axis=0) + beat.sum(axis=1) + WIN * unplayed.sum(axis=1, keepdims=True)
        self.total = total.astype(np.int16)

    def starting_from(self, start: StartingPoint) -> "Simulator":
        """For the same day with other assumptions. It saves asking the fit again."""
        other = copy(self)
        other.start = start
        return other

    def batch(self, number: int, size: int, watch: Sequence[int] = ()) -> Batch:
        start, fixtures = self.start, self.start.fixtures
        numbers = RandomNumbers(self.seed, number, size)
        power, beat = self._powers(numbers), self.table.beat
        is_open = start.final_order is None
        beat = (
            beat.repeat(size, axis=2) if is_open else np.broadcast_to(beat, (*beat.shape[:2], size))
        )
        draw_rate = self.chances.draw_rate if fixtures.game.size else 0
        drawn = self.table.draws.repeat(size if draw_rate else 1, axis=1)
        forced = np.where(start.assumed > 0, np.inf, 0)
        boosts = np.where(start.assumed == 0, self.boosts, forced).astype(np.float32)
        watched = np.empty((len(watch), size), np.uint16)
        for first in range(0, len(fixtures.game), GAMES_AT_ONCE):
            some = slice(first, first + GAMES_AT_ONCE)
            home, away = fixtures.home[some], fixtures.away[some]
            draws = numbers.uniform(len(home))
            games = home, away, self.period[some], boosts[some], power, draws, beat
            if draw_rate:
                _play_games_with_draws(*games, drawn, draw_rate)
            else:
                _play_games(*games)
            for row, fixture in enumerate(watch):
                if some.start <= fixture < some.stop:
                    watched[row] = draws[fixture - first]
        matches = start.field.graph.matches
        postseason_draws = numbers.uniform(sum(len(match.pattern) for match in matches))
        return Batch(
            beat, drawn, watched, numbers.uniform(len(self.mean)), power[-1], postseason_draws
        )

    def finish(self, batch: Batch) -> Finish:
        start, order = self.start, self.start.final_order
        if order is not None:
            wins = self.table.beat.sum(axis=1, dtype=np.int16)
            table = self.table._replace(beat=batch.beat, lots=batch.lots)
            return Finish(order[:, None], start.can_win_division[:, None], wins, self.total, table)
        wins = batch.beat.sum(axis=1, dtype=np.int16)
        share = start.field.share(wins, self.total, batch.drawn)
        table = self.table._replace(
            beat=batch.beat, share=share, draws=batch.drawn, lots=batch.lots
        )
        order, _, is_winner = seed_teams(start.field, table)
        return Finish(with_pins(order, start.pins), is_winner, wins, self.total, table)

    def postseason(
        self, batch: Batch, finish: Finish, set_chances: Mapping[Match, float] | None = None
    ) -> Postseason:
        draws = batch.postseason_draws
        return Postseason(self.start, finish, batch.power, self.chances, draws, set_chances)

    def _powers(self, numbers: RandomNumbers) -> Singles:
        """By period, team and run: e to the strength in log-odds."""
        strength: Singles = np.empty((len(self.steps), len(self.mean), numbers.runs), np.float32)
        before = self.mean[:, None]
        for period, scale in zip(strength, self.steps, strict=True):
            before = np.add(before, numbers.normal(scale), out=period)
        strength[-1] += (self.chances.playoff_mean - self.mean)[:, None]
        strength.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS, out=strength)
        np.exp(strength, out=strength)
        return strength


def each_batch(
    work: Callable[[int, int], _Result], runs: int, threads: int = 1
) -> Iterator[_Result]:
    """Call `work` with each batch's number and size."""
    if runs < 1:
        raise InputError(f"A simulation needs at least one run, not {runs}.")

    def run(first_run: int) -> _Result:
        return work(first_run // BATCH, min(BATCH, runs - first_run))

    starts = range(0, runs, BATCH)
    if threads <= 1:
        yield from map(run, starts)
        return
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(starts), 8 * threads):  # never queue every batch at once
            yield from pool.map(run, starts[first : first + 8 * threads])


def _periods(start: StartingPoint) -> tuple[Ints, Floats]:
    """Each fixture's period, and the middle day of each period with the postseason last."""
    days = start.fixtures.day
    _, period = np.unique((days - start.day) // PERIOD_DAYS, return_inverse=True)
    middles = np.bincount(period, days) / np.bincount(period)
    season = start.field.season
    playoff_days = season.day[(season.stage == PLAYOFF) & (season.day <= start.day)]
    elapsed = start.day - playoff_days.min(initial=start.day)
    ahead = max(ROUND_DAYS * len(start.field.rules.rounds) - elapsed, 2) / 2
    return period, np.append(middles, days.max(initial=start.day) + ahead)


def _square_root(covariance: Floats) -> Floats:
    """The symmetric one, which exists although centred ratings make the matrix singular."""
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray((vectors * np.sqrt(values.clip(0))) @ vectors.T)


def _with_unplayed(start: StartingPoint, unplayed: Floats) -> LeagueTable:
    """The real table, set up so that a simulated win is worth a typical margin, give or take."""
    season, table = start.field.season, start.table
    margins = season.margin[(season.stage == REGULAR) & (season.day <= start.day)]
    margins = np.abs(margins[~np.isnan(margins)])
    # A whole number, so that real point differentials that are equal stay exactly equal.
    typical = float(max(round(margins.mean()), 1)) if margins.size else 1.0
    net_wins = (table.beat - table.beat.transpose(1, 0, 2)) / WIN
    return table._replace(
        points=np.ascontiguousarray(table.points - typical * net_wins),
        points_variance=unplayed * (MARGIN_SPREAD * typical) ** 2,
        win_margin=typical,
    )


@compiled()
def _play_games(
    home: Ints, away: Ints, period: Ints, boost: Singles, power: Singles, draws: Draws, beat: Shorts
) -> None:
    """Add each game to `beat`, and replace its random number by the home side's halves of a win.

    With u uniform, u < σ(x − y) is u·eʸ < (1 − u)·eˣ, so a game needs no exp and no division.
    """
    for game in range(len(home)):
        host, guest, row = home[game], away[game], draws[game]
        host_power, guest_power = power[period[game], host], power[period[game], guest]
        host_boost, host_beat, guest_beat = boost[game], beat[host, guest], beat[guest, host]
        for run in range(len(row)):
            below = np.float32(row[run]) + np.float32(0.5)
            above = np.float32(DRAW_RANGE) - below
            row[run] = WIN * (below * guest_power[run] < above * host_power[run] * host_boost)
        for run in range(len(row)):
            host_beat[run] += row[run]
            guest_beat[run] += WIN - row[run]


@compiled()
def _play_games_with_draws(
    home: Ints,
    away: Ints,
    period: Ints,
    boost: Singles,
    power: Singles,
    draws: Draws,
    beat: Shorts,
    drawn: Ints,
    draw_rate: float,
) -> None:
    """As `_play_games`. A draw's chance is the forecast's, taken equally from both sides."""
    for game in range(len(home)):
        host, guest, row = home[game], away[game], draws[game]
        host_power, guest_power = power[period[game], host], power[period[game], guest]
        for run in range(len(row)):
            share = 1 / (1 + guest_power[run] / host_power[run] / boost[game])
            half_draw, luck = 2 * draw_rate * share * (1 - share), (row[run] + 0.5) / DRAW_RANGE
            row[run] = int(luck < share - half_draw) + int(luck < share + half_draw)
            beat[host, guest, run] += row[run]
            beat[guest, host, run] += WIN - row[run]
            drawn[host, run] += row[run] == 1
            drawn[guest, run] += row[run] == 1
