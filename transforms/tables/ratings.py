"""Everything that the warehouse stores about one season, as frames."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Floats, Ints, day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.models.forecast import predict_games
from courtrank.transforms.models.interface import Fit, Inputs, Model, Prior
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.models.win_matrix import WinMatrix
from courtrank.transforms.season import REGULAR, Season, digest
from courtrank.transforms.simulation.eligibility import why_no_odds
from courtrank.transforms.simulation.standings import standings

# Finer than any solver's tolerance, so equal teams tie exactly and the file compresses well.
DECIMALS = 10
# Raise it when the frames below change for the same inputs, so that seasons are rebuilt.
REVISION = 2

Columns = dict[str, NDArray[Any]]
_TEAMS = {
    "season": pl.Int32,
    **dict.fromkeys(["team", "name", "franchise", "conference", "division"], pl.String),
    "has_full_schedule": pl.Boolean,
}


class FitJob(msgspec.Struct, frozen=True, weakref=True):
    inputs: Inputs
    win_matrix: WinMatrix
    league: League


class SeasonFrames(NamedTuple):
    states: pl.DataFrame
    snapshots: pl.DataFrame
    ratings: pl.DataFrame
    predictions: pl.DataFrame
    priors: pl.DataFrame
    standings: pl.DataFrame
    teams: pl.DataFrame


def model_named(name: str) -> Model:
    if name.lower() not in MODELS:
        raise InputError(f"There is no model {name!r}. Use one of {', '.join(MODELS)}.")
    return MODELS[name.lower()]


def context_hashes(model: Model, inputs: Inputs, league: League) -> tuple[str, str]:
    """Hashes of a model's parameters and of its prior: its inputs beside the season's results."""
    settings = model.settings(league)
    parameters = digest(msgspec.json.encode([model.revision, settings], order="sorted"))
    return parameters.hex(), model.memory(inputs, settings).hex() if model.memory else ""


def fingerprint(inputs: Inputs, league: League, games_hash: int) -> str:
    """Changes whenever `fit_models` could, so an unchanged season need not be fitted."""
    contexts = [context_hashes(model, inputs, league) for model in MODELS.values()]
    rules = [league.formats, league.full_schedule_share, league.calendar(inputs.season.year)]
    rules += [entry for entry in league.brackets if entry.season == inputs.season.year]
    facts = [REVISION, games_hash, contexts, rules, inputs.season.teams]
    return digest(msgspec.json.encode(facts, order="sorted")).hex()


def joined_up_to(rows: int, fits: Iterable[SeasonFrames]) -> Iterator[SeasonFrames]:
    """Several seasons as one, whenever that many ratings have gathered."""
    batch: list[SeasonFrames] = []
    for frames in chain(fits, [None]):
        batch += [frames] if frames else []
        if batch and (not frames or sum(len(each.ratings) for each in batch) >= rows):
            yield SeasonFrames(*map(pl.concat, zip(*batch, strict=True)))
            batch = []


def fixtures_hash(season: Season) -> str:
    """Of the regular-season games still to play. It is empty once there are none."""
    games = ~season.is_played & (season.stage == REGULAR)
    codes = np.array(season.codes)
    columns = season.day, codes[season.home], codes[season.away], season.is_neutral
    fixtures = [column[games].tolist() for column in columns]
    return digest(msgspec.json.encode(fixtures)).hex() if games.any() else ""


def fit_models(job: FitJob) -> SeasonFrames:
    """Built from arrays, a table at a time: a frame for each model would cost more than its fit."""
    season = job.win_matrix.with_season(job.inputs.season)
    inputs, league = replace(job.inputs, season=season), job.league
    record = season.record(season.counts)
    fits = [(model, model.fit(inputs, model.settings(league))) for model in MODELS.values()]
    names, codes = pl.Series(list(MODELS), dtype=pl.Enum(list(MODELS))), pl.Series(season.codes)
    contexts = [(*context_hashes(model, inputs, league), model.unit) for model in MODELS.values()]
    snapshots = _stacked(_snapshots(model, fit) for model, fit in fits)
    ratings = _stacked(rating_columns(fit, record) for _, fit in fits)
    predictions = _stacked(_predictions(season, model, fit) for model, fit in fits)
    priors = _stacked(_priors(season, fit) for _, fit in fits)
    day, model = snapshots.pop("day"), snapshots["model"]
    rated_on = dates(season.days[ratings.pop("day")])
    texts = zip(("parameters_hash", "prior_hash", "unit"), zip(*contexts, strict=True), strict=True)

    def frame(columns: Columns, **more: pl.Series) -> pl.DataFrame:
        """The columns `model` and `team` come as indexes."""
        labels = {"model": names, "team": codes}
        series = {n: labels[n].gather(v) if n in labels else v for n, v in columns.items()}
        year = np.full(len(next(iter(series.values()))), season.year, np.int32)
        return pl.DataFrame({"season": year, **series, **more}, nan_to_null=True)

    return SeasonFrames(
        _state(season, league),
        frame(
            snapshots,
            as_of=dates(season.days[day]),
            results_hash=pl.Series([hashed.hex() for hashed in season.result_digests]).gather(day),
            **{name: pl.Series(values).gather(model) for name, values in texts},
        ),
        frame(ratings, as_of=rated_on),
        frame(predictions, game_id=pl.concat([season.game_id] * len(fits))),
        frame(priors),
        standings(season, league).with_columns(season=pl.lit(season.year, pl.Int32)),
        _teams(season, league),
    )


def _state(season: Season, league: League) -> pl.DataFrame:
    latest = int(season.days[-1])
    fixtures = None if why_no_odds(season, league, latest) else fixtures_hash(season)
    schema = {"season": pl.Int32, "latest_date": pl.Date, "fixtures_hash": pl.String}
    return pl.DataFrame([(season.year, day_date(latest), fixtures)], schema, orient="row")


def _stacked(by_model: Iterable[Columns]) -> Columns:
    parts = list(by_model)
    stacked = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    lengths = [len(next(iter(part.values()))) for part in parts]
    return {**stacked, "model": np.arange(len(parts)).repeat(lengths)}


def dates(days: Ints) -> pl.Series:
    return pl.Series(days.astype(np.int32)).cast(pl.Date)


def _rounded(values: Floats) -> Floats:
    return values.round(DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def _snapshots(model: Model, fit: Fit) -> Columns:
    day = np.flatnonzero(np.isfinite(fit.rating).any(axis=1))
    return {
        "day": day,
        "home_advantage": _rounded(fit.home_advantage[day]),
        "is_regularized": fit.is_regularized[day],
        "points_per_unit": _rounded(fit.points_per_unit[day]),
        "logit_per_unit": _rounded(fit.logit_per_unit[day]),
        "caution": np.full(len(day), model.caution, float),
        "drift_variance": np.full(len(day), fit.drift_variance, float),
    }


def rating_columns(fit: Fit, record: tuple[Ints, Ints, Ints]) -> Columns:
    """One row for each rated team on each day, best first. Equal ratings share a rank."""
    rating, teams = _rounded(fit.rating), fit.rating.shape[1]
    weakness = -rating.round(DECIMALS - 2)
    order = np.argsort(weakness, axis=1, kind="stable")  # NaN goes last
    ranked = np.take_along_axis(weakness, order, axis=1)
    is_new_rank = np.diff(ranked, axis=1, prepend=np.inf) != 0
    rank = np.maximum.accumulate(is_new_rank * np.arange(1, teams + 1, dtype=np.int32), axis=1)
    is_rated = ~np.isnan(ranked)
    day, team = np.nonzero(is_rated)[0], order[is_rated]
    cell = day * teams + team
    errors = np.full(len(cell), np.nan) if fit.std_error is None else fit.std_error.take(cell)
    wins, losses, draws = (counts.take(cell).astype(np.int32) for counts in record)
    return {
        "day": day,
        "team": team,
        "rank": rank[is_rated],
        "rating": rating.take(cell),
        "std_error": _rounded(errors),
        "wins": wins,
        "losses": losses,
        "draws": draws,
    }


def _predictions(season: Season, model: Model, fit: Fit) -> Columns:
    probability, margin = predict_games(season, model, fit)
    return {"home_win_probability": _rounded(probability), "home_margin": _rounded(margin)}


def _priors(season: Season, fit: Fit) -> Columns:
    prior = fit.prior or Prior(*np.empty((3, 0)))
    team = np.flatnonzero(season.is_known[:, : len(prior.mean)].any(axis=0))
    return {"team": team, **{name: _rounded(values[team]) for name, values in vars(prior).items()}}


def _teams(season: Season, league: League) -> pl.DataFrame:
    listed = np.bincount(np.concatenate([season.home, season.away]), minlength=len(season.teams))
    is_full = listed >= league.full_schedule_share * np.quantile(listed[listed > 0], 0.9)
    rows = [
        (season.year, t.code, t.name, t.lineage, t.conference, t.division, bool(is_full[i]))
        for i, t in enumerate(season.teams)
        if listed[i] or season.is_expected[i]
    ]
    return pl.DataFrame(rows, _TEAMS, orient="row")
