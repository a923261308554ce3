"""The odds that the warehouse stores for chosen days of one season, as frames."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import astuple, replace

from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import model_named, run
from courtrank.transforms.season import REGULAR, Season, digest
from courtrank.transforms.simulation.eligibility import field_on, rules_digests
from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.odds import SCHEMAS, Columns, odds_columns, odds_from
from courtrank.transforms.simulation.stakes import next_games
from courtrank.transforms.tables.hashes import (
    context_hashes,
    fixtures_hash,
    players_hashes,
)

# Each job fits its season again. In a large league it has fewer days, since its rows of seeds grow
# with the pairs of teams.
FEWEST_DAYS, DAYS_PER_JOB, PAIRS_PER_JOB = 10, 125, 1_000_000


class OddsJob(Struct, frozen=True, weakref=True):
    inputs: Inputs
    league: League
    model: str
    days: Sequence[int]
    runs: int


class OddsFrames(NamedTuple):
    dates: pl.DataFrame
    odds: pl.DataFrame
    seed_odds: pl.DataFrame
    round_odds: pl.DataFrame
    series_odds: pl.DataFrame
    stakes: pl.DataFrame


def in_jobs(whole: OddsJob, idle_cores: int = 1) -> list[OddsJob]:
    """Each takes days from the whole season, since early days cost the most."""
    most = min(DAYS_PER_JOB, max(PAIRS_PER_JOB // len(whole.inputs.season.teams) ** 2, FEWEST_DAYS))
    count = max(math.ceil(len(whole.days) / most), min(idle_cores, len(whole.days) // FEWEST_DAYS))
    return [replace(whole, days=whole.days[first::count]) for first in range(count)]


def snapshot_seed(league: str, day: int, model: str) -> int:
    """From the snapshot's key, so that its odds repeat exactly."""
    return int.from_bytes(digest(f"{league} {day} {model}".encode())[:7])


def odds_snapshots(job: OddsJob) -> OddsFrames:
    from courtrank.transforms.simulation.simulator import Simulator
    from courtrank.transforms.simulation.starting_point import starting_point

    inputs, league, model_name, days, runs = astuple(job)
    season, model = inputs.season, model_named(model_name)
    fit = run(model, inputs, league)
    parameters_hash, prior_hash = context_hashes(model, inputs, league)
    daily, fixtures = [], fixtures_hash(season)
    of_players = players_hashes(model, inputs)
    fields: dict[str, Field | None] = {}  # days with the same rules share their bracket's layout
    for day, rules in zip(days, rules_digests(season, league, days), strict=True):
        field = fields[rules] = fields.get(rules) or field_on(season, league, day)
        assert field, "a job has only days with odds"
        seed = snapshot_seed(league.key, day, model.name)
        simulator = Simulator(starting_point(field, league, day, {}), fit, seed)
        odds = odds_from(simulator, runs, 1, _worth_storing(season, day))
        key = {
            "model": model.name,
            "runs": runs,
            "results_hash": season.result_digests[day - season.days[0]].hex(),
            "prior_hash": prior_hash,
            "parameters_hash": parameters_hash,
            "players_hash": of_players[day - season.eve],
            "rules_hash": rules,
            "fixtures_hash": fixtures,
            "has_earlier_season": bool(inputs.earlier),
        }
        daily.append(({name: [value] for name, value in key.items()}, *odds_columns(season, odds)))
    tables = zip(zip(*daily, strict=True), (None, *SCHEMAS), strict=True)
    return OddsFrames(*(_dated(table, schema, season.year, days) for table, schema in tables))


def _worth_storing(season: Season, day: int) -> list[int]:
    """A regular-season game's stakes need a seeding of their own, so a backfill skips them."""
    is_old = season.is_played & (season.stage == REGULAR)
    return [game for game in next_games(season, day) if not is_old[game]]


def _dated(
    daily: Sequence[Columns], schema: pl.Schema | None, year: int, days: Sequence[int]
) -> pl.DataFrame:
    columns = {name: list(chain.from_iterable(day[name] for day in daily)) for name in daily[0]}
    as_of = np.repeat(days, [len(next(iter(day.values()))) for day in daily])
    return pl.DataFrame(columns, schema).with_columns(
        season=pl.lit(year), as_of=pl.Series(as_of, dtype=pl.Int32).cast(pl.Date)
    )
