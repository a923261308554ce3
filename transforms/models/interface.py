"""What a model is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.players.absences import Absence
from courtrank.transforms.players.box_scores import BoxScores
from courtrank.transforms.season import Season

if TYPE_CHECKING:  # it loads the compiled code
    from courtrank.transforms.players.rosters import Rosters


@dataclass(frozen=True)
class Inputs:
    season: Season
    earlier: tuple[Season, ...] = ()  # consecutive seasons up to the one before, oldest first
    roster_moves: Mapping[str, float] = field(default_factory=dict)  # net value gained, by code
    # By year, for this season and the two before. One with no box scores is left out.
    box_scores: Mapping[int, BoxScores] = field(default_factory=dict)
    absences: Sequence[Absence] = ()  # those that bear on this season, earliest first
    # By day and team: the share of its games that moves seen in the box scores are worth so far.
    seen_moves: Floats | None = None  # None where there are `roster_moves`

    @classmethod
    def of(
        cls, seasons: Mapping[int, Season], year: int, moves: Mapping[str, float] | None = None
    ) -> "Inputs":
        """A season with its unbroken run of earlier ones; one with no results is a break."""
        first = year
        while first - 1 in seasons and seasons[first - 1].members_have_met:
            first -= 1
        return cls(seasons[year], tuple(seasons[y] for y in range(first, year)), moves or {})

    @property
    def among_members(self) -> "Inputs":
        earlier = tuple(season.among_members for season in self.earlier)
        return replace(self, season=self.season.among_members, earlier=earlier)

    def box_scores_of(self, back: int) -> list[BoxScores]:
        """For up to that many earlier seasons, then this one, with or without lines."""
        seasons = *self.earlier[-back:], self.season
        return [self.box_scores.get(each.year) or BoxScores.empty(each) for each in seasons]


@dataclass(frozen=True)
class Prior:
    """By team, on the eve of the season."""

    ability: Floats  # in wins
    mean: Floats  # in rating units
    std_dev: Floats
    moves_seen: Floats  # the wins that `Inputs.seen_moves` has added by the latest day, or NaN


class Scoring(NamedTuple):
    """A game's total points are the level, plus each team's part, plus any playoff term.

    All are NaN until a game has had a score.
    """

    level: Floats  # by day
    team: Floats  # by day and team, centred on zero
    playoffs: Floats  # by day

    def total(self, rows: Ints, home: Ints, away: Ints, is_playoff: Bools) -> Floats:
        teams = self.team[rows, home] + self.team[rows, away]
        return self.level[rows] + teams + self.playoffs[rows] * is_playoff


class Outsiders(NamedTuple):
    """By day: the rating and error of an outsider that has yet to play."""

    rating: Floats
    std_error: Floats | None


class Playoffs(NamedTuple):
    """The terms of a playoff game that is not listed. A listed one has them in its shift."""

    stretch: float  # a factor on the gap in ratings
    home: Floats  # by day: what it adds to the home advantage


# (season, rows, games): what rest and the like add for each listed game's home side, in rating
# units, going by that season's schedule and results and by the fit on each game's row.
Shift = Callable[[Season, Ints, Ints], Floats]
# (rows, days, teams), which broadcast: how far a team will be above its rating on a later day.
Lift = Callable[[Ints, Ints, Ints], Floats]


@dataclass(frozen=True)
class Fit:
    """A model on each of `season.days`. Arrays run by day, then by team of `season.teams`."""

    rating: Floats  # members average zero; NaN where a team is not rated
    home_advantage: Floats  # in rating units
    is_regularized: Bools
    points_per_unit: Floats  # the margin that one rating unit is worth
    logit_per_unit: Floats  # the log-odds that one rating unit is worth, before `caution`
    std_error: Floats | None = None
    # The ratings' joint uncertainty on the day with this index; zero for a team with no row.
    covariance: Callable[[int], Floats] | None = None
    drift_variance: float = 0.0  # what each day ahead adds to a rating's variance
    caution: float = 0.0  # forecasts move toward 50% by this weight on the ratings' variance
    margin_per_unit: Floats | None = None  # where forecasts credit less than `points_per_unit`
    noise: Floats | None = None  # the standard deviation of a margin, were the ratings exact
    draw_rate: Floats | None = None  # the chance of a draw between equals
    scoring: Scoring | None = None
    shift: Shift | None = None
    playoffs: Playoffs | None = None
    lift: Lift | None = None
    prior: Prior | None = None
    outsiders: Outsiders | None = None
    rosters: "Rosters | None" = None
    lineup: Floats | None = None  # what changes in who plays have added to a rating since the eve

    @property
    def forecast_points(self) -> Floats:
        """By day: the margin that a forecast gives for one unit of edge."""
        return self.points_per_unit if self.margin_per_unit is None else self.margin_per_unit


@dataclass(frozen=True)
class Model:
    name: str
    unit: str
    revision: int  # raise it when the same inputs would give other numbers
    parameters: type[msgspec.Struct]
    fit: Callable[[Inputs, Any], Fit]
    # For a model with a prior: a hash of exactly what it takes from outside the season's results.
    memory: Callable[[Inputs, Any], bytes] | None = None
    # False for a season that lacks what the model needs. It then has no snapshots there.
    applies: Callable[[Inputs], bool] = lambda _: True
    # By day: a hash of what the model takes from box scores and absences. Empty if it takes none.
    players_digests: Callable[[Inputs], Sequence[bytes]] = lambda _: ()
    builds_on: str | None = None  # a model whose settings are the parameter of that name

    def table(self, league: League) -> dict[str, Any]:
        base = {self.builds_on: league.models[self.builds_on]} if self.builds_on else {}
        return league.models.get(self.name, {}) | base

    def settings(self, league: League) -> Any:
        try:
            return msgspec.convert(self.table(league), self.parameters)
        except msgspec.ValidationError as error:
            raise InputError(f"[models.{self.name}] in the config is wrong: {error}") from None
