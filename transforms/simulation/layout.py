"""Expand the rounds that config describes into a graph."""

from collections.abc import Sequence
from itertools import combinations, count, groupby, product
from typing import NamedTuple

from courtrank.transforms.simulation.graph import Graph, Match, Reseeding, Step
from courtrank.transforms.simulation.rules import Pairing, Ranking, Round, Rules

# The usual names of rounds, from the last one back.
LAST_ROUNDS = ("Final", "Semifinals", "Quarterfinals")


class UnfitRules(ValueError):
    """The rounds cannot be played by these teams. The message is a sentence for the user."""


class Group(NamedTuple):
    """Teams that are seeded together."""

    name: str
    seeds: Sequence[int]  # by place; two places with the same seed meet first, for that seed


class _Entrant(NamedTuple):
    slot: int
    group: int | None  # None once groups have met
    best: int  # the range of seeds that its team can have
    worst: int


def lay_out(rules: Rules, groups: Sequence[Group]) -> Graph:
    return _Layout(rules, groups).graph()


def rounds_for(teams: int) -> int:
    """How many rounds bring that many teams down to one."""
    return (teams - 1).bit_length()


class _Layout:
    def __init__(self, rules: Rules, groups: Sequence[Group]) -> None:
        self.rules, self.groups = rules, groups
        self.places = sum(len(group.seeds) for group in groups)
        self.slots, self.steps = count(self.places), list[Step]()
        # By group and a side's text, such as "3" or "winner A". A group of None is any group.
        self.named: dict[tuple[int | None, str], _Entrant] = {}
        self.alive: list[_Entrant] = []
        self.is_in_listed_order = False

    def graph(self) -> Graph:
        self._seed()
        for number, stage in enumerate(self.rules.rounds, 1):
            before = len(self.steps)
            if stage.matches:
                self._listed_round(number, stage)
            elif stage.round_robin:
                self.alive = [e for p in self._pools() for e in self._round_robin(number, stage, p)]
            else:
                self.alive = [e for p in self._pools() for e in self._usual_round(number, stage, p)]
            if not any(isinstance(step, Match) for step in self.steps[before:]):
                raise UnfitRules(f"No teams are left to play in the round {stage.name!r}.")
        last = {s.winner: s for s in self.steps[before:] if isinstance(s, Match) and s.is_series}
        # A last round that is spelled out may go on to a match for third place.
        is_decided = len(self.alive) == 1 or bool(stage.matches)
        if not is_decided or any(entrant.slot not in last for entrant in self.alive):
            raise UnfitRules(f"The last round, {stage.name!r}, does not end in one final.")
        graph = Graph(self.places, tuple(self.steps), last[self.alive[0].slot])
        losers = {match.results[1] for match in graph.matches if match.round and match.is_series}
        if losers >= set(graph.final.sides) and len(last) > 1:
            raise UnfitRules(f"The round {stage.name!r} must list the final first.")
        return graph

    def _seed(self) -> None:
        """Play the play-in, and leave each group's qualifiers alive."""
        rules, places = self.rules, count()
        qualifiers = rules.qualifiers or self._usual_qualifiers()
        needed = max([qualifiers, *(game.seeds[1] for game in rules.play_in)])
        for index, group in enumerate(self.groups):
            if max(group.seeds) < needed:
                raise UnfitRules(
                    f"The {len(group.seeds)} teams of {group.name or 'the league'} cannot fill "
                    f"the {needed} seeds that its rounds and any play-in need. With a smaller "
                    "`qualifiers`, the top seeds get byes."
                )
            slot: dict[int, int] = {}
            for seed, place in zip(group.seeds, places, strict=False):
                if seed in slot:
                    place = self._add(Match(0, (slot[seed], place), self._new(2), "N")).winner
                slot[seed] = place
            for game in rules.play_in:
                high, low = game.seeds
                match = Match(0, (slot[high], slot[low]), self._new(2), game.pattern)
                match = match._replace(head_start=game.head_start, within_games=game.within_games)
                slot[high], slot[low] = self._add(match).results
            for seed in range(1, qualifiers + 1):
                entrant = _Entrant(slot[seed], index, seed, seed)
                self.named[index, str(seed)] = self.named[None, f"{group.name} {seed}"] = entrant
                self.alive.append(entrant)

    def _usual_qualifiers(self) -> int:
        """Every seed down to the worst that a match names, or else as many as the rounds hold."""
        rounds = self.rules.rounds
        sides = [str(side) for stage in rounds for p in stage.pairings for side in p.teams]
        seeds = [int(side.split()[-1]) for side in sides if not _is_result(side)]
        return max(seeds, default=1 << max(len(rounds) - rounds_for(len(self.groups)), 0))

    def _pools(self) -> list[list[_Entrant]]:
        """Each group by itself, until they have all come down to one team or have met."""
        groups = [entrant.group for entrant in self.alive]
        if None in groups or len(set(groups)) == len(groups):
            return [self.alive]
        by_group = sorted(self.alive, key=_group)
        return [list(pool) for _, pool in groupby(by_group, _group)]

    def _usual_round(self, number: int, stage: Round, pool: list[_Entrant]) -> list[_Entrant]:
        is_inside = _common_group(pool) is not None
        later = len(self.rules.rounds) - number - is_inside * rounds_for(len(self.groups))
        usual_byes = min(max((2 << max(later, 0)) - len(pool), 0), len(pool))
        byes = usual_byes if stage.byes is None else stage.byes
        if byes > len(pool) or (len(pool) - byes) % 2:
            raise UnfitRules(
                f"In the round {stage.name!r}, {len(pool)} teams with {byes} byes cannot be paired."
            )
        if stage.reseed or (byes and not is_inside):
            pool = self._reseeded(number, pool, stage.reseed or "record")
        elif not byes and (self.is_in_listed_order or not is_inside):
            pairs = zip(pool[::2], pool[1::2], strict=True)
            return [self._series(number, stage, *pair)[0] for pair in pairs]
        else:
            pool = sorted(pool, key=lambda entrant: entrant.best)
        return [
            self._series(number, stage, pool[rank], pool[byes - 1 - rank])[0]
            if rank >= byes
            else pool[rank]
            for rank in _bracket_order((len(pool) + byes) // 2)
        ]

    def _reseeded(self, number: int, pool: list[_Entrant], by: Ranking) -> list[_Entrant]:
        """A seed that is surely the best one left keeps its slot, so that its bye is certain."""
        rest, kept = sorted(pool, key=lambda entrant: entrant.best), []
        while by == "seed" and len(rest) > 1 and rest[0].worst < rest[1].best:
            kept.append(rest.pop(0))
        if len(rest) == 1:
            return kept + rest
        step = Reseeding(number, tuple(e.slot for e in rest), self._new(len(rest)), by)
        self.steps.append(step)
        group, best, worst = _common_group(rest), rest[0].best, max(e.worst for e in rest)
        return kept + [
            _Entrant(slot, group, best + n, worst) for n, slot in enumerate(step.results)
        ]

    def _round_robin(self, number: int, stage: Round, pool: list[_Entrant]) -> list[_Entrant]:
        for first, second in combinations(pool, 2):
            self._add(self._match(number, stage, first, second)._replace(last_day=stage.last_day))
        step = Reseeding(number, tuple(e.slot for e in pool), self._new(len(pool)), "wins")
        self.steps.append(step)
        ranked = zip(step.results, sorted(e.best for e in pool), strict=True)
        group, worst = _common_group(pool), max(e.worst for e in pool)
        self.is_in_listed_order = False
        return [_Entrant(slot, group, best, worst) for slot, best in ranked][: stage.round_robin]

    def _listed_round(self, number: int, stage: Round) -> None:
        start = len(self.steps)
        for group, pairing in product([*range(len(self.groups)), None], stage.pairings):
            # A bare seed, or a result that every group has, means that every group plays it.
            is_each = any((0, str(side)) in self.named for side in pairing.teams)
            if is_each == (group is not None):
                self._listed_match(number, stage, pairing, group)
        new = {slot for step in self.steps[start:] for slot in step.results}
        self.is_in_listed_order = all(entrant.slot in new for entrant in self.alive)

    def _listed_match(self, number: int, stage: Round, pairing: Pairing, group: int | None) -> None:
        sides = []
        for text in map(str, pairing.teams):
            side = self.named.get((group, text)) or self.named.get((None, text))
            if side is None:
                raise UnfitRules(
                    f"The round {stage.name!r} names {text!r}, which is neither a qualifying seed "
                    "nor the result of an earlier match."
                )
            if side in sides or any(side.slot in step.sides for step in self.steps):
                raise UnfitRules(f"The round {stage.name!r} names {text!r}, which has a match.")
            sides.append(side)
        first, second = sides
        winner, loser = self._series(number, stage, first, second, pairing.pattern)
        self.alive = [*(entrant for entrant in self.alive if entrant not in sides), winner]
        if pairing.name and (group, f"winner {pairing.name}") in self.named:
            raise UnfitRules(f"Two matches are named {pairing.name!r}.")
        self.named[group, f"winner {pairing.name}"] = winner
        self.named[group, f"loser {pairing.name}"] = loser

    def _series(
        self, number: int, stage: Round, a: _Entrant, b: _Entrant, pattern: str | None = None
    ) -> list[_Entrant]:
        """Add a match, and give its winner and its loser."""
        match = self._match(number, stage, a, b)
        match = self._add(match._replace(results=self._new(2), pattern=pattern or match.pattern))
        group, best, worst = _common_group([a, b]), min(a.best, b.best), max(a.worst, b.worst)
        return [_Entrant(slot, group, best, worst) for slot in match.results]

    def _match(self, number: int, stage: Round, a: _Entrant, b: _Entrant) -> Match:
        usual: Ranking = "record" if _common_group([a, b]) is None else self.rules.home_court
        sides = a.slot, b.slot
        return Match(number, sides, (), stage.pattern, stage.home_court or usual, stage.host_seeds)

    def _add(self, match: Match) -> Match:
        if self.rules.neutral_floor:
            match = match._replace(pattern="N" * len(match.pattern))
        self.steps.append(match)
        return match

    def _new(self, number: int) -> tuple[int, ...]:
        return tuple(next(self.slots) for _ in range(number))


def _is_result(side: str) -> bool:
    return side.startswith(("winner ", "loser "))


def _group(entrant: _Entrant) -> int:
    return entrant.group or 0


def _common_group(entrants: Sequence[_Entrant]) -> int | None:
    groups = {entrant.group for entrant in entrants}
    return groups.pop() if len(groups) == 1 else None


def _bracket_order(size: int) -> list[int]:
    """Ranks from 0, with each beside the one that it would meet next: 0, 3, 1, 2 for four."""
    line = [0]
    while len(line) < size:
        line = [rank for high in line for rank in (high, 2 * len(line) - 1 - high)]
    return [rank for rank in line if rank < size]
