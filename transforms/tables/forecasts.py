"""The forecasts that the warehouse stores for one season and model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Ints
from courtrank.transforms.models.forecast import Pairings, forecast
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import Season


class StoredForecasts:
    """Each game from the last snapshot before its day, and from those on which it was next.

    A game is next from the day on which both teams have played their games before it.
    """

    def __init__(self, season: Season) -> None:
        previous, last = _previous_days(season), season.row_on(season.day - 1)
        counts = last - season.row_on(previous) + 1
        games = np.arange(len(counts)).repeat(counts)
        rows = np.arange(len(games)) - (counts.cumsum() - 1 - last).repeat(counts)
        # What is left of a half-played day is still to come, with the forecast that it had.
        today = int(season.days[-1])
        left = np.flatnonzero(season.is_coming(today) & (season.day == today))
        self._season = season
        self._pairings = Pairings.listed(
            season, np.append(rows, last[left]), np.append(games, left)
        )
        as_of = np.append(season.days[rows], season.day[left])
        self._keys = {
            "game_id": self._pairings.game,
            "as_of": as_of,
            "is_last": as_of == season.days[last[self._pairings.game]],
            "is_next": previous[self._pairings.game] <= as_of,
        }

    def columns(self, fit: Fit) -> dict[str, NDArray[Any]]:
        """`game_id` is an index into the season's arrays, and `as_of` a day number."""
        return self._keys | forecast(self._season, fit, self._pairings)._asdict()


def _previous_days(season: Season) -> Ints:
    """By game: the latest earlier day on which either team has a game, or else the eve."""
    days, teams = np.tile(season.day, 2), np.concatenate([season.home, season.away])
    keys = teams * (np.ptp(days) + 1) + days
    order = np.argsort(keys)
    before = order[np.searchsorted(keys[order], keys) - 1]
    is_own = (teams[before] == teams) & (days[before] < days)
    return np.asarray(np.where(is_own, days[before], season.eve).reshape(2, -1).max(axis=0))
