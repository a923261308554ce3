"""The stakes of coming postseason games. Each run is played on from either result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Ints
from courtrank.transforms.season import REGULAR
from courtrank.transforms.simulation.graph import Match
from courtrank.transforms.simulation.postseason import Postseason
from courtrank.transforms.simulation.replay import Series
from courtrank.transforms.simulation.simulator import Batch
from courtrank.transforms.simulation.stakes import Stake
from courtrank.transforms.simulation.starting_point import StartingPoint


class _Prize(NamedTuple):
    name: str
    won_in: set[int]  # the slots of the teams that get it
    lost_in: set[int]
    last_round: int  # that bears on it


class _Game(NamedTuple):
    match: Match
    number: int  # in its series, from 0
    teams: list[int]  # home and away
    prizes: list[_Prize]  # likewise


class BracketStakes:
    """For those of some games whose match is known, and can lead to the title."""

    def __init__(self, start: StartingPoint, games: Sequence[int]) -> None:
        self.start, graph = start, start.field.graph
        self.playoffs = _Prize("playoffs", set(graph.entrants[0]), set(graph.eliminated[0]), 0)
        self.title = _Prize(
            "title", set(graph.entrants[-1]), set(graph.eliminated[-1]), graph.final.round
        )
        self.games = dict(self._placed(games))

    def count(self, batch: Batch, postseason: Postseason) -> Ints:
        """By game, side and result (win, loss): runs with the playoffs, and with its prize."""
        counts = np.zeros((len(self.games), 2, 2, 2), np.int64)
        for own, (match, number, teams, prizes) in zip(counts, self.games.values(), strict=True):
            last_round = max(prize.last_round for prize in prizes)
            slots = {*match.sides, *self.start.field.graph.leads_to[match.sides[0]]}
            for side, winner in enumerate(teams):
                after = postseason.with_result(match, number, winner, last_round)
                for other, (team, prize) in enumerate(zip(teams, prizes, strict=True)):
                    made = after.runs_with(team, slots & self.playoffs.won_in)
                    won = after.runs_with(team, slots & prize.won_in)
                    own[other, int(other != side)] = len(after.runs) if match.round else made, won
        return counts

    def stakes(self, counts: Ints, runs: int) -> Iterator[tuple[int, list[Stake]]]:
        for (index, game), own in zip(self.games.items(), counts / runs, strict=True):
            sides = zip(game.teams, game.prizes, own.transpose(0, 2, 1).tolist(), strict=True)
            yield (
                index,
                [
                    Stake(playoffs, prize.name, chances, self._are_settled(game, team, prize))
                    for team, prize, (playoffs, chances) in sides
                ],
            )

    def _placed(self, games: Sequence[int]) -> Iterator[tuple[int, _Game]]:
        field, possible, earlier = self.start.field, self.start.possible, Counter[Match]()
        for game in (game for game in games if field.series_stage[game] != REGULAR):
            teams = [int(side[game]) for side in field.sides]
            is_alive = min(teams) >= 0 and possible.can_reach[-1, teams].all()
            if is_alive and (found := possible.coming_match(teams)):
                match = found[0]
                number = len(self._winners(match)) + earlier[match]
                earlier[match] += 1
                if number < len(match.pattern):
                    yield game, _Game(match, number, teams, [self._prize(match, t) for t in teams])

    def _prize(self, match: Match, team: int) -> _Prize:
        """A play-in is for the playoffs. A series is for itself, but for the final or one game."""
        if not match.round and self.start.possible.can_miss[0, team]:
            return self.playoffs
        if match.is_series and len(match.pattern) > 1 and match != self.start.field.graph.final:
            return _Prize("series", {match.winner}, {match.results[1]}, match.round)
        return self.title

    def _are_settled(self, game: _Game, team: int, prize: _Prize) -> list[bool]:
        """After a win, and after a loss."""
        match, graph = game.match, self.start.field.graph
        pair = self.start.possible.teams(match.sides) or []

        def is_settled(winner: int) -> bool:
            series = Series(self._winners(match) | {game.number: winner})
            slot = match.sides[pair.index(team)]
            if match.is_series and (goes_on := series.winner(match, *pair)) is not None:
                slot = match.results[goes_on != team]
            return any(map(graph.leads_to[slot].isdisjoint, (prize.won_in, prize.lost_in)))

        return [is_settled(team), is_settled(pair[pair[0] == team])]

    def _winners(self, match: Match) -> dict[int, int]:
        return self.start.possible.series.get(match, Series({})).winners
