"""What each snapshot of a season expects of every player, on the next day and on later ones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.players.absences import UNKNOWN, Absence
from courtrank.transforms.players.box_scores import ON_THE_FLOOR
from courtrank.transforms.players.careers import NO_TEAM, Days
from courtrank.transforms.players.minutes import expected_shares, strengths
from courtrank.transforms.season import Season

REGULAR_SHARE = 0.5  # a player with fewer minutes is that much less sure to get them back
UNKNOWN_LENGTH_GAMES = 5  # an absence of unknown length is taken as at least this many missed


class Returning(NamedTuple):
    """The parameters under `playing` that have these names."""

    back: float
    back_unseen: float
    back_days: float
    back_days_per_game: float


class Supposed(NamedTuple):
    out_through: Floats  # by player: a day, which is before any game for one who is not out
    is_unlisted: Bools  # by day and team: the box scores show none of its own players


@dataclass(frozen=True)
class Rosters:
    season: Season
    player_ids: Sequence[str]
    days: Days  # from the box scores alone
    out_through: Floats  # by day and player: the last day of a reported absence, or NaN
    trust: Floats  # by day and team: 1, less for each game since its last box score
    game_length: Floats  # by day, in minutes
    returning: Returning
    supposed: Supposed | None = None
    _strengths: dict[tuple[int, int], Floats] = field(default_factory=dict, init=False)

    def chance(self, row: int, day: int) -> Floats:
        """By player: the chance of playing on a day after the snapshot's."""
        ahead = max(day - int(self.season.days[row]), 1)
        days, out_for = self.days, self.out_through[row] - self.season.days[row]
        known = days.chance[row], days.usual[row], days.missed[row], days.is_seen[row]
        chance = _chance(*known, out_for, ahead, self.returning)
        if self.supposed:
            chance[self.supposed.out_through >= self.season.days[row] + ahead] = 0.0
        return chance

    def shares(self, row: int, day: int) -> Floats:
        team, usual = self.days.team[row], self.days.usual[row]
        return expected_shares(team, self.chance(row, day), usual, len(self.season.teams))

    def strength(self, row: int, day: int) -> Floats:
        """By team: its players' values, weighted by their expected shares of a game that day."""
        if (row, day) not in self._strengths:
            team, value = self.days.team[row], self.days.value[row]
            total = strengths(team, self.shares(row, day), value, len(self.season.teams))
            if self.supposed and (is_unlisted := self.supposed.is_unlisted[row]).any():
                # Their newcomers take their usual minutes from players of average value.
                average = total[~is_unlisted].sum() / max(ON_THE_FLOOR * (~is_unlisted).sum(), 1)
                usual = self.chance(row, day) * self.days.usual[row]
                gain = strengths(team, usual, value - average, len(total))
                total = np.where(is_unlisted, gain, total)
            self._strengths[row, day] = total
        return self._strengths[row, day]

    @cached_property
    def tomorrow(self) -> Floats:
        """By snapshot day and team: `strength` on the next day."""
        days = self.season.days.tolist()
        return np.array([self.strength(row, day + 1) for row, day in enumerate(days)])

    def lift(self, rows: Ints, days: Ints, teams: Ints) -> Floats:
        """What players who come back add to a team's rating by a later day."""
        return self.trust[rows, teams] * (self._on(rows, days, teams) - self.tomorrow[rows, teams])

    def gain_over(self, other: "Rosters", rows: Ints, days: Ints, teams: Ints) -> Floats:
        return self._on(rows, days, teams) - other._on(rows, days, teams)

    def supposing(self, out: Mapping[str, float], moved: Mapping[str, int]) -> "Rosters":
        """With some players, by id, out through a day each, and some on other teams.

        After that day a player has the chance that was expected anyway, so none gains by it.
        """
        team, out_through = self.days.team.copy(), np.full(len(self.player_ids), -np.inf)
        is_unlisted = np.ones(self.trust.shape, np.bool_)
        rows, players = np.nonzero(team != NO_TEAM)
        is_unlisted[rows, team[rows, players]] = False
        for player_id, new_team in moved.items():
            team[:, self.player_ids.index(player_id)] = new_team
        for player_id, last_day in out.items():
            out_through[self.player_ids.index(player_id)] = last_day
        supposed = Supposed(out_through, is_unlisted)
        return replace(self, days=self.days._replace(team=team), supposed=supposed)

    def _on(self, rows: Ints, days: Ints, teams: Ints) -> Floats:
        rows, days = np.broadcast_arrays(rows, days)
        count = len(self.season.days)
        keys, index = np.unique(days * count + rows, return_inverse=True)
        table = [self.strength(key % count, key // count) for key in keys.tolist()]
        return np.reshape(table, (-1, len(self.season.teams)))[index.reshape(rows.shape), teams]


def reported_out(
    season: Season, player_ids: Sequence[str], days: Days, spells: Sequence[Absence]
) -> Floats:
    """By snapshot day and player: the last day of the absence that holds, or NaN.

    It holds from its first day until the player plays again, or the team plays after its last day.
    A later one takes over from an earlier one, but never cuts short one that has a last day.
    """
    out_through = np.full(days.team.shape, np.nan)
    place = {player_id: i for i, player_id in enumerate(player_ids)}
    has_game = np.diff(season.games_played, axis=0, prepend=0) > 0
    last_game = np.maximum.accumulate(has_game * season.days[:, None], axis=0)
    for first_day, last_day, player_id in spells:
        if (i := place.get(player_id)) is not None:
            earlier, holds = out_through[:, i], days.last_played[:, i] <= first_day
            holds &= last_game[np.arange(len(holds)), days.team[:, i]] <= last_day
            sure_through = season.days if last_day == UNKNOWN else last_day
            is_longer = (sure_through < earlier) & (earlier < UNKNOWN)
            takes_over = (season.days >= first_day) & ~is_longer
            out_through[takes_over, i] = np.where(holds, last_day, np.nan)[takes_over]
    return out_through


@compiled()
def _chance(
    chance: Floats,
    usual: Floats,
    missed: Floats,
    is_seen: Bools,
    out_for: Floats,
    ahead: int,
    returning: Returning,
) -> Floats:
    """An absent player's chance rises toward `back`, more slowly the longer the absence so far."""
    later = np.zeros(len(chance))
    for i in range(len(later)):
        later[i] = chance[i]
        back, games = returning.back * min(usual[i] / REGULAR_SHARE, 1.0), missed[i]
        if out_for[i] < UNKNOWN:
            later[i] = 0.0 if ahead <= out_for[i] else max(later[i], back)
            continue
        if out_for[i] == UNKNOWN:
            later[i], games = 0.0, max(games, UNKNOWN_LENGTH_GAMES)
        if games and ahead > 1:
            gap = max(back * (1.0 if is_seen[i] else returning.back_unseen) - later[i], 0.0)
            days = returning.back_days + returning.back_days_per_game * games
            later[i] += gap * (1 - math.exp((1 - ahead) / days))
    return later
