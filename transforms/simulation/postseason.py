"""Play the play-in and every series game by game, in many runs at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.simulation.chances import Chances, SeriesGames
from courtrank.transforms.simulation.field import LeagueTable, Shorts
from courtrank.transforms.simulation.graph import Match, Reseeding, Step
from courtrank.transforms.simulation.random_numbers import DRAW_RANGE, Draws, Singles
from courtrank.transforms.simulation.replay import Series, is_held
from courtrank.transforms.simulation.starting_point import StartingPoint
from courtrank.transforms.simulation.tiebreaks import wins_tie

_Number = TypeVar("_Number", bound=np.number)


class Finish(NamedTuple):
    """The end of the regular season. The last axis is the run, or 1 long where all are alike."""

    order: Ints  # by place: the team
    is_winner: Bools  # by team: won its division
    wins: Shorts  # by team, in halves
    total: Shorts  # by team: wins and losses, in halves
    table: LeagueTable


class PlayedMatch(NamedTuple):
    """One match: `first` and `second` are the teams in its two slots.

    Arrays go by run, and have one entry where all runs are alike.
    """

    match: Match
    series: Series  # the results that were given
    is_set: bool  # these two teams are known to meet
    is_held: Bools
    first: Ints
    second: Ints
    first_seed: Ints
    second_seed: Ints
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
        self.team: dict[int, Ints] = dict(enumerate(finish.order))
        self.seed: dict[int, Ints] = dict(enumerate(start.field.seed[:, None]))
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
        keeps_seed = stays if match.round else np.ones(1, np.bool_)
        for slot, (one, other) in zip(match.results, ((a, b), (b, a)), strict=True):
            if slot in self.start.field.graph.used_slots:
                team[slot] = _either(stays, team[one], team[other])
                seed[slot] = _either(keeps_seed, seed[one], seed[other])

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
        self.team |= zip(step.results, np.take_along_axis(team, order, 0).astype(int), strict=True)
        self.seed |= zip(step.results, seed.astype(int), strict=True)

    def _play(self, match: Match, draws: Draws) -> PlayedMatch:
        possible, held = self.start.possible, np.ones(1, np.bool_)
        first, second = (self.team[slot] for slot in match.sides)
        seed_a, seed_b = (self.seed[slot] for slot in match.sides)
        given, is_set = possible.series.get(match, Series({})), bool(possible.teams(match.sides))
        if match.within_games is not None and not given.winners:
            held = is_held(match, self._net(first) - self._net(second))
        is_over = given.is_over(match, int(first[0]), int(second[0])) or possible.is_closed(match)
        if is_over and len(given.winners) == len(given.games):
            won = np.equal.outer(list(given.winners.values()), first)
        else:
            has_floor = np.minimum(seed_a, seed_b) <= match.host_seeds if match.host_seeds else None
            has_court = self._has_home_court(match, given)
            is_due = is_set and not self.start.fixtures.game.size
            games = SeriesGames(
                match, first, second, has_court, has_floor, given if is_due else None
            )
            won = self._games(games, draws)
            for game, game_winner in given.winners.items():
                won[game] = first == game_winner
        advances = _has_won(match, won) | ~held
        if given.walkover is not None:
            advances = first == given.walkover
        return PlayedMatch(match, given, is_set, held, first, second, seed_a, seed_b, won, advances)

    def _games(self, games: SeriesGames, draws: Draws) -> Bools:
        """By game and run: whether the first side wins."""
        odds_against = self._of(self.power, games.second) / self._of(self.power, games.first)
        won, limits = np.empty(draws.shape, np.bool_), {}
        for game, boost in enumerate(self.chances.series_boosts(games)):
            if id(boost) not in limits:
                limits[id(boost)] = DRAW_RANGE / (1 + odds_against / boost) - 0.5
            np.less(draws[game], limits[id(boost)], out=won[game])
        return won

    def _has_home_court(self, match: Match, given: Series) -> Bools:
        """For the first side. The real host comes first, and level seeds go by record."""
        first, second = (self.team[slot] for slot in match.sides)
        if given.host is not None or set(match.pattern) == {"N"}:
            return np.asarray((first == given.host) == (match.pattern[0] == "H"))
        seed_lead = self.seed[match.sides[1]] - self.seed[match.sides[0]]
        if match.home_court == "seed" and seed_lead.all():
            return seed_lead > 0
        share = self.finish.table.share
        lead = self._of(share, first) - self._of(share, second)
        if match.home_court == "seed":
            lead = np.where(seed_lead != 0, seed_lead, lead)
        lead, first, second, _ = np.broadcast_arrays(lead, first, second, self.runs)
        has_court, runs = np.asarray(lead > 0), np.flatnonzero(lead == 0)
        if runs.size:
            has_court[runs] = self._wins_tie(first[runs], second[runs], runs)
        return has_court

    def _wins_tie(self, first: Ints, second: Ints, runs: Ints) -> Bools:
        """In a conference, the tie steps. Between two: head-to-head, record outside, and a lot."""
        field, table = self.start.field, self.finish.table
        head_to_head = table.beat[first, second, runs] - table.beat[second, first, runs]
        outside = self._outside_share(first, runs) - self._outside_share(second, runs)
        edge = np.where(head_to_head != 0, head_to_head, outside)
        wins = np.where(edge != 0, edge > 0, runs % 2 == 1)  # turns are as fair as a coin
        inside = np.flatnonzero(field.conference[first] == field.conference[second])
        if inside.size:
            own = runs[inside]
            tied = table._replace(
                beat=np.ascontiguousarray(table.beat[:, :, own]),
                share=table.share.take(own, axis=1, mode="clip"),
                lots=table.lots.take(own, axis=1),
            )
            wins[inside] = wins_tie(field, tied, first[inside], second[inside])
        return wins

    def _outside_share(self, teams: Ints, runs: Ints) -> Floats:
        conference, beat = self.start.field.conference, self.finish.table.beat
        is_outside = conference != conference[teams, None]
        won = (beat[teams, :, runs] * is_outside).sum(axis=1)
        lost = (beat[:, teams, runs].T * is_outside).sum(axis=1)
        return np.asarray(won / np.maximum(won + lost, 1))

    def _net(self, teams: Ints) -> Ints:
        wins, total = self._of(self.finish.wins, teams), self._of(self.finish.total, teams)
        return 2 * wins.astype(np.int64) - total

    def _of(self, values: NDArray[_Number], teams: Ints) -> NDArray[_Number]:
        """Each run's value for its own team."""
        runs = values.shape[1]
        return values.take(teams * runs + self.runs if runs > 1 else teams)


def share_true(values: Bools) -> float:
    return int(np.count_nonzero(values)) / len(values)


def _has_won(match: Match, first_won: Bools) -> Bools:
    """By run, for the first side."""
    wins = first_won.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return np.asarray(wins >= match.wins_needed - match.head_start)


def _either(is_first: Bools, first: Ints, second: Ints) -> Ints:
    """`np.where`, without the branch that is slow on a random condition."""
    return second + is_first * (first - second)
