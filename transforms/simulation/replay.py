"""Carry the real results through a postseason's graph, and find what can still come of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import countOf
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Ints, day_number
from courtrank.transforms.season import PLAY_IN, PLAYOFF, REGULAR
from courtrank.transforms.simulation.field import WIN, Field, LeagueTable
from courtrank.transforms.simulation.graph import Match, Reseeding

SeriesKey = tuple[int, frozenset[int]]  # a stage and two teams
Teams = frozenset[int]


class Game(NamedTuple):
    day: int
    winner: int | None  # None for a coming game that is not assumed
    host: int | None  # None on a neutral floor, and for a coming game


@dataclass(frozen=True)
class Series:
    winners: dict[int, int]  # by game, from 0
    games: list[Game] = field(default_factory=list)
    walkover: int | None = None  # the team that went on with no game

    @property
    def host(self) -> int | None:
        """Of the first game, where that was played on a home floor."""
        return self.games[0].host if self.games else None

    def wins(self, team: int) -> int:
        return countOf(self.winners.values(), team)

    def winner(self, match: Match, first: int, second: int) -> int | None:
        if self.walkover is not None:
            return self.walkover
        if self.wins(second) >= match.wins_needed:
            return second
        return first if self.wins(first) + match.head_start >= match.wins_needed else None

    def is_over(self, match: Match, first: int, second: int) -> bool:
        if match.is_series:
            return self.winner(match, first, second) is not None
        return len(self.winners) == len(match.pattern)


def gather_games(field: Field, day: int, assume: Mapping[int, bool]) -> dict[SeriesKey, list[Game]]:
    """Results through a day, and assumed ones after it, in the order that the pairs first met."""
    season, found = field.season, dict[SeriesKey, list[Game]]()
    is_real = season.is_played & (season.outcome != 0.5) & (season.day <= day)
    # An earlier game with no winner was put off, replayed or never needed.
    is_listed = (is_real | season.is_coming(day)) if assume else is_real
    games = np.flatnonzero(is_listed & (field.series_stage != REGULAR))
    days = np.where(is_real, season.day, np.maximum(season.day, day + 1))
    columns = (c[games].tolist() for c in (field.series_stage, days, *field.sides))
    for game, stage, when, home, away in zip(games.tolist(), *columns, strict=True):
        home_wins = season.outcome[game] == 1 if is_real[game] else assume.get(game)
        winner = None if home_wins is None else home if home_wins else away
        host = home if is_real[game] and not season.is_neutral[game] else None
        found.setdefault((stage, frozenset((home, away))), []).append(Game(when, winner, host))
    return found


def stage_of(match: Match) -> int:
    return PLAYOFF if match.round else PLAY_IN


def is_held(match: Match, lead: Ints) -> Bools:
    """Whether it is played, given the first side's lead in halves of a win less losses."""
    limit = np.inf if match.within_games is None else match.within_games
    return np.less_equal(lead, 2 * WIN * limit)


class Replay:
    """What is possible, whatever the chances. A doubt always counts as a possibility.

    `holders` has the teams that may take each place. `table` is the final one, and None while the
    regular season lasts.
    """

    def __init__(
        self,
        field: Field,
        day: int,
        holders: Sequence[Teams],
        games: Mapping[SeriesKey, list[Game]],
        table: LeagueTable | None,
    ) -> None:
        self._graph, self._day, self._table = field.graph, day, table
        self._has_walkovers = field.has_walkovers
        self._games, self._unused = games, dict(games)
        self.may_hold = dict(enumerate(holders))  # by slot
        self.seed: dict[int, int] = dict(enumerate(field.seed.tolist()))  # by slot, where known
        self.series: dict[Match, Series] = {}  # where both teams are known and it has results
        self._untried = dict(self.may_hold)  # by slot: who may be there without a play-in game
        self._in_play_in = set[int]()
        self._last_day = {-1: -np.inf}  # by team that is out; an outsider always is
        for step in self._graph.steps:
            if isinstance(step, Reseeding):
                self._reseed(step)
            else:
                self._play(step)

    def teams(self, slots: Iterable[int]) -> list[int] | None:
        """The team in each of some slots, if all are known."""
        holders = [self.may_hold[slot] for slot in slots]
        return [min(teams) for teams in holders] if all(len(t) == 1 for t in holders) else None

    def coming_match(self, teams: Iterable[int]) -> tuple[Match, list[int]] | None:
        """The first that these teams are known to be in and that is not over, with its two."""
        for match in self._graph.matches:
            pair = self.teams(match.sides)
            if not pair or not set(teams) <= set(pair) or self.is_closed(match):
                continue
            is_over = self.series.get(match, Series({})).is_over(match, *pair)
            if not is_over and not (match.results and self.teams(match.results)):
                return match, pair
        return None

    def is_closed(self, match: Match) -> bool:
        """Whether the time for its games has passed."""
        return match.last_day is not None and day_number(match.last_day) <= self._day

    @cached_property
    def strays(self) -> list[SeriesKey]:
        """Pairs with a result that belongs to no match. Teams that are out may play freely."""

        def is_stray(key: SeriesKey, game: Game) -> bool:
            is_needless = game.day > self._day and self._unused[key] != self._games[key]
            is_after = all(game.day > self._last_day.get(team, np.inf) for team in key[1])
            return game.winner is not None and not is_needless and not is_after

        return [key for key, games in self._unused.items() if any(is_stray(key, g) for g in games)]

    @cached_property
    def can_reach(self) -> Bools:
        """By round, with the title last, and team."""
        return np.array([self._any(self.may_hold, slots) for slots in self._graph.entrants])

    @cached_property
    def can_miss(self) -> Bools:
        return np.array([self._any(self.may_hold, slots) for slots in self._graph.eliminated])

    @property
    def can_play_in(self) -> Bools:
        return np.isin(np.arange(self._graph.places), list(self._in_play_in))

    @property
    def can_avoid_play_in(self) -> Bools:
        return self._any(self._untried, self._graph.entrants[0])

    @property
    def can_skip_play_in(self) -> Bools:
        return self.can_avoid_play_in | self._any(self._untried, self._graph.eliminated[0])

    def _any(self, holders: Mapping[int, Teams], slots: Iterable[int]) -> Bools:
        """By team: whether it may be in one of these slots."""
        found = np.zeros(self._graph.places, np.bool_)
        found[list(Teams().union(*(holders.get(slot, ()) for slot in slots)))] = True
        return found

    def _play(self, match: Match) -> None:
        teams = self.teams(match.sides)
        series = self._take_games(match, *teams) if teams else None
        if not match.is_series:
            return
        if teams and not series and self._has_walkovers:
            series = self._walkover(match, teams)
        may_be_held, may_be_skipped = True, match.within_games is not None and not series
        if teams and may_be_skipped and self._table:
            beat = self._table.beat[:, :, 0]
            first, second = (beat.sum(axis=1) - beat.sum(axis=0))[teams]
            may_be_held = bool(is_held(match, first - second))
            may_be_skipped = not may_be_held
        winner = None
        if teams and not may_be_held:
            winner = teams[0]
        elif teams and series:
            winner = series.winner(match, *teams)
        either = self.may_hold[match.sides[0]] | self.may_hold[match.sides[1]]
        self.may_hold[match.winner] = either if winner is None else Teams([winner])
        self.may_hold[match.results[1]] = either - {winner}
        if not match.round:
            self._in_play_in |= either if may_be_held else set()
            for before, after in zip(match.sides, match.results, strict=True):
                self.seed[after] = self.seed[before]
                self._untried[after] = self._untried[before] if may_be_skipped else Teams()
        elif teams and winner is not None:
            sides = match.sides if winner == teams[0] else match.sides[::-1]
            self.seed |= {a: self.seed[b] for b, a in zip(sides, match.results, strict=True)}
        if series and winner is not None and match.results[1] not in self._graph.used_slots:
            self._last_day[min(either - {winner})] = series.games[-1].day if series.games else 0

    def _take_games(self, match: Match, first: int, second: int) -> Series | None:
        """The pair's next games, up to the one that ends this match."""
        key, series = (stage_of(match), Teams((first, second))), Series({})
        games = self._unused.get(key, [])
        for number, game in enumerate(games[: len(match.pattern)]):
            is_late = match.last_day and game.day > day_number(match.last_day)
            if is_late or series.is_over(match, first, second):
                break
            series.games.append(game)
            if game.winner is not None:
                series.winners[number] = game.winner
        if not series.winners:
            return None
        self._unused[key], self.series[match] = games[len(series.games) :], series
        return series

    @cached_property
    def _challengers(self) -> dict[SeriesKey, set[int]]:
        """By pair that has really met: those of the two whose opponent had won a game before."""
        winners, found = set[int | None](), {}
        for key, (game, *_) in self._games.items():
            if game.day <= self._day:
                found[key] = {team for team in key[1] if key[1] - {team} <= winners}
                winners.add(game.winner)
        return found

    def _walkover(self, match: Match, teams: list[int]) -> Series | None:
        """If just one of the two has since met a team that had played its way there.

        Games that earlier matches have taken are how the two came here, and show nothing.
        """
        later = [
            met for key, met in self._challengers.items() if self._unused[key] == self._games[key]
        ]
        gone_on = [team for team in teams if any(team in met for met in later)]
        if len(gone_on) == 1:
            self.series[match] = Series({}, walkover=gone_on[0])
        return self.series.get(match)

    def _reseed(self, step: Reseeding) -> None:
        teams = self.teams(step.sides)
        merits = self._merits(step, teams) if teams else None
        if not teams or merits is None:
            anyone = Teams().union(*(self.may_hold[slot] for slot in step.sides))
            self.may_hold |= dict.fromkeys(step.results, anyone)
            return
        seeds = [self.seed[slot] for slot in step.sides]
        order = sorted(range(len(teams)), key=lambda side: (-merits[side], seeds[side]))
        for rank, (slot, side) in enumerate(zip(step.results, order, strict=True)):
            self.may_hold[slot] = Teams([teams[side]])
            self.seed[slot] = sorted(seeds)[rank] if step.by == "wins" else seeds[side]

    def _merits(self, step: Reseeding, teams: list[int]) -> list[float] | None:
        """What a reseeding sorts these teams on before their seeds; None until that is known."""
        if step.by == "seed":
            return [0] * len(teams)
        if step.by == "record":
            return self._table.share[teams, 0].tolist() if self._table else None
        matches = [m for m in self._graph.matches if not m.is_series and m.sides[0] in step.sides]
        played = [self.series.get(match, Series({})) for match in matches]
        for match, series in zip(matches, played, strict=True):
            if len(series.winners) < len(match.pattern) and not self.is_closed(match):
                return None
        return [sum(series.wins(team) for series in played) for team in teams]
