"""Season and playoff odds from any fit. Compiled code is loaded only when something is simulated.

A day's simulation uses results through that day. Later regular-season games are fixtures, and
later postseason games are ignored. A day that `why_no_odds` refuses raises InputError.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import Season
from courtrank.transforms.simulation.eligibility import odds_days, rules_digest, why_no_odds
from courtrank.transforms.simulation.stakes import STAKES, Stake, stakes_row

if TYPE_CHECKING:
    from courtrank.transforms.simulation.simulator import Simulator
    from courtrank.transforms.simulation.starting_point import Unlisted

__all__ = [
    "Odds",
    "draw_bracket",
    "odds_days",
    "odds_frames",
    "rules_digest",
    "simulate",
    "why_no_odds",
]

NOTHING: Mapping[int, bool] = MappingProxyType({})
BRACKET = pl.Schema(
    {
        "round": pl.Int32(),  # from 1; the play-in is 0
        "round_name": pl.String(),
        "conference": pl.String(),  # or group; null between two, and where the league seeds as one
        "high_seed": pl.Int32(),  # in the playoffs, the seed after any play-in
        "high_team": pl.String(),
        "low_seed": pl.Int32(),
        "low_team": pl.String(),
        "high_wins": pl.Int32(),
        "low_wins": pl.Int32(),
        "winner": pl.String(),
    }
)
# With the wins so far, and the favourite as `winner`.
LIKELY_BRACKET = pl.Schema(
    {
        **BRACKET,
        "p_high": pl.Float64(),  # the high side's chance, if these two meet
        "is_set": pl.Boolean(),  # they are known to meet
        "is_over": pl.Boolean(),
        "best_of": pl.Int32(),
        "position": pl.Int32(),  # among the graph's matches, from 1
    }
)
TEAMS = pl.Schema(
    {
        "team": pl.String(),
        "expected_wins": pl.Float64(),
        "wins_low": pl.Int64(),
        "wins_high": pl.Int64(),
        **{
            column.format(name): kind
            for names in (
                ["play_in", "playoffs", "finals", "title"],
                ["avoid_play_in"],
                ["division"],
            )
            for column, kind in (("p_{}", pl.Float64()), ("is_{}_settled", pl.Boolean()))
            for name in names
        },
        "seed_group": pl.String(),
    }
)
_CHANCE = {"probability": pl.Float64(), "is_settled": pl.Boolean()}
SEEDS = pl.Schema({"team": pl.String(), "seed": pl.Int64(), **_CHANCE})
ROUNDS = pl.Schema({"team": pl.String(), "round": pl.Int64(), "round_name": pl.String(), **_CHANCE})
SCHEMAS = TEAMS, SEEDS, ROUNDS, LIKELY_BRACKET, STAKES
Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Odds:
    """Arrays by team of `season.teams`; zero or false for a team that is not simulated.

    A chance is a share of the runs, so 0 may only mean "never drawn". The `can_` flags come from
    arithmetic: False is a proof, given the schedule and any assumptions, and True only says that
    there is none. Once the regular season is over they are exact. So 0 is certain where the
    team cannot reach (make, win, take) a thing, and 1 where it cannot miss it.
    """

    is_simulated: Bools
    expected_wins: Floats  # in the regular season; a draw is not a win
    wins_low: Ints  # the 5th percentile
    wins_high: Ints  # the 95th
    p_play_in: Floats  # of playing in it
    p_avoid_play_in: Floats  # of making the playoffs without playing in it
    p_division: Floats  # of winning it
    seed_odds: Floats  # [team, seed - 1], before any play-in, over the team's whole group
    seed_count: Ints  # the number of seeds in the team's group
    round_odds: Floats  # [team, round - 1]: of reaching it; the last column is the title
    round_names: tuple[str, ...]  # one for each column, so it ends with "Champion"
    can_reach: Bools  # like round_odds
    can_miss: Bools
    can_take_seed: Bools  # like seed_odds; a team's only possible seed is certain
    can_play_in: Bools
    can_skip_play_in: Bools  # by making the playoffs or by missing them
    can_avoid_play_in: Bools
    can_win_division: Bools
    can_lose_division: Bools
    has_play_in: bool
    group: NDArray[np.str_]  # the name of the teams that it is seeded with
    series: list[dict[str, Any]]  # rows of LIKELY_BRACKET
    stakes: list[dict[str, Any]]  # rows of STAKES, for the games that were asked about

    @property
    def p_playoffs(self) -> Floats:
        return self.round_odds[:, 0]

    @property
    def p_finals(self) -> Floats:
        return self.round_odds[:, -2]

    @property
    def p_title(self) -> Floats:
        return self.round_odds[:, -1]


def simulate(
    season: Season,
    league: League,
    fit: Fit,
    day: int,
    *,
    runs: int,
    seed: int,
    assume: Mapping[int, bool] = NOTHING,
    unlisted: "Unlisted" = (),
    threads: int = 1,
    stakes_of: Sequence[int] = (),
) -> Odds:
    """`assume` maps a coming game's index in the season's arrays to whether the home side wins."""
    simulator = _simulator(season, league, fit, day, seed, assume, unlisted)
    return odds_from(simulator, runs, threads, stakes_of)


def odds_from(simulator: "Simulator", runs: int, threads: int, stakes_of: Sequence[int]) -> Odds:
    from courtrank.transforms.simulation.bracket_stakes import BracketStakes
    from courtrank.transforms.simulation.projection import likeliest_postseason
    from courtrank.transforms.simulation.season_stakes import SeasonStakes
    from courtrank.transforms.simulation.tally import tally_runs

    start = simulator.start
    field, season, possible = start.field, start.field.season, start.possible
    regular, bracket = SeasonStakes(simulator, stakes_of), BracketStakes(start, stakes_of)
    watch, counters = regular.fixtures.tolist(), (regular.count, bracket.count)
    tally, counts, batch = tally_runs(simulator, runs, threads, watch, counters)
    stakes = dict([*regular.stakes(counts[0], runs), *bracket.stakes(counts[1], runs)])

    def by_team(values: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros((len(season.teams), *values.shape[1:]), values.dtype)
        spread[field.members] = values
        return spread

    def by_seed(places: NDArray[Any]) -> NDArray[Any]:
        seeds = np.zeros((field.seed.max(), len(field)), places.dtype)
        np.add.at(seeds, field.seed - 1, places)
        return by_team(seeds.T)

    def unmoved(game: int) -> list[Stake]:
        playoffs = by_team(tally.rounds[0] / runs).tolist()
        return [Stake([playoffs[side[game]]] * 2) for side in (season.home, season.away)]

    uncounted = field.wins_over_outsiders(start.day)
    wins, reached = np.arange(tally.wins.shape[1]), tally.wins.cumsum(axis=1)
    low, high = ((100 * reached >= percent * runs).argmax(axis=1) for percent in (5, 95))
    return Odds(
        is_simulated=by_team(np.ones(len(field), np.bool_)),
        expected_wins=by_team(tally.wins @ wins / runs + uncounted),
        wins_low=by_team(low + uncounted),
        wins_high=by_team(high + uncounted),
        p_play_in=by_team(tally.play_in / runs),
        p_avoid_play_in=by_team(tally.avoided_play_in / runs),
        p_division=by_team(tally.division / runs),
        seed_odds=by_seed(tally.places) / runs,
        seed_count=by_team(np.array([field.seed[g][-1] for g in field.groups])[field.group]),
        round_odds=by_team(tally.rounds.T / runs),
        round_names=(*(stage.name for stage in field.rules.rounds), "Champion"),
        can_reach=by_team(possible.can_reach.T),
        can_miss=by_team(possible.can_miss.T),
        can_take_seed=by_seed(start.holders),
        can_play_in=by_team(possible.can_play_in),
        can_skip_play_in=by_team(possible.can_skip_play_in),
        can_avoid_play_in=by_team(possible.can_avoid_play_in),
        can_win_division=by_team(start.can_win_division),
        can_lose_division=by_team(start.can_lose_division),
        has_play_in=field.graph.matches[0].round == 0,
        group=by_team(np.array(field.group_names)),
        series=likeliest_postseason(simulator, tally, batch),
        stakes=[stakes_row(season, game, stakes.get(game) or unmoved(game)) for game in stakes_of],
    )


def odds_frames(season: Season, odds: Odds) -> list[pl.DataFrame]:
    return list(map(pl.DataFrame, odds_columns(season, odds), SCHEMAS))


def odds_columns(season: Season, odds: Odds) -> tuple[Columns, ...]:
    """The tables of SCHEMAS. Lists cost far less than frames where many days are to be joined."""
    codes, shown = np.array(season.codes, object), np.flatnonzero(odds.is_simulated)
    is_open = odds.can_reach & odds.can_miss
    can_fail_to_avoid = odds.can_play_in | odds.can_miss[:, 0]
    chances = {
        "play_in": (odds.p_play_in, odds.can_play_in & odds.can_skip_play_in),
        "playoffs": (odds.p_playoffs, is_open[:, 0]),
        "finals": (odds.p_finals, is_open[:, -2]),
        "title": (odds.p_title, is_open[:, -1]),
    }
    if odds.has_play_in:
        chances["avoid_play_in"] = odds.p_avoid_play_in, odds.can_avoid_play_in & can_fail_to_avoid
    if odds.can_win_division.any():
        chances["division"] = odds.p_division, odds.can_win_division & odds.can_lose_division
    teams = {
        "team": codes,
        **{name: getattr(odds, name) for name in ("expected_wins", "wins_low", "wins_high")},
        **{f"p_{name}": chance for name, (chance, _) in chances.items()},
        **{f"is_{name}_settled": ~undecided for name, (_, undecided) in chances.items()},
        "seed_group": np.array([name or None for name in odds.group.tolist()], object),
    }
    nothing = np.full(len(codes), None)
    team, seed = np.nonzero(np.arange(odds.seed_odds.shape[1]) < odds.seed_count[:, None])
    is_only = odds.can_take_seed.sum(axis=1) == 1
    seeds = {
        "team": codes[team],
        "seed": seed + 1,
        "probability": odds.seed_odds[team, seed],
        "is_settled": ~odds.can_take_seed[team, seed] | is_only[team],
    }
    team, stage = np.nonzero(np.broadcast_to(odds.is_simulated[:, None], odds.round_odds.shape))
    rounds = {
        "team": codes[team],
        "round": stage + 1,
        "round_name": np.array(odds.round_names, object)[stage],
        "probability": odds.round_odds[team, stage],
        "is_settled": ~is_open[team, stage],
    }
    return (
        {name: teams.get(name, nothing)[shown].tolist() for name in TEAMS},
        {name: seeds[name].tolist() for name in SEEDS},
        {name: rounds[name].tolist() for name in ROUNDS},
        {name: [row[name] for row in odds.series] for name in LIKELY_BRACKET},
        {name: [row[name] for row in odds.stakes] for name in STAKES},
    )


def draw_bracket(
    season: Season,
    league: League,
    fit: Fit,
    day: int,
    *,
    seed: int,
    assume: Mapping[int, bool] = NOTHING,
    unlisted: "Unlisted" = (),
) -> pl.DataFrame:
    """One run's postseason, a series a row, with the play-in as round 0."""
    from courtrank.transforms.simulation.projection import drawn_postseason

    return pl.DataFrame(
        drawn_postseason(_simulator(season, league, fit, day, seed, assume, unlisted)), BRACKET
    )


def _simulator(
    season: Season,
    league: League,
    fit: Fit,
    day: int,
    seed: int,
    assume: Mapping[int, bool],
    unlisted: "Unlisted",
) -> "Simulator":
    from courtrank.transforms.simulation.simulator import Simulator
    from courtrank.transforms.simulation.starting_point import starting_point_on

    return Simulator(starting_point_on(season, league, int(day), assume, unlisted), fit, int(seed))
