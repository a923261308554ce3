"""Count what happened in the runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.simulation.field import WIN, Shorts
from courtrank.transforms.simulation.simulator import Batch, Simulator, each_batch


class Tally(NamedTuple):
    """Numbers of runs, or sums over them."""

    wins: Ints  # by team and number of wins
    halves: Floats  # by team: the sum of its halves of a win, with draws
    share: Floats  # by team: the sum of what the seeding sorts on
    places: Ints  # by place and team
    division: Ints  # by team: winning it
    play_in: Ints  # by team
    avoided_play_in: Ints
    rounds: Ints  # by round, with the title last, and team
    advances: Ints  # by match: its first side winning it


def tally_runs(simulator: Simulator, runs: int, threads: int = 1) -> tuple[Tally, Batch]:
    """Also gives the first batch, on which a single bracket can be played."""
    first: list[Batch] = []

    def tally(number: int, size: int) -> Tally:
        batch = simulator.batch(number, size)
        if not number:
            first.append(batch)
        return _tally(simulator, batch)

    tallies = each_batch(tally, runs, threads)
    return reduce(lambda a, b: Tally._make(map(np.add, a, b)), tallies), first[0]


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
    wins = np.zeros((teams, int(simulator.total.max()) // WIN + 1), np.int64)
    places = np.zeros((teams, teams), np.int64)
    for row in range(teams):
        _count((finish.wins[row] - batch.drawn[row]) // WIN, runs, wins[row])
        _count(finish.order[row], runs, places[row])
    division = _true_runs(finish.is_winner, runs)
    advances = _true_runs((each.first_advances for each in played), runs)
    halves, share = (runs * values.mean(axis=1) for values in (finish.wins, finish.table.share))
    return Tally(
        wins, halves, share, places, division, play_in[:teams], avoided[:teams], rounds, advances
    )


def _true_runs(rows: Iterable[Bools], runs: int) -> Ints:
    return np.array([np.count_nonzero(row) * (runs // len(row)) for row in rows])


def _count(values: Ints, runs: int, counts: Ints) -> None:
    """Add to a histogram. A lone value stands for every run."""
    counts += runs // len(values) * np.bincount(values, minlength=len(counts))


def tally_stakes(simulator: Simulator, fixtures: Sequence[int], runs: int) -> Floats:
    """By fixture, side (home, away) and result (win, loss): chances for that side.

    The first is of making the playoffs, and entry n after it is of seed n or better. Each run is
    seeded again with that one result reversed, so both results share all other luck.
    """
    field = simulator.start.field
    shape = len(fixtures), 2, 2, field.seed.max() + 1
    sides = np.array([simulator.start.fixtures.home, simulator.start.fixtures.away]).T

    def count(number: int, size: int) -> Ints:
        batch = simulator.batch(number, size, watch=fixtures)
        counts, as_played = np.zeros(shape, np.int64), _ends(simulator, batch)
        for row, fixture in enumerate(fixtures):
            home, away = sides[fixture]
            halves = batch.home_halves[fixture]
            home_won = halves > 0  # a draw is first made a win
            kept = _ends_if(simulator, batch, fixture, home_won) if 1 in halves else as_played
            reverse = _ends_if(simulator, batch, fixture, ~home_won)
            for side, (team, won) in enumerate(((home, home_won), (away, ~home_won))):
                for result, is_kept in enumerate((won, ~won)):
                    made, seed = np.where(is_kept, kept[:, team], reverse[:, team])
                    counts[row, side, result] = np.bincount(seed, minlength=shape[-1]).cumsum()
                    counts[row, side, result, 0] = made.sum()
        return counts

    return np.asarray(sum(each_batch(count, runs)) / runs) if fixtures else np.empty(shape)


def _ends_if(simulator: Simulator, batch: Batch, fixture: int, home_wins: Bools) -> Shorts:
    """As `_ends`, with another result for one fixture."""
    home, away = simulator.start.fixtures.home[fixture], simulator.start.fixtures.away[fixture]
    halves, drawn = batch.home_halves[fixture], batch.drawn.copy()
    if 1 in halves:
        drawn[[home, away]] -= halves == 1
    pair, change = ([home, away], [away, home]), WIN * home_wins - halves
    batch.beat[pair] += [change, -change]
    ends = _ends(simulator, batch._replace(drawn=drawn))
    batch.beat[pair] -= [change, -change]
    return ends


def _ends(simulator: Simulator, batch: Batch) -> Shorts:
    """By team and run: whether it makes the playoffs, and then its seed."""
    field, finish = simulator.start.field, simulator.finish(batch)
    postseason = simulator.postseason(batch, finish)
    postseason.play(batch.postseason_draws, last_round=0)
    ends = np.zeros((2, *batch.lots.shape), np.int16)
    for slot in field.graph.entrants[0]:
        ends[0, postseason.team[slot], postseason.runs] = 1
    ends[1, finish.order, postseason.runs] = field.seed[:, None]
    return ends
