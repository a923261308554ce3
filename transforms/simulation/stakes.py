"""What each team stands to win or lose in a coming game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Floats
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAY_IN, REGULAR, Season
from courtrank.transforms.simulation.odds import Odds, odds_from
from courtrank.transforms.simulation.simulator import Simulator
from courtrank.transforms.simulation.starting_point import StartingPoint, starting_point_on
from courtrank.transforms.simulation.tally import tally_stakes

SIDES, RESULTS = ("home", "away"), ("win", "loss")
STAKES = pl.Schema(
    {
        **{f"{side}_if_{result}": pl.Float64() for side in SIDES for result in RESULTS},
        **{f"{side}_stake": pl.String() for side in SIDES},
        **{f"{side}_stake_if_{result}": pl.Float64() for side in SIDES for result in RESULTS},
        **{f"is_{side}_{result}_settled": pl.Boolean() for side in SIDES for result in RESULTS},
    }
)
# The playoffs matter more than a seed, so a seed's chance must move this many times as far.
PLAYOFFS_WEIGHT = 4


class _Stake(NamedTuple):
    """The chance of one thing after a win and after a loss, and whether each is proved."""

    name: str
    chances: Sequence[float]
    is_settled: Sequence[bool]

    @property
    def is_open(self) -> bool:
        return not all(self.is_settled) or self.chances[0] != self.chances[1]

    @property
    def swing(self) -> float:
        return abs(self.chances[0] - self.chances[1])


# For one side: making the playoffs, and what the game means most to it.
_Stakes = tuple[_Stake, _Stake]


def game_stakes(
    season: Season,
    league: League,
    fit: Fit,
    day: int,
    games: Sequence[int],
    *,
    runs: int,
    seed: int,
) -> pl.DataFrame:
    """A row for each coming game, from the odds with each result assumed and all other luck equal.

    `home_if_win` and its like are chances of making the playoffs. The other columns describe each
    side's stake, and are null for a game outside the standings and the bracket.
    """
    start = starting_point_on(season, league, day, {})
    simulator = Simulator(start, fit, seed)

    def ends(game: int) -> list[StartingPoint]:
        return [starting_point_on(season, league, day, {game: wins}) for wins in (True, False)]

    fixture = {game: index for index, game in enumerate(start.fixtures.game.tolist())}
    regular = [game for game in games if game in fixture]
    tallies = tally_stakes(simulator, [fixture[game] for game in regular], runs)
    found: dict[int, list[_Stakes]] = {}
    for game, tally in zip(regular, tallies, strict=True):
        (home, away), after = (side[game] for side in start.field.sides), ends(game)
        found[game] = [_in_season(home, tally[0], after), _in_season(away, tally[1], after[::-1])]
    before = cache(lambda: odds_from(simulator, runs))
    for game in (game for game in games if _is_in_bracket(start, game)):
        with suppress(InputError):  # it may not yet be known which match this is
            results = [odds_from(simulator.starting_from(end), runs) for end in ends(game)]
            found[game] = list(_in_postseason(start, game, before(), results))
    rows = [
        _row(found[game]) if game in found else _unmoved(season, game, before()) for game in games
    ]
    return pl.DataFrame(rows, STAKES)


def _is_in_bracket(start: StartingPoint, game: int) -> bool:
    teams = [side[game] for side in start.field.sides]
    is_alive = min(teams) >= 0 and start.possible.can_reach[-1, teams].all()
    return bool(is_alive and start.field.series_stage[game] != REGULAR)


def _in_season(team: int, tally: Floats, ends: list[StartingPoint]) -> _Stakes:
    """Of the playoffs and each line between two seeds, the one that the result moves most."""
    field, rules = ends[0].field, ends[0].field.rules
    is_made = [bool(e.possible.can_reach[0, team] != e.possible.can_miss[0, team]) for e in ends]
    playoffs = _Stake("playoffs", tally[:, 0].tolist(), is_made)
    seeds = [field.seed[end.holders[:, team]] for end in ends]
    used = [place for place in field.graph.used_slots if place < len(field)]
    direct = min((game.seeds[0] - 1 for game in rules.play_in), default=None)
    lines = []
    for line in range(1, field.seed[used].max() + bool(rules.play_in)):
        name = "avoiding the play-in" if line == direct else f"a top-{line} seed"
        is_sure = [bool(own.max() <= line or own.min() > line) for own in seeds]
        lines.append(_Stake(name if line > 1 else "the top seed", tally[:, line].tolist(), is_sure))
    weighed = [(PLAYOFFS_WEIGHT * playoffs.swing, playoffs), *((s.swing, s) for s in lines)]
    open_stakes = [pair for pair in weighed if pair[1].is_open]
    return playoffs, max(open_stakes, key=lambda pair: pair[0], default=weighed[0])[1]


def _in_postseason(
    start: StartingPoint, game: int, before: Odds, results: list[Odds]
) -> Iterator[_Stakes]:
    """A play-in is for the playoffs, and a series for itself unless it is the final or one game."""
    field, season = start.field, start.field.season
    teams = season.home[game], season.away[game]
    pair = {season.codes[team] for team in teams}
    rows = (r for r in before.series if r["is_set"] and not r["is_over"])
    own = next((r for r in rows if {r["high_team"], r["low_team"]} == pair), None)
    match = field.graph.matches[own["position"] - 1] if own else None
    is_long = match and match != field.graph.final and len(match.pattern) > 1
    for team, ends in zip(teams, (results, results[::-1]), strict=True):
        playoffs, title = (
            _Stake(
                name,
                [end.round_odds[team, column] for end in ends],
                [bool(end.can_reach[team, column] != end.can_miss[team, column]) for end in ends],
            )
            for name, column in (("playoffs", 0), ("title", -1))
        )
        if field.series_stage[game] == PLAY_IN and playoffs.is_open:
            yield playoffs, playoffs
        elif not (own and is_long):
            yield playoffs, title
        else:
            after = [next(r for r in e.series if r["position"] == own["position"]) for e in ends]
            is_high = own["high_team"] == season.codes[team]
            chances = [row["p_high"] if is_high else 1 - row["p_high"] for row in after]
            yield playoffs, _Stake("series", chances, [row["is_over"] for row in after])


def _row(sides: list[_Stakes]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for side, (playoffs, stake) in zip(SIDES, sides, strict=True):
        row[f"{side}_stake"] = stake.name
        for index, result in enumerate(RESULTS):
            row[f"{side}_if_{result}"] = playoffs.chances[index]
            row[f"{side}_stake_if_{result}"] = stake.chances[index]
            row[f"is_{side}_{result}_settled"] = stake.is_settled[index]
    return row


def _unmoved(season: Season, game: int, odds: Odds) -> dict[str, Any]:
    chances = odds.p_playoffs[np.array([season.home[game], season.away[game]])].tolist()
    return {f"{side}_if_{r}": p for side, p in zip(SIDES, chances, strict=True) for r in RESULTS}
