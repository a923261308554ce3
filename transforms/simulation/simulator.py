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

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.errors import InputError
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation.chances import LARGEST_POWER, ROUND_DAYS, Chances, as_power
from courtrank.transforms.simulation.field import (
    MANY_TEAMS,
    WIN,
    LeagueTable,
    Shorts,
    Singles,
    Swings,
)
from courtrank.transforms.simulation.games import Results, credit, play_fixtures, with_draws
from courtrank.transforms.simulation.graph import Match
from courtrank.transforms.simulation.postseason import Finish, Postseason
from courtrank.transforms.simulation.random_numbers import NORMALS, Draws, RandomNumbers
from courtrank.transforms.simulation.real_seeding import with_pins
from courtrank.transforms.simulation.starting_point import StartingPoint
from courtrank.transforms.simulation.tie_steps import TieSteps
from courtrank.transforms.simulation.tiebreaks import seed_by

# Each batch has its own random numbers, so the odds do not depend on which thread plays it.
BATCH = 10_000
# Few enough for their random numbers to stay in the processor's cache.
GAMES_AT_ONCE = 32
# Strength drifts in steps: one for each period of the regular season, and one to the postseason.
PERIOD_DAYS = 60
# The spread of a winner's margin, as a share of its mean, were margins normal around zero.
MARGIN_SPREAD = 0.76

_Result = TypeVar("_Result")


class Batch(NamedTuple):
    """Some runs with their regular season played. The last axis is the run."""

    swing: Swings  # as in a LeagueTable
    wins: Shorts  # by team, in halves; like `drawn`, one column serves where all runs are alike
    drawn: Ints  # by team: its drawn games
    watched: Results  # of the fixtures that were asked for
    lots: Draws
    power: Singles  # by team, in the postseason
    postseason_draws: Draws

    def of_runs(self, is_kept: Bools) -> "Batch":
        runs = np.flatnonzero(is_kept)
        return Batch._make(a.take(runs, axis=1) if a.shape[1] > 1 else a for a in self)


class Simulator:
    def __init__(self, start: StartingPoint, fit: Fit, seed: int) -> None:
        self.start, self.seed = start, seed
        field, fixtures = start.field, start.fixtures
        days, chances = field.season.days, Chances(field, fit, start.day)
        row, slope, self.chances = chances.row, chances.slope, chances
        self.boosts = chances.regular_boosts(fixtures)

        self.period, step_days = _periods(start)
        steps = slope**2 * fit.drift_variance * np.diff(step_days, prepend=days[row])
        covariance = steps[0] * np.eye(len(field))
        if fit.covariance:
            covariance += slope**2 * fit.covariance(row)[np.ix_(field.members, field.members)]
        self.root = _square_root(np.nan_to_num(covariance)).astype(np.float32)
        self.drifts = as_power(np.outer(np.sqrt(steps[1:]), NORMALS))  # by step, for each normal

        self.table = _with_unplayed(start)
        beat = self.table.beat
        self.total: Shorts = beat.sum(axis=0, dtype=np.int16) + beat.sum(axis=1, dtype=np.int16)
        self.batch_size = BATCH if len(field) <= MANY_TEAMS else BATCH // 2  # for memory

    def starting_from(self, start: StartingPoint) -> "Simulator":
        """For the same day with other assumptions. It saves asking the fit again."""
        other = copy(self)
        other.start = start
        return other

    def batch(self, number: int, size: int, watch: Sequence[int] = ()) -> Batch:
        start, table, numbers = self.start, self.table, RandomNumbers(self.seed, number, size)
        power, columns = self._powers(numbers), size if start.final_order is None else 1
        swing = np.zeros((len(table.swing), columns), table.swing.dtype)
        wins = table.beat.sum(axis=1, dtype=np.int16) + np.zeros(columns, np.int16)
        can_draw = self.chances.draw_rate and start.fixtures.game.size
        drawn, watched = table.draws.repeat(size if can_draw else 1, axis=1), dict[int, Results]()
        for first in range(0, len(start.fixtures.game), GAMES_AT_ONCE):
            some = slice(first, first + GAMES_AT_ONCE)
            home, away = start.fixtures.home[some], start.fixtures.away[some]
            results = self._results(some, power, numbers)
            credit(home, away, table.pair, results, swing, wins)
            for host, guest, result in zip(home, away, results, strict=True) if can_draw else ():
                drawn[[host, guest]] += result == 0
            watched |= {n: results[n - first].copy() for n in watch if some.start <= n < some.stop}
        most_games = sum(len(match.pattern) for match in start.field.graph.matches)
        lots, draws = (numbers.mirrored(numbers.uniform(n)) for n in (len(wins), most_games))
        results = np.array([watched[fixture] for fixture in watch], np.int8)
        return Batch(swing, wins, drawn, results, lots, power[-1], draws)

    def finish(self, batch: Batch) -> Finish:
        start, field, order = self.start, self.start.field, self.start.final_order
        table = self.table._replace(swing=batch.swing, draws=batch.drawn, lots=batch.lots)
        if order is not None:
            steps = TieSteps(field, table, start.can_win_division[:, None])
            return Finish(order[:, None].astype(np.int16), batch.wins, self.total, steps)
        table = table._replace(share=field.share(batch.wins, self.total, batch.drawn))
        steps = TieSteps(field, table, np.zeros(table.share.shape, np.bool_))
        return Finish(with_pins(seed_by(steps).order, start.pins), batch.wins, self.total, steps)

    def postseason(
        self, batch: Batch, finish: Finish, set_chances: Mapping[Match, float] | None = None
    ) -> Postseason:
        draws = batch.postseason_draws
        return Postseason(self.start, finish, batch.power, self.chances, draws, set_chances)

    def _results(self, some: slice, power: Singles, numbers: RandomNumbers) -> Results:
        fixtures, assumed = self.start.fixtures, self.start.assumed[some]
        home, away, period = fixtures.home[some], fixtures.away[some], self.period[some]
        boost, draws = self.boosts[some].copy(), numbers.uniform(len(home))
        boost[assumed > 0], boost[assumed < 0] = np.inf, 0
        if rate := self.chances.draw_rate:
            host, guest = power[period, home], power[period, away]
            return with_draws(host, guest, boost, numbers.mirrored(draws), rate)
        results = np.empty((len(home), numbers.runs), np.int8)
        play_fixtures(home, away, period, boost, power, draws, results)
        return results

    def _powers(self, numbers: RandomNumbers) -> Singles:
        """By period, team and run: e to the strength in log-odds."""
        means = [self.chances.mean] * len(self.drifts) + [self.chances.playoff_mean]
        teams, pairs = len(self.root), numbers.pairs
        power: Singles = np.empty((len(means), teams, numbers.runs), np.float32)
        factor = as_power(self.root @ numbers.normal(teams))
        for period, mean, drift in zip(power, means, [None, *self.drifts], strict=True):
            if drift is not None:
                factor *= numbers.normal(teams, drift)
                factor.clip(1 / LARGEST_POWER, LARGEST_POWER, out=factor)
            usual = as_power(mean)[:, None]
            np.multiply(usual, factor, out=period[:, :pairs])
            np.divide(usual, factor[:, : numbers.runs - pairs], out=period[:, pairs:])
        return power


def each_batch(
    work: Callable[[int, int], _Result], runs: int, size: int, threads: int
) -> Iterator[_Result]:
    """Call `work` with each batch's number and size."""
    if runs < 1:
        raise InputError(f"A simulation needs at least one run, not {runs}.")

    def run(first_run: int) -> _Result:
        return work(first_run // size, min(size, runs - first_run))

    # glibc keeps twice the largest block that it has seen freed, up to 32 MB. Otherwise each batch
    # would get its memory afresh from the system, which takes as long as its games. See mallopt(3).
    np.empty(31 << 20, np.uint8)
    starts = range(0, runs, size)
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


def _with_unplayed(start: StartingPoint) -> LeagueTable:
    """The table with every fixture as a draw, and a simulated win worth about a typical margin."""
    season, table, fixtures = start.field.season, start.table, start.fixtures
    unplayed, pair = np.zeros((2, *table.pair.shape), np.int64)
    np.add.at(unplayed, (fixtures.home, fixtures.away), 1)
    unplayed += unplayed.T
    meeting = np.nonzero(np.triu(unplayed))
    pair[meeting] = 1 + np.arange(len(meeting[0]))
    margins = season.margin[(season.stage == REGULAR) & (season.day <= start.day)]
    margins = np.abs(margins[~np.isnan(margins)])
    # A whole number, so that real point differentials that are equal stay exactly equal.
    typical = float(max(round(margins.mean()), 1)) if margins.size else 1.0
    net_wins = (table.beat - table.beat.transpose(1, 0, 2)) / WIN
    return table._replace(
        beat=table.beat + unplayed[..., None].astype(np.int16),
        pair=pair + pair.T,
        swing=np.zeros((pair.max() + 1, 1), np.min_scalar_type(-1 - unplayed.max())),
        points=table.points - typical * net_wins,
        points_variance=unplayed * (MARGIN_SPREAD * typical) ** 2,
        win_margin=typical,
    )
