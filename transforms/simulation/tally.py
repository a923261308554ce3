"""Count what happened in the runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import WIN, Shorts
from courtrank.transforms.simulation.postseason import ALWAYS, Postseason, either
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
        kept = batch._replace(swing=simulator.table.swing, power=batch.power.copy())
        return Runs(_tally(batch, postseason), counts, kept)

    def add(a: Runs, b: Runs) -> Runs:
        tally = Tally._make(map(np.add, a.tally, b.tally))
        return Runs(tally, list(map(np.add, a.counts, b.counts)), a.first)

    return reduce(add, each_batch(play, runs, simulator.batch_size, threads))


def _tally(batch: Batch, postseason: Postseason) -> Tally:
    finish, (teams, runs) = postseason.finish, batch.lots.shape
    graph, played = postseason.start.field.graph, postseason.played.values()
    places = _count(finish.order, runs, teams)

    @cache
    def holders(slot: int) -> Ints:
        return places[slot] if slot < teams else holders_where(slot, ALWAYS)

    def holders_where(slot: int, counts: Bools) -> Ints:
        """Runs that do not count go to one more team, which is dropped."""
        counted = either(counts, postseason.team[slot], np.array([teams], np.int16))
        return np.asarray(_count(counted[None], runs, teams + 1)[0, :teams])

    play_in = np.zeros(teams, np.int64)
    has_played = defaultdict[int, Bools](lambda: np.zeros(1, np.bool_))  # the play-in, by slot
    for each in (each for each in played if not each.match.round):
        for before, after in zip(each.match.sides, each.match.results, strict=True):
            play_in += holders_where(before, each.is_held & ~has_played[before])
            has_played[after] = each.is_held | has_played[before]
    most = int(finish.total.max()) // WIN + 1
    wins = (finish.wins - batch.drawn.astype(np.int16)) // np.int16(WIN)
    return Tally(
        wins=_count(wins, runs, most),
        halves=runs / finish.wins.shape[1] * finish.wins.sum(axis=1, dtype=np.int32),
        share=runs * finish.table.share.mean(axis=1).astype(np.float64),
        places=places,
        division=_true_runs(finish.steps.is_winner, runs),
        play_in=play_in,
        avoided_play_in=np.sum([holders_where(s, ~has_played[s]) for s in graph.entrants[0]], 0),
        rounds=np.array([sum(map(holders, slots)) for slots in graph.entrants]),
        advances=_true_runs((each.first_advances for each in played), runs),
    )


def _true_runs(rows: Iterable[Bools], runs: int) -> Ints:
    return np.array([np.count_nonzero(row) * (runs // len(row)) for row in rows])


def _count(values: Shorts, runs: int, size: int) -> Ints:
    """A histogram of each row. A lone value stands for every run."""
    counts = np.zeros((len(values), size), np.int64)
    _add_up(values, runs // values.shape[1], counts)
    return counts


@compiled()
def _add_up(values: Shorts, weight: int, counts: Ints) -> None:
    """As `np.bincount`, in half its time."""
    for row in range(len(values)):
        for run in range(values.shape[1]):
            counts[row, np.uint16(values[row, run])] += weight
