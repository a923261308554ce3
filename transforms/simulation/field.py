"""The teams that are seeded together, and their results against each other."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby, pairwise
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints, day_number
from courtrank.transforms.league import League
from courtrank.transforms.season import PLAY_IN, PLAYOFF, REGULAR, Season, digest
from courtrank.transforms.simulation.graph import Graph
from courtrank.transforms.simulation.layout import Group, lay_out
from courtrank.transforms.simulation.rules import Rules, formats_of

Shorts = NDArray[np.int16]
Singles = NDArray[np.float32]
Swings = NDArray[np.signedinteger]  # as narrow as the number of games allows
# Results are counted in halves of a win, so that a draw is a whole number too.
WIN = 2
# A table holds every pair of teams, so its memory grows with the square of this.
MOST_SEEDED = 500
# A league with more is not taken to be one table, unless its rules give its season a length.
MANY_TEAMS = 100
# League points are divided by this, so that they too sort as a share below 1.
POINTS_SCALE = 2**20


class LeagueTable(NamedTuple):
    """Regular seasons side by side on the last axis: one real season's days, or simulated runs.

    In simulated runs, `beat` has each game still to play as a draw, and `swing` says how those of
    a pair went instead. A team's points over another are `points` + `win_margin` × its net wins,
    give or take √`points_variance`. Real results need only the first term.
    """

    beat: Shorts  # by team and opponent: halves of a win; one season may serve for all
    pair: Ints  # by team and opponent: their row of `swing`; 0, which is all zero, for none
    swing: Swings  # by pair: what its lower-numbered team gains from the other
    share: Singles  # by team: the winning percentage or points, negative for a team ranked last
    draws: Ints  # by team; a last axis of length one serves every season
    lots: NDArray[np.uint16]  # by team
    points: Floats  # by team and opponent; a last axis of length one serves every season
    points_variance: Floats  # by team and opponent, with no last axis
    win_margin: float


@dataclass(frozen=True)
class Field:
    """Teams numbered so that each conference, and each division in it, is one range.

    A group is the teams that are seeded together: the league, a conference or a division. The same
    ranges number the places in the seeding, so a group's first number is its top seed.
    """

    season: Season
    rules: Rules
    members: Ints  # indices into season.teams

    # Whether a team that appears in a later match has won one of which no game is known.
    has_walkovers: ClassVar[bool] = False

    @classmethod
    def of(cls, season: Season, rules: Rules, is_member: Bools) -> "Field":
        members = sorted(
            np.flatnonzero(is_member).tolist(), key=lambda i: _alignment(season, rules, i)
        )
        return cls(season, rules, np.array(members, np.int64))

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def codes(self) -> list[str]:
        return [self.season.codes[i] for i in self.members]

    @cached_property
    def alignments(self) -> list[tuple[str, str]]:
        """By team: its conference and division, empty where it has none."""
        return [_alignment(self.season, self.rules, i) for i in self.members]

    @cached_property
    def conferences(self) -> list[range]:
        return _ranges([conference for conference, _ in self.alignments])

    @cached_property
    def divisions(self) -> list[range]:
        return [teams for teams in _ranges(self.alignments) if self.alignments[teams[0]][1]]

    @cached_property
    def groups(self) -> list[range]:
        return _ranges(self.alignments) if self.rules.seed_by == "division" else self.conferences

    @cached_property
    def group_names(self) -> list[str]:
        """By team; empty where the league seeds as one."""
        return [names[self.rules.seed_by == "division"] for names in self.alignments]

    @cached_property
    def group(self) -> Ints:
        """By team, or by place."""
        return self._labels(self.groups)

    @cached_property
    def conference(self) -> Ints:
        """By team."""
        return self._labels(self.conferences)

    @cached_property
    def division(self) -> Ints:
        """By team; -1 for none."""
        return self._labels(self.divisions)

    @cached_property
    def lots(self) -> NDArray[np.uint16]:
        """By team, for the real standings."""
        texts = (f"{self.season.year} {code}".encode() for code in self.codes)
        return np.array([int.from_bytes(digest(text)[:2]) for text in texts], np.uint16)

    @cached_property
    def seed(self) -> Ints:
        """By place, from 1."""
        return np.concatenate([np.arange(len(teams)) + 1 for teams in self.groups])

    @cached_property
    def graph(self) -> Graph:
        """Raises UnfitRules if these teams cannot play the rounds."""
        groups = [Group(self.group_names[g.start], self.seed[g].tolist()) for g in self.groups]
        return lay_out(self.rules, groups)

    @cached_property
    def series_stage(self) -> Ints:
        """By game of the season: PLAY_IN or PLAYOFF if it is part of a series, else REGULAR."""
        season, (home, away) = self.season, self.sides
        stage = np.where(np.isin(season.stage, (PLAY_IN, PLAYOFF)), season.stage, REGULAR)
        for tie in self.rules.ties:
            tied = [team for team, code in enumerate(self.codes) if code in tie.order]
            is_theirs = np.isin(home, tied) & np.isin(away, tied)
            stage[is_theirs & (season.day <= day_number(tie.date))] = REGULAR
        return stage

    @cached_property
    def was_put_above(self) -> Bools:
        """By team and rival: a coin or a tiebreak game has ranked the team higher."""
        above = np.zeros((len(self), len(self)), np.bool_)
        for tie in self.rules.settled_ties:
            order = [self.codes.index(code) for code in tie.order if code in self.codes]
            for higher, lower in combinations(order, 2):
                above[higher, lower] = True
        return above

    @cached_property
    def unaligned(self) -> list[str]:
        """Teams that lack the conference or the division that the rules need."""
        needs = self.rules.seed_by == "conference", self.rules.needs_divisions
        return [
            code
            for code, names in zip(self.codes, self.alignments, strict=True)
            if any(is_needed and not name for is_needed, name in zip(needs, names, strict=True))
        ]

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        """By game of the season: the home and away teams' numbers; -1 for an outsider."""
        number = np.full(len(self.season.teams), -1)
        number[self.members] = np.arange(len(self))
        return number[self.season.home], number[self.season.away]

    def share(self, won: NDArray[np.number], total: NDArray[np.number], draws: Ints) -> Singles:
        """By team, then season: what the seeding sorts on. A team with no games is at .500.

        Single precision tells all records apart in seasons of up to a thousand games.
        """
        if worth := self.rules.table_points:
            wins, losses = (won - draws) / WIN, (total - won - draws) / WIN
            points = worth.win * wins + worth.per_draw * draws + worth.loss * losses
            share: Singles = np.divide(points, POINTS_SCALE, dtype=np.float32)
        else:
            share = np.divide(won, np.maximum(total, 1), dtype=np.float32)
            if not total.all():
                share += 0.5 * (total == 0)
        if self.rules.ranked_last:
            share[[code in self.rules.ranked_last for code in self.codes]] -= 2
        return share

    def table(self, days: Ints) -> LeagueTable:
        """The real standings through each of some days, which must be in order."""
        season = self.season
        halves = self._totals(days, WIN * season.outcome, WIN * (1 - season.outcome))
        # A forfeit has no margin for ratings, but its recorded score counts in a tiebreak.
        beat, margin = halves.astype(np.int16), np.nan_to_num(season.home_score - season.away_score)
        won, is_drawn = halves.sum(axis=1), (season.outcome == 0.5) * 1.0
        draws = np.zeros(won.shape, np.int64)
        if is_drawn.any():
            draws[:] = self._totals(days, is_drawn, is_drawn).sum(axis=1)
        return LeagueTable(
            beat=beat,
            pair=np.zeros((len(self), len(self)), np.int64),
            swing=np.zeros((1, 1), np.int8),
            share=self.share(won, won + halves.sum(axis=0), draws),
            draws=draws,
            lots=self.lots[:, None].repeat(len(days), axis=1),
            points=self._totals(days, margin, -margin),
            points_variance=np.zeros((len(self), len(self))),
            win_margin=0.0,
        )

    def wins_over_outsiders(self, day: int) -> Ints:
        """By team: those regular-season wins that the table leaves out."""
        (home, away), outcome = self.sides, self.season.outcome
        games = self._regular_results(day) & (np.minimum(home, away) < 0)
        winners = np.append(home[games & (outcome == 1)], away[games & (outcome == 0)])
        return np.bincount(winners[winners >= 0], minlength=len(self))

    def _regular_results(self, day: int) -> Bools:
        season = self.season
        is_regular = (season.stage == REGULAR) & (self.series_stage == REGULAR)
        return np.asarray(season.is_played & is_regular & (season.day <= day))

    def _totals(self, days: Ints, home_value: Floats, away_value: Floats) -> Floats:
        """By team, opponent and day: a running total over the regular season's results."""
        season = self.season
        games = self._regular_results(days[-1]) & (np.minimum(*self.sides) >= 0)
        home, away = (side[games] for side in self.sides)
        when = np.searchsorted(days, season.day[games])
        daily = np.zeros((len(self), len(self), len(days)))
        np.add.at(daily, (home, away, when), home_value[games])
        np.add.at(daily, (away, home, when), away_value[games])
        return daily.cumsum(axis=2)

    def _labels(self, groups: list[range]) -> Ints:
        labels = np.full(len(self), -1)
        for label, teams in enumerate(groups):
            labels[teams.start : teams.stop] = label
        return labels


def rule_spans(season: Season, league: League) -> list[Ints]:
    """`season.days`, cut wherever the rules change."""
    entries = formats_of(league.formats, season.year)
    changes = [day_number(when) for e in entries for when in (e.from_date, e.before_date)]
    changes += [day_number(tie.date) for entry in entries for tie in entry.ties]
    spans = np.split(season.days, np.searchsorted(season.days, sorted(changes)))
    return [days for days in spans if days.size]


def _alignment(season: Season, rules: Rules, index: int) -> tuple[str, str]:
    team = season.teams[index]
    return (team.conference or "") if rules.seed_by != "league" else "", team.division or ""


def _ranges(keys: list[str] | list[tuple[str, str]]) -> list[range]:
    sizes = [len(list(run)) for _, run in groupby(keys)]
    return [range(start, stop) for start, stop in pairwise(np.cumsum([0, *sizes]).tolist())]
