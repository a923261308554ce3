"""What a simulated game takes from the forecast.

A run draws each team's strength. Whatever else the forecast knows of a game, such as the home
floor or a short rest, is its boost: a factor on the odds of one side.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.models.forecast import Pairings, edges
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.graph import Match
from courtrank.transforms.simulation.random_numbers import Singles
from courtrank.transforms.simulation.replay import Series, stage_of
from courtrank.transforms.simulation.schedule import Fixtures

# Log-odds are cut off here, where single precision still holds a product of three powers.
LARGEST_LOG_ODDS = 25
# Where the schedule does not say, a round and a game of a series take this long.
ROUND_DAYS, GAME_DAYS = 14, 2


class SeriesGames(NamedTuple):
    """The games of one match, in many runs. Arrays by run may have one entry for them all."""

    match: Match
    first: Ints
    second: Ints
    has_court: Bools  # for the first side
    has_floor: Bools | None  # False where the floor is neutral, whatever the pattern says
    so_far: Series | None  # where the two teams are known, and the regular season is over


class Chances:
    def __init__(self, field: Field, fit: Fit, day: int) -> None:
        season = field.season
        self._field, self._fit, self._day = field, fit, day
        self._known = season.through(day) if fit.shift else season
        self.row = int(season.row_on(day))
        self.slope = float(np.nan_to_num(fit.logit_per_unit[self.row]))
        self.mean: Floats = self.slope * np.nan_to_num(fit.rating[self.row, field.members])
        draw_rate = 0.0 if fit.draw_rate is None else np.nan_to_num(fit.draw_rate[self.row])
        self.draw_rate = float(draw_rate)  # between equal teams, in the regular season
        self.playoff_mean = self.mean * (fit.playoffs.stretch if fit.playoffs else 1)
        playoff_home = fit.playoffs.home[self.row] if fit.playoffs else 0
        host = self.slope * (np.nan_to_num(fit.home_advantage[self.row]) + playoff_home)
        self._court = _boost(np.array([-host, host]))  # without home court, and with it
        playoff_days = season.day[season.stage == PLAYOFF]
        regular_end = season.day[season.stage == REGULAR].max(initial=day)
        is_listed = playoff_days.size and day == regular_end
        self._opening = int(playoff_days[0] if is_listed else regular_end + GAME_DAYS)
        self._next_boost = cache(self._listed_boost)

    def regular_boosts(self, fixtures: Fixtures) -> Singles:
        """By fixture, for the home side."""
        members, same = self._field.members, np.ones(len(fixtures.game), np.int64)
        sides = members[fixtures.home], members[fixtures.away]
        pairings = Pairings(
            self.row * same,
            fixtures.game,
            *sides,
            fixtures.day,
            REGULAR * same,
            fixtures.is_neutral,
        )
        log_odds = self.slope * edges(self._known, self._fit, pairings)
        return _boost(log_odds - self.mean[fixtures.home] + self.mean[fixtures.away])

    def series_boosts(self, games: SeriesGames) -> list[Singles]:
        """By game, then run, for the first side. Games with the same boost share one array."""
        at_home = self._court.take(games.has_court.view(np.uint8))
        if games.has_floor is not None:
            at_home = np.where(games.has_floor, at_home, np.float32(1))
        by_venue = {"H": at_home, "A": np.reciprocal(at_home), "N": np.ones(1, np.float32)}
        boosts: list[Singles] = [by_venue[venue] for venue in games.match.pattern]
        played = sum(game.day <= self._day for game in games.so_far.games) if games.so_far else 0
        if self._fit.lift:
            start = max(self._opening + ROUND_DAYS * max(games.match.round - 1, 0), self._day + 1)
            days = start + GAME_DAYS * (np.arange(len(boosts))[:, None] - played).clip(0)
            lift = self.slope * self._fit.lift(np.array(self.row), days, self._field.members)
            powers = _boost(np.broadcast_to(lift, (len(boosts), len(self.mean))))
            boosts = [
                boost * power.take(games.first) / power.take(games.second)
                for boost, power in zip(boosts, powers, strict=True)
            ]
        if games.so_far and played < len(boosts):
            pair = int(games.first[0]), int(games.second[0])
            listed = self._next_boost(stage_of(games.match), *pair)
            boosts[played] = boosts[played] if listed is None else listed
        return boosts

    def _listed_boost(self, stage: int, first: int, second: int) -> Singles | None:
        """Of a pair's next game, if that is listed.

        Later ones go by the pattern, since a past season lists only those that were needed.
        """
        season, (home, away), day = self._field.season, self._field.sides, self._day
        is_theirs = ((home == first) & (away == second)) | ((home == second) & (away == first))
        is_theirs &= self._field.series_stage == stage
        game = np.flatnonzero(is_theirs & season.is_coming(day))[:1]
        if not game.size:
            return None
        edge = self._series_edges[game]
        log_odds = self.slope * np.where(home[game] == first, edge, -edge)
        return _boost(log_odds - self.playoff_mean[first] + self.playoff_mean[second])

    @cached_property
    def _series_edges(self) -> Floats:
        """By game of the season, for those to come in any series: all cost little more than one."""
        season = self._field.season
        games = np.flatnonzero((self._field.series_stage != REGULAR) & season.is_coming(self._day))
        found = np.full(len(season.day), np.nan)
        found[games] = edges(self._known, self._fit, Pairings.listed(season, self.row, games))
        return found


def _boost(log_odds: Floats) -> Singles:
    return np.exp(np.clip(log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)).astype(np.float32)
