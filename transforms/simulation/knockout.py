"""The series of a league with no rules, as far as its playoff games show a knockout."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from courtrank.transforms.season import PLAYOFF, Season


class Inferred(NamedTuple):
    round: int
    winner: int
    loser: int
    winner_wins: int
    loser_wins: int
    first_day: int
    last_day: int
    is_final: bool
    may_go_on: bool  # neither team has met another since, so only time can show that it is over


@dataclass(eq=False)
class _Pair:
    """All the playoff games of two teams."""

    wins: dict[int, int]
    first_day: int
    last_day: int  # of its results
    fixtures: int = 0
    winner: int | None = None
    earlier: list["_Pair"] = field(default_factory=list)  # those that its teams won to get here

    @property
    def depth(self) -> int:
        return 1 + max((pair.depth for pair in self.earlier), default=0)


def knockout_series(season: Season) -> list[Inferred]:
    """None at all if a beaten team plays on, other than against another beaten one."""
    pairs = _pairs(season)
    last = {team: pair for pair in pairs for team in pair.wins}
    beaten, reached = set[int](), dict[int, _Pair]()
    for pair in pairs:
        if beaten >= pair.wins.keys():  # for third place, or a lower one
            continue
        pair.earlier = [reached.pop(team) for team in pair.wins if team in reached]
        is_cut_short = any(p.winner is None or p.last_day > pair.first_day for p in pair.earlier)
        if is_cut_short or beaten & pair.wins.keys():
            return []
        pair.winner = _winner(pair, [team for team in pair.wins if last[team] is not pair])
        for team in pair.wins:
            if pair.winner in (None, team):
                reached[team] = pair
            else:
                beaten.add(team)
    # Rounds count back from each team's latest series, so a bye skips the first.
    latest = list(dict.fromkeys(reached.values()))
    found, queue = [], [(pair, pair.depth) for pair in latest]
    for pair, number in queue:
        queue += [(before, number - 1) for before in pair.earlier]
        if pair.winner is None:
            continue
        (loser,) = pair.wins.keys() - {pair.winner}
        wins = pair.wins[pair.winner], pair.wins[loser]
        may_go_on = all(last[team] is pair for team in pair.wins)
        if may_go_on and any(max(before.wins.values()) > wins[0] for before in pair.earlier):
            continue
        days = pair.first_day, pair.last_day
        found.append(
            Inferred(number, pair.winner, loser, *wins, *days, latest == [pair], may_go_on)
        )
    return sorted(found)


def _winner(pair: _Pair, going_on: list[int]) -> int | None:
    """The side with more wins. A level pair was decided some other way, by who went on."""
    behind, ahead = sorted(pair.wins, key=pair.wins.__getitem__)
    if pair.wins[ahead] - pair.wins[behind] > (0 if going_on else pair.fixtures):
        return ahead
    return going_on[0] if len(going_on) == 1 else None


def _pairs(season: Season) -> list[_Pair]:
    """In order of their first games. Within a day, those whose teams go furthest come last."""
    games = defaultdict(list)
    for game in np.flatnonzero(season.stage == PLAYOFF):
        games[frozenset((int(season.home[game]), int(season.away[game])))].append(game)
    pairs = []
    for teams, own in games.items():
        opening = int(season.day[own[0]])
        pair = _Pair(dict.fromkeys(teams, 0), opening, opening)
        for game in own:
            if not season.is_played[game]:
                pair.fixtures += 1
                continue
            pair.last_day = int(season.day[game])
            pair.wins[int(season.home[game])] += int(season.outcome[game] == 1)
            pair.wins[int(season.away[game])] += int(season.outcome[game] == 0)
        pairs.append(pair)
    met = Counter(team for teams in games for team in teams)
    return sorted(pairs, key=lambda pair: (pair.first_day, min(met[team] for team in pair.wins)))
