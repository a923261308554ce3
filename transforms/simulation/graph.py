"""A postseason as data: matches and reseedings, joined by slots.

A slot holds one team. The first slots are the places of the seeding, and every step reads earlier
slots and fills new ones. Nothing here imports NumPy, so that config can be asked about cheaply.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, product
from typing import Literal, NamedTuple

from courtrank.transforms.simulation.rules import Ranking


class Match(NamedTuple):
    """In the play-in the winner takes the first side's seed. Later on, a team keeps its own."""

    round: int  # from 1; the play-in is 0
    sides: tuple[int, int]
    results: tuple[int, ...]  # the winner's slot and the loser's; none in a round robin
    pattern: str
    home_court: Ranking = "seed"
    host_seeds: int | None = None
    head_start: int = 0  # wins that the first side begins with
    within_games: float | None = None  # it is played only if the second side is this close
    last_day: date | None = None  # games that are not played by then never are

    @property
    def is_series(self) -> bool:
        return bool(self.results)

    @property
    def winner(self) -> int:
        return self.results[0]

    @property
    def wins_needed(self) -> int:
        return (len(self.pattern) + self.head_start) // 2 + 1


class Reseeding(NamedTuple):
    """Some teams in a new order, the best first. Level ones go by seed, and then stay as they were.

    By "wins" it ends a round robin, and hands the teams' seeds out again in the new order.
    """

    round: int
    sides: tuple[int, ...]
    results: tuple[int, ...]
    by: Ranking | Literal["wins"]


Step = Match | Reseeding


@dataclass(frozen=True)
class Graph:
    places: int
    steps: tuple[Step, ...]  # in an order in which they can be played
    final: Match

    @cached_property
    def matches(self) -> list[Match]:
        return [step for step in self.steps if isinstance(step, Match)]

    @cached_property
    def made_by(self) -> dict[int, Step]:
        """By slot, apart from the places."""
        return {slot: step for step in self.steps for slot in step.results}

    @cached_property
    def used_slots(self) -> set[int]:
        return {self.final.winner, *(slot for step in self.steps for slot in step.sides)}

    @cached_property
    def used_places(self) -> list[int]:
        return [place for place in range(self.places) if place in self.used_slots]

    @cached_property
    def games(self) -> dict[Match, slice]:
        """Each match's games, numbered through the whole postseason."""
        ends = accumulate(len(match.pattern) for match in self.matches)
        return {
            m: slice(end - len(m.pattern), end) for m, end in zip(self.matches, ends, strict=True)
        }

    @cached_property
    def leads_to(self) -> dict[int, set[int]]:
        """By slot: those in which its team may come to be, itself included."""
        later = {slot: {slot} for slot in (*range(self.places), *self.made_by)}
        for step in reversed(self.steps):
            for side, result in product(step.sides, step.results):
                later[side] |= later[result]
        return later

    @cached_property
    def needed_in(self) -> dict[int, int]:
        """For each slot that can lead to the title: the round in which its team goes on."""
        rounds = {self.final.winner: self.final.round + 1}
        for step in reversed(self.steps):
            if rounds.keys() & step.results:
                rounds |= dict.fromkeys(step.sides, step.round)
        return rounds

    @cached_property
    def entrants(self) -> list[list[int]]:
        """By round, with the title last: the slots of the teams that reach it, byes included."""
        return [
            [s for s in self._filled_before(number) if self.needed_in.get(s, 0) >= number]
            for number in range(1, self.final.round + 2)
        ]

    @cached_property
    def eliminated(self) -> list[list[int]]:
        """Like `entrants`: the slots of the teams that do not reach it."""
        return [
            [slot for slot in self._filled_before(number) if slot not in self.needed_in]
            for number in range(1, self.final.round + 2)
        ]

    @cached_property
    def fewest_series(self) -> dict[int, int]:
        """By slot: how many playoff series its team must have played."""
        fewest = dict.fromkeys(range(self.places), 0)
        for step in self.steps:
            played = isinstance(step, Match) and step.round > 0
            fewest |= dict.fromkeys(step.results, min(fewest[s] for s in step.sides) + played)
        return fewest

    def most_wins_needed(self, number: int) -> int | None:
        """To win a playoff series that is, for the side that has played more, its `number`th."""
        return max(
            (
                match.wins_needed if match.is_series else len(match.pattern) + 1
                for match in self.matches
                if max(self.fewest_series[slot] for slot in match.sides) < number <= match.round
            ),
            default=None,
        )

    def _filled_before(self, number: int) -> list[int]:
        made = (slot for slot, step in self.made_by.items() if step.round < number)
        return [*range(self.places), *made]
