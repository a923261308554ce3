"""Make a seeding agree with the matchups that were really played."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product

import numpy as np

from courtrank.transforms.simulation.field import Field, LeagueTable, Shorts
from courtrank.transforms.simulation.graph import Match, Reseeding
from courtrank.transforms.simulation.replay import Replay, SeriesKey, Teams, gather_games, stage_of

Pins = Mapping[int, int]  # by team: the place that its real matchups show it to have

# A sound bracket is placed in far fewer; this bounds the search through a broken one.
MOST_TRIES = 1_000


def by_record(field: Field, table: LeagueTable) -> Shorts:
    """A seeding with no tiebreak steps."""
    keys = -field.was_put_above.sum(axis=1), -table.share[:, 0], field.group
    return np.lexsort(keys).astype(np.int16)


def with_pins(order: Shorts, pins: Pins) -> Shorts:
    """By place and run: pinned teams in their places, and the others in the order they had."""
    if not pins:
        return order
    is_free, pinned = np.ones((2, len(order)), np.bool_), np.empty_like(order)
    is_free[0, list(pins)] = is_free[1, list(pins.values())] = False
    pinned[is_free[1]] = order.T[is_free[0][order.T]].reshape(order.shape[1], -1).T
    pinned[list(pins.values())] = np.array(list(pins))[:, None]
    return pinned


def pin_seeds(field: Field, table: LeagueTable, day: int, order: Shorts) -> Pins | None:
    """The places of the teams that have played, as near to `order` as their series allow.

    None if no seeding gives those series.
    """
    search = _Search(field, table, day, order)
    tries = islice(search.run(search.as_seeded()), MOST_TRIES)
    return next((pins for pins in tries if pins is not None), None)


def _by_branch(keys: Iterable[SeriesKey]) -> list[SeriesKey]:
    """Each series straight after those that led to it, so that a wrong guess shows at once."""
    in_time, ordered = list(keys), list[SeriesKey]()

    def add(index: int) -> None:
        for earlier in reversed(range(index)):
            if in_time[earlier][1] & in_time[index][1] and in_time[earlier] not in ordered:
                add(earlier)
        ordered.append(in_time[index])

    for index in reversed(range(len(in_time))):
        if in_time[index] not in ordered:
            add(index)
    return ordered


class _Search:
    """Pin the teams of each series in turn, depth first, trying first what moves them least."""

    def __init__(self, field: Field, table: LeagueTable, day: int, order: Shorts) -> None:
        self.field, self.table, self.day, self.order = field, table, day, order
        self.games = gather_games(field, day, {})
        self.keys = _by_branch(key for key in self.games if -1 not in key[1])
        self.share: list[float] = table.share[order, 0].tolist()  # by place in `order`
        self.place: list[int] = np.argsort(order).tolist()  # by team
        self.replays: dict[bytes, Replay] = {}
        # After a reseeding, who meets whom also depends on teams that are not yet pinned.
        self.is_fixed = not any(isinstance(step, Reseeding) for step in field.graph.steps)

    def as_seeded(self) -> Pins:
        """Every team that has played in its own place, if that fits. Then nothing is to search."""
        replay = self._replay({})
        for match in replay.series:
            pair = replay.teams(match.sides) or []
            if self.field.graph.places > min(match.sides) and self._has_wrong_host(match, pair):
                return {}
        return {} if replay.strays else {t: self.place[t] for _, teams in self.keys for t in teams}

    def run(self, pins: Pins) -> Iterator[Pins | None]:
        """One answer for each try: the pins if they are complete and fit."""
        replay = self._replay(pins)
        key = next((key for key in self.keys if not key[1] <= pins.keys()), None)
        yield pins if key is None and not replay.strays else None
        if key is None:
            return
        if self.is_fixed and set(self.keys[: self.keys.index(key)]) & set(replay.strays):
            return
        for _, new in sorted(self._options(replay, pins, key), key=lambda option: option[0]):
            yield from self.run({**pins, **new})

    def _replay(self, pins: Pins) -> Replay:
        order = with_pins(self.order[:, None], pins)[:, 0]
        if (name := order.tobytes()) not in self.replays:
            holders = [Teams([team]) for team in order.tolist()]
            self.replays[name] = Replay(self.field, self.day, holders, self.games, self.table)
        return self.replays[name]

    def _options(
        self, replay: Replay, pins: Pins, key: SeriesKey
    ) -> Iterator[tuple[tuple[float, int], Pins]]:
        """Each way to give this pair a match, by pinning those of the two that are not."""
        (stage, teams), taken, group = key, set(pins.values()), self.field.group
        for match in (match for match in self.field.graph.matches if stage_of(match) == stage):
            for pair in (sorted(teams), sorted(teams, reverse=True)):
                choices = []
                for team, slot in zip(pair, match.sides, strict=True):
                    if team not in pins:
                        places = self._places_behind(slot) - taken
                        choices.append([(team, p) for p in places if group[p] == group[team]])
                    elif self.is_fixed and team not in replay.may_hold[slot]:
                        choices.append([])
                for new in map(dict, product(*choices)):
                    if len(set(new.values())) == len(new):
                        yield self._cost(new, self._has_wrong_host(match, pair)), new

    def _places_behind(self, slot: int) -> set[int]:
        """The places from which a team can come to a slot without playing."""
        step = self.field.graph.made_by.get(slot)
        if step is None:
            return {slot}
        if isinstance(step, Reseeding):
            return set().union(*map(self._places_behind, step.sides))
        is_sure = step.within_games is None
        return set() if is_sure else self._places_behind(step.sides[step.results.index(slot)])

    def _has_wrong_host(self, match: Match, pair: list[int]) -> bool:
        key = stage_of(match), Teams(pair)
        guest = pair[match.pattern[0] == "H"]
        return self.field.rules.home_court == "seed" and self.games[key][0].host == guest

    def _cost(self, new: Pins, wrong_host: bool) -> tuple[float, int]:
        """Trading places between equal records is cheapest. The wrong host outweighs one trade."""
        gap = sum(abs(self.share[self.place[t]] - self.share[place]) for t, place in new.items())
        moves = sum(abs(self.place[team] - place) for team, place in new.items())
        return gap, moves + 3 * wrong_host
