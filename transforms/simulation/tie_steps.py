"""What each step of a tiebreak compares.

Arrays go by tied team, or by rival, and then by tie. The ties may be in different seasons.
"""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import WIN, Field, LeagueTable, Shorts, Swings

_Value = TypeVar("_Value", bound=np.generic)
_LOT_MEAN, _LOT_SPREAD = 32767.5, 65536 / 12**0.5


class TieSteps:
    """`is_winner` goes by team and season: it won its division."""

    def __init__(self, field: Field, table: LeagueTable, is_winner: Bools) -> None:
        self.field, self.table, self.is_winner = field, table, is_winner

    def for_ties_of(self, size: int) -> list[str]:
        rules = self.field.rules
        own = rules.two_way if size == 2 else rules.multi_way
        return ["settled_tie"] * bool(rules.settled_ties) + [*own, "lot"]

    def score(self, step: str, tied: Shorts, seasons: Ints) -> Floats:
        """The higher the better. A record scores its lead as a share of its games."""
        field = self.field
        match step:
            case "division_winner":
                return of_teams(self.is_winner, tied, seasons).astype(np.float64)
            case "lot":
                return of_teams(self.table.lots, tied, seasons) + tied / len(field)
            case "settled_tie":  # it separates the teams only if every pair was put in order
                above = field.was_put_above[tied[:, None], tied].sum(axis=1, dtype=np.float64)
                return np.asarray(above * (2 * above.sum(axis=0) >= len(tied) * (len(tied) - 1)))
            case "head_to_head_points" | "points":
                return self._points(tied, seasons, is_overall=step == "points")
            case "head_to_head":
                lead, games = self._against(tied, tied, seasons)
            case "division_record":
                lead, games = (of_teams(each, tied, seasons) for each in self._in_division)
                lead = lead * (field.division.take(tied) == field.division.take(tied[0])).all(
                    axis=0
                )
            case "conference_record":
                lead, games = (of_teams(each, tied, seasons) for each in self._in_conference)
            case "outside_record":
                both = zip(self._overall, self._in_conference, strict=True)
                lead, games = (
                    of_teams(a, tied, seasons) - of_teams(b, tied, seasons) for a, b in both
                )
            case _:
                rivals = self._counted_rivals(step, tied[0], seasons)
                lead, games = self._against(tied, rivals, seasons)
        return np.asarray(lead / np.maximum(games, 1))

    @cached_property
    def _in_division(self) -> tuple[Shorts, Shorts]:
        return self._within(self.field.divisions)

    @cached_property
    def _in_conference(self) -> tuple[Shorts, Shorts]:
        return self._within(self.field.conferences)

    @cached_property
    def _overall(self) -> tuple[Shorts, Shorts]:
        return self._within([range(len(self.field))])

    def _within(self, ranges: list[range]) -> tuple[Shorts, Shorts]:
        """As `_against`, by team and every season, which costs less than to pick some out."""
        beat, pair, swing = self.table.beat, self.table.pair, self.table.swing
        won, lost = np.zeros((2, len(beat), beat.shape[2]), np.int16)
        gains = np.zeros((len(beat), swing.shape[1]), np.int16)
        for teams in ranges:
            own = slice(teams.start, teams.stop)
            won[own], lost[own] = beat[own, own].sum(axis=1), beat[own, own].sum(axis=0)
            _add_swings(pair, swing, teams.start, teams.stop, gains)
        return won - lost + 2 * gains, won + lost

    def _against(self, teams: Shorts, rivals: Shorts, seasons: Ints) -> tuple[Shorts, Shorts]:
        """In halves: wins less losses, and games. A negative rival is none."""
        table, (lead, games) = self.table, np.empty((2, *teams.shape), np.int16)
        _look_up(table.beat, table.pair, table.swing, teams, rivals, seasons, lead, games)
        return lead, games

    def _counted_rivals(self, step: str, leader: Shorts, seasons: Ints) -> Shorts:
        """Each team, or -1 for it. A contender has a playoff place by record, ties included."""
        field, everyone = self.field, np.arange(len(self.field), dtype=np.int16)[:, None]
        if step == "winning_teams":
            return np.where(self._overall[0].take(seasons, axis=1, mode="clip") >= 0, everyone, -1)
        share = self.table.share.take(seasons, axis=1, mode="clip")
        conferences = (share[teams] for teams in field.conferences)
        is_in = [own >= np.sort(own, axis=0)[-field.rules.contenders :][0] for own in conferences]
        is_own = field.conference[:, None] == field.conference.take(leader)
        return np.where(np.vstack(is_in) & (is_own == (step == "own_contenders")), everyone, -1)

    def _points(self, tied: Shorts, seasons: Ints, *, is_overall: bool) -> Floats:
        table = self.table
        if is_overall:
            lead = of_teams(self._overall[0], tied, seasons)
            points = of_teams(table.points.sum(axis=1), tied, seasons)
            variance = table.points_variance.sum(axis=1)[tied]
        else:
            lead, _ = self._against(tied, tied, seasons)
            points = table.points[tied[:, None], tied, seasons % table.points.shape[2]].sum(axis=1)
            variance = table.points_variance[tied[:, None], tied].sum(axis=1)
        luck = (of_teams(table.lots, tied, seasons) - _LOT_MEAN) / _LOT_SPREAD
        return np.asarray(points + table.win_margin * lead / WIN + luck * np.sqrt(variance))


def of_teams(values: NDArray[_Value], teams: Shorts, seasons: Ints) -> NDArray[_Value]:
    """`values` go by team and season, and may have one season that stands for all."""
    count = values.shape[1]
    return values.take(teams * np.int64(count) + seasons if count > 1 else teams)


@compiled()
def _add_swings(pair: Ints, swing: Swings, start: int, stop: int, gains: Shorts) -> None:
    for team in range(start, stop):
        for rival in range(team + 1, stop):
            own = swing[pair[team, rival]]
            for season in range(len(own) if pair[team, rival] else 0):
                gains[team, season] += own[season]
                gains[rival, season] -= own[season]


@compiled()
def _look_up(
    beat: Shorts,
    pair: Ints,
    swing: Swings,
    teams: Shorts,
    rivals: Shorts,
    seasons: Ints,
    lead: Shorts,
    games: Shorts,
) -> None:
    for tie in range(len(seasons)):
        real = np.uint64(min(seasons[tie], beat.shape[2] - 1))
        run = np.uint64(min(seasons[tie], swing.shape[1] - 1))
        for row in range(len(teams)):
            team, gain, won, lost = np.uint16(teams[row, tie]), 0, 0, 0
            for rival_row in range(len(rivals)):
                rival = np.uint16(rivals[rival_row, tie])
                if rival < len(beat) and rival != team:
                    gain += swing[np.uint64(pair[team, rival]), run] * (1 if team < rival else -1)
                    won += beat[team, rival, real]
                    lost += beat[rival, team, real]
            lead[row, tie], games[row, tie] = won - lost + 2 * gain, won + lost
