"""Count what happened in the runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.simulation.field import WIN
from courtrank.transforms.simulation.postseason import Postseason
from courtrank.transforms.simulation.simulator import Batch, Simulator, each_batch


class Tally(NamedTuple):
    """Numbers of runs, or sums over them."""

    wins: Ints  # by team and number of wins
    halves: Floats  # by team: the sum of its halves of a win, with draws
    share: Floats  # by team: the sum of what the seeding sorts on
    places: Ints  # by place and team
    qualified: Ints  # by place and team: making the playoffs from there
    division: Ints  # by team: winning it
    play_in: Ints  # by team
    avoided_play_in: Ints
    rounds: Ints  # by round, with the title last, and team
    advances: Ints  # by match: its first side winning it


class Runs(NamedTuple):
    tally: Tally
    counts: list[Ints]  # the sum of each further count that was asked for
    first: Batch  # less its large regular season, to play a single bracket on


def tally_runs(
    simulator: Simulator,
    runs: int,
    threads: int = 1,
    watch: Sequence[int] = (),
    counters: Sequence[Callable[[Batch, Postseason], Ints]] = (),
) -> Runs:
    """`watch` has the fixtures whose results the `counters` need."""

    def play(number: int, size: int) -> Runs:
        batch = simulator.batch(number, size, watch)
        postseason = simulator.postseason(batch, simulator.finish(batch))
        counts = [count(batch, postseason) for count in counters]
        real = np.broadcast_to(simulator.table.beat, batch.beat.shape)
        kept = batch._replace(beat=real, power=batch.power.copy())
        return Runs(_tally(batch, postseason), counts, kept)

    def add(a: Runs, b: Runs) -> Runs:
        tally = Tally._make(map(np.add, a.tally, b.tally))
        return Runs(tally, list(map(np.add, a.counts, b.counts)), a.first)

    return reduce(add, each_batch(play, runs, threads))


def _tally(batch: Batch, postseason: Postseason) -> Tally:
    finish, (teams, runs) = postseason.finish, batch.lots.shape
    graph, played = postseason.start.field.graph, postseason.played.values()

    @cache
    def holders(slot: int) -> Ints:
        return _count(postseason.team[slot], runs, teams)

    def holders_where(slot: int, counts: Bools) -> Ints:
        if counts.all() or not counts.any():
            return holders(slot) * int(counts[0])
        return _count(np.where(counts, postseason.team[slot], teams), runs, teams + 1)[:teams]

    def qualified(place: int) -> Ints:
        slots = graph.leads_to[place].intersection(graph.entrants[0])
        if not slots or place in slots:
            return holders(place) * len(slots)
        is_there = (postseason.team[slot] == postseason.team[place] for slot in slots)
        return holders_where(place, reduce(np.logical_or, is_there))

    play_in = np.zeros(teams, np.int64)
    has_played = defaultdict[int, Bools](lambda: np.zeros(1, np.bool_))  # the play-in, by slot
    for each in (each for each in played if not each.match.round):
        for before, after in zip(each.match.sides, each.match.results, strict=True):
            play_in += holders_where(before, each.is_held & ~has_played[before])
            has_played[after] = each.is_held | has_played[before]
    most = int(finish.total.max()) // WIN + 1
    wins = (finish.wins - batch.drawn.astype(np.int16)) // WIN
    return Tally(
        wins=np.array([_count(row.astype(np.int64), runs, most) for row in wins]),
        halves=runs * finish.wins.mean(axis=1),
        share=runs * finish.table.share.mean(axis=1),
        places=np.array([holders(place) for place in range(teams)]),
        qualified=np.array([qualified(place) for place in range(teams)]),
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
