"""The one seeding engine, for real and simulated seasons alike.

Teams are sorted by record. Then all ties of one size take each step together, whatever their
season, so that a step is a few operations on arrays. tie_steps.py has the steps.
"""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import Field, LeagueTable, Shorts, Singles
from courtrank.transforms.simulation.rules import Step
from courtrank.transforms.simulation.tie_steps import TieSteps

STEPS = (*get_args(Step), "lot", "settled_tie")
NO_TIE = -1
# Few enough for all teams' records to stay in the processor's cache.
SEASONS_AT_ONCE = 256


class Seeding(NamedTuple):
    """The last axis is the season."""

    order: Shorts  # by place: the team
    reason: NDArray[np.int8]  # by place: the step that put it there
    is_winner: Bools  # by team: won its division


class _Line(NamedTuple):
    """Teams in order. The arrays go by place and season."""

    order: Shorts
    reason: NDArray[np.int8]
    level: Shorts  # at the first place of each tie: how many teams it has


def seed_teams(field: Field, table: LeagueTable) -> Seeding:
    """Seed each season of the table."""
    return seed_by(TieSteps(field, table, np.zeros(table.share.shape, np.bool_)))


def seed_by(steps: TieSteps) -> Seeding:
    """It first fills in the division titles of `steps`, since a step may ask for them."""
    field, rules, share = steps.field, steps.field.rules, steps.table.share
    key, seasons = share, np.arange(share.shape[1])
    protected = rules.protected_per_division if rules.protected_seeds else 0
    divisions = _sorted(key, field.divisions)
    for places in field.divisions:
        divisions.level[places[max(protected, 1) :]] = 0
    _break_ties(steps, divisions, seasons)
    for teams in field.divisions:
        steps.is_winner[teams] = divisions.order[teams[0]] == np.array(teams, np.int16)[:, None]
    if protected:  # those teams go first, with no ties; the top seeds are then ranked by themselves
        key = key.copy()
        for place in (place for places in field.divisions for place in places[:protected]):
            key[divisions.order[place], seasons] = 2 + len(field) - divisions.order[place]
    line = _sorted(key, field.groups)
    _break_ties(steps, line, seasons)
    for places in (places[: rules.protected_seeds] for places in field.groups if protected):
        order, reason = line.order[places], line.reason[places]
        moves, _, level = _sorted(share[order, seasons], [range(len(places))])
        top = _Line(order[moves, seasons], reason[moves, seasons], level)
        _break_ties(steps, top, seasons)
        line.order[places], line.reason[places], _ = top
    return Seeding(line.order, line.reason, steps.is_winner)


def wins_tie(steps: TieSteps, pairs: Shorts, seasons: Ints) -> Bools:
    """For a pair of level teams in each of some seasons: whether the first is put higher."""
    line = _Line(pairs.copy(), np.empty(pairs.shape, np.int8), np.zeros_like(pairs))
    line.level[0] = 2
    _break_ties(steps, line, seasons)
    return np.asarray(line.order[0] == pairs[0])


def _sorted(key: Singles, ranges: Sequence[range]) -> _Line:
    """Each range of teams by falling key, in the places that have the same numbers."""
    order, level = np.zeros((2, *key.shape), np.int16)
    for teams in ranges:
        _count_off(key, teams.start, teams.stop, order, level, np.empty(SEASONS_AT_ONCE, np.uint32))
    return _Line(order, np.full(key.shape, NO_TIE, np.int8), level)


def _break_ties(steps: TieSteps, line: _Line, seasons: Ints) -> None:
    """The largest go first, since each part of a tie that splits starts the steps again."""
    order, reason, level = line.order.ravel(), line.reason.ravel(), line.level.ravel()
    stride = len(seasons)
    while (size := int(level.max())) > 1:
        cells = np.flatnonzero(level == size)
        tied = order.take(cells + stride * np.arange(size)[:, None])
        own = seasons.take(cells - cells // stride * stride)  # NumPy's `%` is slower
        room = np.empty((2, len(cells)), np.int64)
        for step in steps.for_ties_of(size):
            key, number = steps.score(step, tied, own), STEPS.index(step)
            left = _split(key, tied, cells, stride, number, order, reason, level, room)
            whole = room[0][:left]
            if not whole.size:
                break
            cells, tied, own = cells.take(whole), tied.take(whole, axis=1), own.take(whole)


# Unsigned indexes spare numba its check for one that counts from the end.
@compiled()
def _count_off(
    key: Singles, start: int, stop: int, order: Shorts, level: Shorts, ahead: NDArray[np.uint32]
) -> None:
    """Counting the rivals ahead needs no branch, so the processor does several seasons at once."""
    for first in range(0, key.shape[1], SEASONS_AT_ONCE):
        for team in range(start, stop):
            own = key[team, first : first + SEASONS_AT_ONCE]
            for index in range(len(own)):
                ahead[index] = start
            for rival in range(start, stop):
                for index in range(len(own)):
                    ahead[index] += key[rival, np.uint64(first + index)] > own[index]
            for index in range(len(own)):
                place, season = ahead[index], np.uint64(first + index)
                order[np.uint64(place + level[place, season]), season] = team
                level[place, season] += 1


@compiled()
def _split(
    key: Floats,
    tied: Shorts,
    cells: Ints,
    stride: int,
    step: int,
    order: Shorts,
    reason: NDArray[np.int8],
    level: Shorts,
    room: Ints,
) -> int:
    """Order the ties that `key` parts, each from its cell of a flattened line.

    The others are listed in the first row of `room`, and counted.
    """
    whole = 0
    for tie in range(len(cells)):
        is_whole = True
        for member in range(1, len(tied)):
            is_whole &= key[member, tie] == key[0, tie]
        room[0, whole] = room[1, tie - whole] = tie
        level[np.uint64(cells[tie])] = 0
        whole += is_whole
    for member in range(len(tied)):
        for index in range(len(cells) - whole):
            parted, ahead = np.uint64(room[1, index]), 0
            for other in range(len(tied)):
                ahead += key[other, parted] > key[member, parted]
            first = np.uint64(cells[parted] + stride * ahead)
            place = first + np.uint64(stride * np.int64(level[first]))
            order[place], reason[place] = tied[member, parted], step
            level[first] += 1
    return whole
