"""Play the play-in and every series game by game, in many runs at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.simulation.chances import NO_COURT, Chances
from courtrank.transforms.simulation.field import LeagueTable, Shorts, Singles
from courtrank.transforms.simulation.games import play_series
from courtrank.transforms.simulation.graph import Match, Reseeding, Step
from courtrank.transforms.simulation.random_numbers import Draws
from courtrank.transforms.simulation.replay import Series, is_held
from courtrank.transforms.simulation.starting_point import StartingPoint
from courtrank.transforms.simulation.tie_steps import TieSteps, of_teams
from courtrank.transforms.simulation.tiebreaks import wins_tie

_Number = TypeVar("_Number", bound=np.number)
ALWAYS, _UNPLAYED = np.ones(1, np.bool_), Series({})


class Finish(NamedTuple):
    """The end of the regular season. The last axis is the run, or 1 long where all are alike."""

    order: Shorts  # by place: the team
    wins: Shorts  # by team, in halves
    total: Shorts  # by team: wins and losses, in halves
    steps: TieSteps

    @property
    def table(self) -> LeagueTable:
        return self.steps.table


class PlayedMatch(NamedTuple):
    """One match: `first` and `second` are the teams in its two slots.

    Arrays go by run, and have one entry where all runs are alike.
    """

    match: Match
    series: Series  # the results that were given
    is_set: bool  # these two teams are known to meet
    is_held: Bools
    first: Shorts
    second: Shorts
    first_seed: Shorts
    second_seed: Shorts
    first_won: Bools  # by game and run, as if all were played, unless the match was over
    first_advances: Bools


class Postseason:
    """`power` is e to the log-odds strength, by team and run. `draws` go by game and run.

    With `set_chances`, each match's favourite advances in every run. They are the first sides'
    chances in the matches that are set, known from more runs than these.
    """

    def __init__(
        self,
        start: StartingPoint,
        finish: Finish,
        power: Singles,
        chances: Chances,
        draws: Draws,
        set_chances: Mapping[Match, float] | None = None,
    ) -> None:
        self.start, self.finish, self.power, self.chances = start, finish, power, chances
        self.runs, self._draws, self._set_chances = np.arange(power.shape[1]), draws, set_chances
        # By slot of the graph, and then by run.
        self.team: dict[int, Shorts] = dict(enumerate(finish.order))
        self.seed: dict[int, Shorts] = dict(enumerate(start.field.seed[:, None].astype(np.int16)))
        self.played: dict[Match, PlayedMatch] = {}
        for step in start.field.graph.steps:
            self._take(step)

    def with_result(self, match: Match, game: int, winner: int, last_round: int) -> "Postseason":
        """The same runs through a round, had that team won that game of a match."""
        other, played, graph = copy(self), self.played[match], self.start.field.graph
        other.team, other.seed, other.played = dict(self.team), dict(self.seed), dict(self.played)
        won = played.first_won.copy()
        won[game] = played.first == winner
        other._record(played._replace(first_won=won, first_advances=_has_won(match, won)))
        changed = graph.leads_to[match.sides[0]] - {match.sides[0]}
        for step in graph.steps:
            ends_round_robin = isinstance(step, Reseeding) and match.sides[0] in step.sides
            if step.round <= last_round and (ends_round_robin or changed.intersection(step.sides)):
                other._take(step)
        return other

    def runs_with(self, team: int, slots: Iterable[int]) -> int:
        """How many have a team in one of these slots."""
        rows = (self.team[slot] for slot in slots)
        return sum(
            int(np.count_nonzero(row == team)) * (len(self.runs) // len(row)) for row in rows
        )

    def _take(self, step: Step) -> None:
        if isinstance(step, Reseeding):
            self._reseed(step)
        else:
            self._record(self._play(step, self._draws[self.start.field.graph.games[step]]))

    def _record(self, played: PlayedMatch) -> None:
        match, stays = played.match, played.first_advances
        self.played[match] = played
        if self._set_chances is not None:
            stays = np.array([self._set_chances.get(match, share_true(stays)) >= 0.5])
        if match.is_series:
            self._advance(match, stays)

    def _round_robin_wins(self, slots: Iterable[int]) -> list[Floats]:
        wins = defaultdict[int, Floats](lambda: np.zeros(1))
        for match in (match for match in self.played if not match.is_series):
            won = self.played[match].first_won
            for slot, total in zip(match.sides, (won.sum(axis=0), (~won).sum(axis=0)), strict=True):
                wins[slot] = wins[slot] + (total if self._set_chances is None else total.mean())
        return [wins[slot] for slot in slots]

    def _advance(self, match: Match, stays: Bools) -> None:
        """`stays` is whether the first side won."""
        (a, b), team, seed = match.sides, self.team, self.seed
        for slot, (one, other) in zip(match.results, ((a, b), (b, a)), strict=True):
            if slot in self.start.field.graph.used_slots:
                team[slot] = either(stays, team[one], team[other])
                seed[slot] = either(stays, seed[one], seed[other]) if match.round else seed[one]

    def _reseed(self, step: Reseeding) -> None:
        teams, seeds = ([by_slot[s] for s in step.sides] for by_slot in (self.team, self.seed))
        merits = (
            [self._of(self.finish.table.share, t) for t in teams]
            if step.by == "record"
            else self._round_robin_wins(step.sides)
        )
        rows = np.array(np.broadcast_arrays(*teams, *seeds, *merits))
        team, seed, merit = np.split(rows, 3)
        order = np.lexsort((seed, -merit), axis=0)
        seed = np.sort(seed, axis=0) if step.by == "wins" else np.take_along_axis(seed, order, 0)
        self.team |= zip(
            step.results, np.take_along_axis(team, order, 0).astype(np.int16), strict=True
        )
        self.seed |= zip(step.results, seed.astype(np.int16), strict=True)

    def _play(self, match: Match, draws: Draws) -> PlayedMatch:
        possible, held, (a, b) = self.start.possible, ALWAYS, match.sides
        first, second, seeds = self.team[a], self.team[b], (self.seed[a], self.seed[b])
        given, pair = possible.series.get(match, _UNPLAYED), possible.teams(match.sides)
        if match.within_games is not None and not given.winners:
            held = is_held(match, self._net(first) - self._net(second))
        is_over = (pair and given.is_over(match, *pair)) or possible.is_closed(match)
        if is_over and len(given.winners) == len(given.games):
            won = np.equal.outer(list(given.winners.values()), first)
        else:
            court = self._has_home_court(match, given).view(np.uint8)
            if match.host_seeds:
                court = np.where(np.minimum(*seeds) <= match.host_seeds, court, np.uint8(NO_COURT))
            due = (given, pair[0], pair[1]) if pair and not self.start.fixtures.game.size else None
            court = court if len(court) > 1 else np.full(len(self.runs), court[0])
            won, room = np.empty(draws.shape, np.bool_), np.empty((2, len(self.runs)), np.float32)
            play_series(
                first,
                second,
                court,
                self.power,
                *self.chances.series_boosts(match, due),
                draws,
                room,
                won,
            )
            for game, game_winner in given.winners.items():
                won[game] = first == game_winner
        advances = _has_won(match, won) if held is ALWAYS else _has_won(match, won) | ~held
        if given.walkover is not None:
            advances = first == given.walkover
        return PlayedMatch(match, given, bool(pair), held, first, second, *seeds, won, advances)

    def _has_home_court(self, match: Match, given: Series) -> Bools:
        """For the first side. The real host comes first, and level seeds go by record."""
        first, second = (self.team[slot] for slot in match.sides)
        if not match.pattern.strip("N"):
            return ALWAYS
        if given.host is not None:
            return np.asarray((first == given.host) == (match.pattern[0] == "H"))
        seed_lead = self.seed[match.sides[1]] - self.seed[match.sides[0]]
        if match.home_court == "seed" and np.count_nonzero(seed_lead) == len(seed_lead):
            return seed_lead > 0
        share = self.finish.table.share
        lead = self._of(share, first) - self._of(share, second)
        if match.home_court == "seed":
            lead = np.where(seed_lead != 0, seed_lead, lead)
        if lead.all():
            return np.asarray(lead > 0)
        lead, first, second, _ = np.broadcast_arrays(lead, first, second, self.runs)
        has_court, runs = np.asarray(lead > 0), np.flatnonzero(lead == 0)
        has_court[runs] = self._wins_tie(np.array([first[runs], second[runs]]), runs)
        return has_court

    def _wins_tie(self, pairs: Shorts, runs: Ints) -> Bools:
        """In a conference, the tie steps. Between two: head-to-head, record outside, and a lot."""
        field, steps = self.start.field, self.finish.steps
        wins = runs % 2 == 1  # turns are as fair as a coin
        is_inside = np.equal(*field.conference[pairs])
        if is_inside.any():
            wins[is_inside] = wins_tie(steps, pairs.compress(is_inside, axis=1), runs[is_inside])
        level = np.flatnonzero(~is_inside)
        for step in ("head_to_head", "outside_record"):
            if level.size:
                lead = np.subtract(*steps.score(step, pairs.take(level, axis=1), runs[level]))
                wins[level[lead != 0]] = lead[lead != 0] > 0
                level = level[lead == 0]
        return np.asarray(wins)

    def _net(self, teams: Shorts) -> Ints:
        wins, total = self._of(self.finish.wins, teams), self._of(self.finish.total, teams)
        return 2 * wins.astype(np.int64) - total

    def _of(self, values: NDArray[_Number], teams: Shorts) -> NDArray[_Number]:
        return of_teams(values, teams, self.runs)


def share_true(values: Bools) -> float:
    return int(np.count_nonzero(values)) / len(values)


def _has_won(match: Match, first_won: Bools) -> Bools:
    """By run, for the first side."""
    wins = first_won.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return np.asarray(wins >= match.wins_needed - match.head_start)


def either(is_first: Bools, first: Shorts, second: Shorts) -> Shorts:
    """`np.where`, without the branch that is slow on a random condition."""
    if len(is_first) == 1:
        return first if is_first[0] else second
    return second + is_first * (first - second)
