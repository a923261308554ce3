"""Count what happened in the runs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.simulation.field import WIN
from courtrank.transforms.simulation.simulator import Batch, Simulator, each_batch


class Tally(NamedTuple):
    """Numbers of runs."""

    wins: Ints  # by team and halves of a win
    places: Ints  # by place and team
    division: Ints  # by team: winning it
    play_in: Ints  # by team
    avoided_play_in: Ints
    rounds: Ints  # by round, with the title last, and team


def tally_runs(simulator: Simulator, runs: int, threads: int = 1) -> Tally:
    tallies = each_batch(lambda *batch: _tally(simulator, simulator.batch(*batch)), runs, threads)
    return reduce(lambda a, b: Tally._make(map(np.add, a, b)), tallies)


def _tally(simulator: Simulator, batch: Batch) -> Tally:
    finish, (teams, runs) = simulator.finish(batch), batch.lots.shape
    postseason, graph = simulator.postseason(batch, finish), simulator.start.field.graph
    played = postseason.play(batch.postseason_draws)
    rounds = np.zeros((len(graph.entrants), teams), np.int64)
    for counts, slots in zip(rounds, graph.entrants, strict=True):
        for slot in slots:
            _count(postseason.team[slot], runs, counts)
    play_in, avoided = np.zeros((2, teams + 1), np.int64)  # the last entry counts nobody
    has_played = defaultdict[int, Bools](lambda: np.zeros(1, np.bool_))  # the play-in, by slot
    for each in (each for each in played if not each.match.round):
        for before, after in zip(each.match.sides, each.match.results, strict=True):
            is_new = each.is_held & ~has_played[before]
            _count(np.where(is_new, postseason.team[before], teams), runs, play_in)
            has_played[after] = each.is_held | has_played[before]
    for slot in graph.entrants[0]:
        _count(np.where(has_played[slot], teams, postseason.team[slot]), runs, avoided)
    wins = np.zeros((teams, int(simulator.total.max()) + 1), np.int64)
    places = np.zeros((teams, teams), np.int64)
    for row in range(teams):
        _count(finish.wins[row].astype(np.int64), runs, wins[row])
        _count(finish.order[row], runs, places[row])
    division = np.array([np.count_nonzero(row) * (runs // len(row)) for row in finish.is_winner])
    return Tally(wins, places, division, play_in[:teams], avoided[:teams], rounds)


def _count(values: Ints, runs: int, counts: Ints) -> None:
    """Add to a histogram. A lone value stands for every run."""
    counts += runs // len(values) * np.bincount(values, minlength=len(counts))


def tally_stakes(simulator: Simulator, fixtures: Sequence[int], runs: int) -> Floats:
    """By fixture, side (home, away) and result (win, loss): the chance of making the playoffs.

    Each run is seeded again with that one result reversed, so both results share all other luck.
    """
    if not fixtures:
        return np.empty((0, 2, 2))
    sides = np.array([simulator.start.fixtures.home, simulator.start.fixtures.away]).T

    def count(number: int, size: int) -> Ints:
        batch = simulator.batch(number, size, watch=fixtures)
        counts = np.zeros((len(fixtures), 2, 2), np.int64)
        as_drawn = _qualifiers(simulator, batch)
        for row, fixture in enumerate(fixtures):
            home, away = sides[fixture]
            home_won = batch.home_won[fixture]
            pair, change = ([home, away], [away, home]), np.where(home_won, -WIN, WIN)
            batch.beat[pair] += [change, -change]
            reverse = _qualifiers(simulator, batch)
            batch.beat[pair] -= [change, -change]
            for side, (team, won) in enumerate(((home, home_won), (away, ~home_won))):
                counts[row, side, 0] = np.where(won, as_drawn[team], reverse[team]).sum()
                counts[row, side, 1] = np.where(won, reverse[team], as_drawn[team]).sum()
        return counts

    return np.divide(sum(each_batch(count, runs)), runs, dtype=np.float64)


def _qualifiers(simulator: Simulator, batch: Batch) -> Bools:
    """By team and run: whether it makes the playoffs."""
    postseason = simulator.postseason(batch, simulator.finish(batch))
    made = np.zeros(batch.lots.shape, np.bool_)
    postseason.play(batch.postseason_draws, last_round=0)
    for slot in simulator.start.field.graph.entrants[0]:
        made[postseason.team[slot], postseason.runs] = True
    return made
