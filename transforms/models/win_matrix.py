"""A season's venue-split win matrix, stored sparsely and laid out so that each day is a prefix."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from threading import Lock
from typing import NamedTuple, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.season import Season

# Unsigned, which spares compiled loops the test for a negative index.
Slots = NDArray[np.uint32]
_Result = TypeVar("_Result")


class WinMatrix(NamedTuple):
    """A cell holds the games of one home team and one away team at one kind of venue.

    Solvers keep their unknowns in slots: the home advantage in slot 0, then the teams. Slots and
    cells are numbered as they first appear, so no day's arithmetic can touch a later game.
    """

    home: Slots  # by cell
    away: Slots
    venue: Floats  # 1 with a home side, 0 on a neutral floor
    cell_of_game: Ints  # by game that counts: its cell
    games_through: Ints  # by day
    cells_through: Ints
    slots_through: Ints
    team: Ints  # by slot after the first: an index into the season's teams

    @classmethod
    def of(cls, season: Season) -> "WinMatrix":
        games = season.counts
        sides = np.column_stack([season.home[games], season.away[games]]).ravel()
        team_firsts, position = _by_first_appearance(sides)
        home, away = position[::2] + 1, position[1::2] + 1
        is_neutral = season.is_neutral[games]
        firsts, cell_of_game = _by_first_appearance(
            (home * (len(sides) + 1) + away) * 2 + is_neutral
        )
        games_through = np.searchsorted(season.day[games], season.days, side="right")
        return cls(
            home=home[firsts].astype(np.uint32),
            away=away[firsts].astype(np.uint32),
            venue=venues(season)[games][firsts],
            cell_of_game=cell_of_game,
            games_through=games_through,
            cells_through=np.searchsorted(firsts, games_through),
            slots_through=np.searchsorted(team_firsts, 2 * games_through) + 1,
            team=sides[team_firsts],
        )

    def with_season(self, season: Season) -> Season:
        """A copy of the season whose models share this matrix. What they cache ends with it."""
        season = replace(season)
        vars(season.among_members)[f"{__name__}.{win_matrix.__name__}"] = self
        return season


def once_per_season(compute: Callable[[Season], _Result]) -> Callable[[Season], _Result]:
    """Keep a result on the season, as `cached_property` does, for the next model that needs it."""
    key = f"{compute.__module__}.{compute.__name__}"
    # Models that are fitted side by side wait for one result. A season itself must pickle.
    locks = WeakValueDictionary[int, Lock]()

    @wraps(compute)
    def cached(season: Season) -> _Result:
        with locks.setdefault(id(season), Lock()):
            if key not in vars(season):
                vars(season)[key] = compute(season)
        return cast(_Result, vars(season)[key])

    return cached


@once_per_season
def win_matrix(season: Season) -> WinMatrix:
    return WinMatrix.of(season)


def _by_first_appearance(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first appears, in order, and each key's number in that order."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    return firsts[order], number[inverse]


def venues(season: Season) -> Floats:
    """By game: 1 with a home side, 0 on a neutral floor."""
    return (~season.is_neutral).astype(np.float64)


def without_venues(matrix: WinMatrix) -> WinMatrix:
    return matrix._replace(venue=np.zeros_like(matrix.venue))


def by_team(season: Season, by_slot: Floats) -> Floats:
    """Columns by slot as columns by team, zero for a team that never plays."""
    values = np.zeros((len(by_slot), len(season.teams)))
    values[:, win_matrix(season).team] = by_slot[:, 1:]
    return values


def centred(values: Floats, is_rated: Bools) -> Floats:
    """Each day's values less their mean over the rated teams; NaN for the others."""
    total = np.sum(values, axis=1, where=is_rated, keepdims=True)
    mean = total / np.maximum(is_rated.sum(axis=1, keepdims=True), 1)
    return np.where(is_rated, values - mean, np.nan)
