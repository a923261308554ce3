"""Fit every model on one season, and give all that the warehouse stores about it as frames."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from math import comb
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl

from courtrank.roles import ROLES
from courtrank.transforms.arrays import day_date
from courtrank.transforms.compiling import sparing_the_compiler
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.registry import MODELS, model_named, run
from courtrank.transforms.models.win_matrix import WinMatrix
from courtrank.transforms.season import Season
from courtrank.transforms.simulation.eligibility import first_day_with_rules, why_no_odds
from courtrank.transforms.simulation.standings import standings
from courtrank.transforms.tables.forecasts import StoredForecasts
from courtrank.transforms.tables.hashes import context_hashes, fixtures_hash, players_hashes
from courtrank.transforms.tables.players import player_rows
from courtrank.transforms.tables.ratings import (
    Columns,
    all_rounded,
    dates,
    prior_columns,
    ranks,
    rating_columns,
    snapshot_columns,
)
from courtrank.transforms.tables.resumes import resumes
from courtrank.transforms.tables.series import series_rows

# Python fits so little in a second or two, and compiling takes ten or more. Each date with a
# result has work for every pair of teams.
FEW_RESULTS, FEW_TEAMS, FEW_DATES_BY_PAIRS = 200, 40, 30_000
# `map`, or that of a pool of threads.
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_MODELS = {"season": pl.Int32, "model": pl.String, "failure": pl.String}
_TEAMS = {
    "season": pl.Int32,
    **dict.fromkeys(["team", "name", "franchise", "conference", "division"], pl.String),
    "is_member": pl.Boolean,
}


class FitJob(msgspec.Struct, frozen=True, weakref=True):
    inputs: Inputs
    win_matrix: WinMatrix
    league: League
    models: list[str]  # a worker may not have the same plug-ins

    @classmethod
    def of(cls, inputs: Inputs, league: League) -> "FitJob":
        return cls(inputs, WinMatrix.of(inputs.season.among_members), league, list(MODELS))


class SeasonFrames(NamedTuple):
    states: pl.DataFrame
    models: pl.DataFrame  # season, model, and the `failure` of one that has no other rows for it
    snapshots: pl.DataFrame
    ratings: pl.DataFrame
    players: pl.DataFrame
    predictions: pl.DataFrame
    priors: pl.DataFrame
    standings: pl.DataFrame
    series: pl.DataFrame
    resumes: pl.DataFrame
    teams: pl.DataFrame


def joined_up_to(rows: int, fits: Iterable[SeasonFrames]) -> Iterator[SeasonFrames]:
    """Several seasons as one, whenever that many ratings have gathered."""
    batch: list[SeasonFrames] = []
    for frames in chain(fits, [None]):
        batch += [frames] if frames else []
        if batch and (not frames or sum(len(f.ratings) + len(f.players) for f in batch) >= rows):
            yield SeasonFrames(*map(pl.concat, zip(*batch, strict=True)))
            batch = []


def is_small(inputs: Inputs) -> bool:
    seasons = *inputs.earlier, inputs.season
    results = accumulate(season.is_played.sum() for season in seasons)
    is_short = all(count <= FEW_RESULTS for count in results)
    if not is_short or any(len(season.teams) > FEW_TEAMS for season in seasons):
        return False
    played_on = set(inputs.season.day[inputs.season.is_played])
    return len(played_on) * comb(len(inputs.season.teams), 2) <= FEW_DATES_BY_PAIRS


def fit_models(job: FitJob, each: Map = map) -> SeasonFrames:
    if is_small(job.inputs):
        # Python raises where compiled code goes on with an infinity, so a failure is not final.
        with suppress(ArithmeticError, ValueError), sparing_the_compiler():
            if not (frames := _frames(job, map)).models["failure"].count():
                return frames
    return _frames(job, each)


def _frames(job: FitJob, each: Map) -> SeasonFrames:
    """Built from arrays, a table at a time: a frame for each model would cost more than its fit."""
    season = job.win_matrix.with_season(job.inputs.season)
    inputs, league = replace(job.inputs, season=season), job.league
    record = season.record(season.counts)
    fits, failures = _fits(job.models, inputs, league, each)
    names = pl.Series([model.name for model, _ in fits], dtype=pl.Enum(job.models))
    codes, stored = pl.Series(season.codes), StoredForecasts(season)
    contexts = [(*context_hashes(model, inputs, league), model.unit) for model, _ in fits]
    by_name = {model.name: fit for model, fit in fits}
    forecaster = next((by_name[name] for name in ROLES.forecasts if name in by_name), None)
    tables = each(
        lambda build: build().with_columns(season=pl.lit(season.year, pl.Int32)),
        [
            partial(standings, season, league),
            partial(series_rows, season, league),
            partial(resumes, season, forecaster, league.resumes),
        ],
    )
    snapshots = _stacked(snapshot_columns(season, fit) for fit in by_name.values())
    ratings = _stacked(each(lambda fit: rating_columns(season, fit, record), by_name.values()))
    predictions = _stacked(each(lambda fit: all_rounded(stored.columns(fit)), by_name.values()))
    forecast_on = dates(predictions.pop("as_of"))
    priors = _stacked(prior_columns(season, fit) for _, fit in fits)
    day, model = snapshots.pop("day"), snapshots["model"]
    rated_on, rank = dates(season.days[ratings.pop("day")]), ranks(ratings.pop("rank"))
    of_players = pl.Series([text for m, _ in fits for text in players_hashes(m, inputs)])
    texts = zip(("parameters_hash", "prior_hash", "unit"), zip(*contexts, strict=True), strict=True)

    def frame(columns: Columns, **more: pl.Series) -> pl.DataFrame:
        """The columns `model`, `team` and `game_id` come as indexes."""
        labels = {"model": names, "team": codes, "game_id": season.game_id}
        series = {
            n: labels[n].gather(v) if n in labels else pl.Series(v, nan_to_null=True)
            for n, v in columns.items()
        }
        year = np.full(len(next(iter(series.values()))), season.year, np.int32)
        return pl.DataFrame({"season": year, **series, **more})

    standing_rows, finished_series, resume_rows = tables
    return SeasonFrames(
        _state(season, league),
        pl.DataFrame(
            [(season.year, name, failures.get(name)) for name in job.models], _MODELS, orient="row"
        ),
        frame(
            snapshots,
            as_of=dates(season.days[day]),
            results_hash=pl.Series([hashed.hex() for hashed in season.result_digests]).gather(day),
            players_hash=of_players.gather(model * len(season.days) + day),
            **{name: pl.Series(values).gather(model) for name, values in texts},
        ),
        frame(ratings, as_of=rated_on, rank=rank),
        player_rows({model.name: fit.rosters for model, fit in fits if fit.rosters}, names.dtype),
        frame(predictions, as_of=forecast_on),
        frame(priors),
        standing_rows,
        finished_series,
        resume_rows,
        _teams(season),
    )


def _fits(
    names: list[str], inputs: Inputs, league: League, each: Map
) -> tuple[list[tuple[Model, Fit]], dict[str, str]]:
    """A model that fails stops no other. Its cause is given by name."""
    failures = {}

    def attempt(name: str) -> tuple[Model, Fit] | None:
        try:
            if (model := model_named(name)).applies(inputs):
                return model, run(model, inputs, league)
        except InputError as error:
            failures[name] = str(error)
        return None

    return list(filter(None, each(attempt, names))), failures


def _state(season: Season, league: League) -> pl.DataFrame:
    latest = int(season.days[-1])
    fixtures = None if why_no_odds(season, league, latest) else fixtures_hash(season)
    schema = {"season": pl.Int32, "latest_date": pl.Date, "fixtures_hash": pl.String}
    state = pl.DataFrame([(season.year, day_date(latest), fixtures)], schema, orient="row")
    return state.with_columns(rules_from=day_date(first_day_with_rules(season, league)))


def _stacked(by_model: Iterable[Columns]) -> Columns:
    parts = list(by_model)
    stacked = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    lengths = [len(next(iter(part.values()))) for part in parts]
    return {**stacked, "model": np.arange(len(parts)).repeat(lengths)}


def _teams(season: Season) -> pl.DataFrame:
    rows = [
        (
            season.year,
            t.code,
            t.name,
            t.lineage,
            t.conference,
            t.division,
            bool(season.is_member[i]),
        )
        for i, t in enumerate(season.teams)
        if season.schedule.games[i] or season.is_expected[i]
    ]
    return pl.DataFrame(rows, _TEAMS, orient="row").with_columns(has_full_schedule="is_member")
