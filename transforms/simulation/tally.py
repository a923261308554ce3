"""Count what happened in the runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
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
    """Also gives the first batch, less its large regular season, to play a single bracket on."""
    first: list[Batch] = []

    def tally(number: int, size: int) -> Tally:
        batch = simulator.batch(number, size)
        if not number:
            real = np.broadcast_to(simulator.table.beat, batch.beat.shape)
            first.append(batch._replace(beat=real, power=batch.power.copy()))
        return _tally(simulator, batch)

    tallies = each_batch(tally, runs, threads)
    return reduce(lambda a, b: Tally._make(map(np.add, a, b)), tallies), first[0]


def _tally(simulator: Simulator, batch: Batch) -> Tally:
    finish, (teams, runs) = simulator.finish(batch), batch.lots.shape
    postseason, graph = simulator.postseason(batch, finish), simulator.start.field.graph
    played = postseason.play(batch.postseason_draws)

    @cache
    def holders(slot: int) -> Ints:
        return _count(postseason.team[slot], runs, teams)

    def holders_where(slot: int, counts: Bools) -> Ints:
        if counts.all() or not counts.any():
            return holders(slot) * int(counts[0])
        return _count(np.where(counts, postseason.team[slot], teams), runs, teams + 1)[:teams]

    play_in = np.zeros(teams, np.int64)
    has_played = defaultdict[int, Bools](lambda: np.zeros(1, np.bool_))  # the play-in, by slot
    for each in (each for each in played if not each.match.round):
        for before, after in zip(each.match.sides, each.match.results, strict=True):
            play_in += holders_where(before, each.is_held & ~has_played[before])
            has_played[after] = each.is_held | has_played[before]
    most = int(simulator.total.max()) // WIN + 1
    wins = (finish.wins - batch.drawn.astype(np.int16)) // WIN
    return Tally(
        wins=np.array([_count(row.astype(np.int64), runs, most) for row in wins]),
        halves=runs * finish.wins.mean(axis=1),
        share=runs * finish.table.share.mean(axis=1),
        places=np.array([holders(place) for place in range(teams)]),
        division=_true_runs(finish.is_winner, runs),
        play_in=play_in,
        avoided_play_in=np.sum([holders_where(s, ~has_played[s]) for s in graph.entrants[0]], 0),
        rounds=np.array([sum(map(holders, slots)) for slots in graph.entrants]),
        advances=_true_runs((each.first_advances for each in played), runs),
    )


def _true_runs(rows: Iterable[Bools], runs: int) -> Ints:
    return np.array([np.count_nonzero(row) * (runs // len(row)) for row in rows])


def _count(values: Ints, runs: int, size: int) -> Ints:
    """A histogram. A lone value stands for every run."""
    return runs // len(values) * np.bincount(values, minlength=size)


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
