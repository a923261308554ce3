"""What a simulated game takes from the forecast.

A run draws each team's strength. Whatever else the forecast knows of a game, such as the home
floor or a short rest, is its boost: a factor on the odds of one side.
"""

import math
from functools import cache, cached_property

import numpy as np

from courtrank.transforms.arrays import Floats
from courtrank.transforms.models.forecast import Pairings, edges
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation.field import Field, Singles
from courtrank.transforms.simulation.graph import Match
from courtrank.transforms.simulation.replay import Series, stage_of
from courtrank.transforms.simulation.schedule import Fixtures

# Log-odds are cut off here, where single precision still holds a product of three powers.
LARGEST_LOG_ODDS = 25
LARGEST_POWER = math.exp(LARGEST_LOG_ODDS)
# Where the schedule does not say, a round and a game of a series take this long.
ROUND_DAYS, GAME_DAYS = 14, 2
# The court of a series, for its first side. It is 0 without home court and 1 with it.
NO_COURT = 2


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
        self._by_venue = as_power(host * np.outer([1, -1, 0], [-1, 1, 0]))  # H, A or N, and court
        playoff_days = season.day[season.stage == PLAYOFF]
        regular_end = season.day[season.stage == REGULAR].max(initial=day)
        is_listed = playoff_days.size and day == regular_end
        self._opening = int(playoff_days[0] if is_listed else regular_end + GAME_DAYS)
        self._next_boost = cache(self._listed_boost)
        self._lifts = cache(self._series_lifts)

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
        return as_power(log_odds - self.mean[fixtures.home] + self.mean[fixtures.away])

    def series_boosts(
        self, match: Match, due: tuple[Series, int, int] | None
    ) -> tuple[Singles, Singles]:
        """For the first side: boosts by game and court, and lifts by game and team, if any.

        `due` is the series so far and its two teams, once the regular season is over.
        """
        boosts = self._by_venue.take(["HAN".index(venue) for venue in match.pattern], axis=0)
        lifts = np.ones((0, len(self.mean)), np.float32)
        played = sum(game.day <= self._day for game in due[0].games) if due else 0
        if self._fit.lift:
            start = max(self._opening + ROUND_DAYS * max(match.round - 1, 0), self._day + 1)
            lifts = self._lifts(start, len(boosts), played).copy()
        if due and played < len(boosts):
            listed = self._next_boost(stage_of(match), *due[1:])
            if listed is not None:
                boosts[played], lifts[played : played + 1] = listed, 1
        return boosts, lifts

    def _series_lifts(self, start: int, games: int, played: int) -> Singles:
        assert self._fit.lift
        days = start + GAME_DAYS * (np.arange(games)[:, None] - played).clip(0)
        lift = self.slope * self._fit.lift(np.array(self.row), days, self._field.members)
        return as_power(np.broadcast_to(lift, (games, len(self.mean))))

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
        return as_power(log_odds - self.playoff_mean[first] + self.playoff_mean[second])

    @cached_property
    def _series_edges(self) -> Floats:
        """By game of the season, for those to come in any series: all cost little more than one."""
        season = self._field.season
        games = np.flatnonzero((self._field.series_stage != REGULAR) & season.is_coming(self._day))
        found = np.full(len(season.day), np.nan)
        found[games] = edges(self._known, self._fit, Pairings.listed(season, self.row, games))
        return found


def as_power(log_odds: Floats | Singles) -> Singles:
    return np.asarray(np.exp(log_odds.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)), np.float32)
