"""The odds that the warehouse stores for chosen days of one season, as frames."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from msgspec import Struct
from msgspec.structs import astuple

from courtrank.transforms.arrays import day_date
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import model_named, run
from courtrank.transforms.season import digest
from courtrank.transforms.simulation.odds import odds_frames, rules_digest, simulate
from courtrank.transforms.simulation.stakes import next_games
from courtrank.transforms.tables.hashes import (
    context_hashes,
    fixtures_hash,
    players_hashes,
)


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


def snapshot_seed(league: str, day: int, model: str) -> int:
    """From the snapshot's key, so that its odds repeat exactly."""
    return int.from_bytes(digest(f"{league} {day} {model}".encode())[:7])


def odds_snapshots(job: OddsJob) -> OddsFrames:
    inputs, league, model_name, days, runs = astuple(job)
    season, model = inputs.season, model_named(model_name)
    fit = run(model, inputs, league)
    parameters_hash, prior_hash = context_hashes(model, inputs, league)
    daily, fixtures = [], fixtures_hash(season)
    of_players = players_hashes(model, inputs)
    for day in days:
        seed = snapshot_seed(league.key, day, model.name)
        games = next_games(season, day)
        odds = simulate(season, league, fit, day, runs=runs, seed=seed, stakes_of=games)
        key = {
            "model": model.name,
            "runs": runs,
            "results_hash": season.result_digests[day - season.days[0]].hex(),
            "prior_hash": prior_hash,
            "parameters_hash": parameters_hash,
            "players_hash": of_players[day - season.eve],
            "rules_hash": rules_digest(season, league, day),
            "fixtures_hash": fixtures,
            "has_earlier_season": bool(inputs.earlier),
        }
        daily.append((pl.DataFrame([key]), *odds_frames(season, odds)))
    return OddsFrames(*(_dated(f, season.year, days) for f in zip(*daily, strict=True)))


def _dated(frames: Sequence[pl.DataFrame], year: int, days: Sequence[int]) -> pl.DataFrame:
    as_of = [day_date(day) for day in days]
    index = [i for i, frame in enumerate(frames) for _ in range(len(frame))]
    return pl.concat(frames).with_columns(
        season=pl.lit(year), as_of=pl.Series(as_of).gather(pl.Series(index, dtype=pl.UInt32))
    )
