"""Everything that the warehouse stores about one season, as frames."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from transforms.arrays import Floats, Ints
from transforms.errors import InputError
from transforms.forecast import predict_games
from transforms.league import League
from transforms.models.interface import Fit, Inputs, Model
from transforms.models.registry import MODELS
from transforms.season import Season, digest
from transforms.simulation.standings import standings

# Finer than any solver's tolerance, so equal teams tie exactly and the file compresses well.
DECIMALS = 10
# Raise it when the frames below change for the same inputs, so that seasons are rebuilt.
REVISION = 1


class SeasonFrames(NamedTuple):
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
    """Changes whenever `season_frames` could, so an unchanged season need not be fitted."""
    contexts = [context_hashes(model, inputs, league) for model in MODELS.values()]
    rules = [league.formats, league.full_schedule_share, league.calendar(inputs.season.year)]
    facts = [REVISION, games_hash, contexts, rules, inputs.season.teams]
    return digest(msgspec.json.encode(facts, order="sorted")).hex()


def season_frames(inputs: Inputs, league: League) -> SeasonFrames:
    season = inputs.season
    record = season.record(season.counts)
    fits = [(model, model.fit(inputs, model.settings(league))) for model in MODELS.values()]
    frames = (
        _by_model((m, _snapshots(inputs, league, m, fit)) for m, fit in fits),
        _by_model((m, rating_rows(season, fit, record)) for m, fit in fits),
        _by_model((m, _predictions(season, m, fit)) for m, fit in fits),
        _by_model((m, _priors(season, fit)) for m, fit in fits if fit.prior),
        standings(season, league),
        _teams(season, league),
    )
    year = pl.lit(season.year, pl.Int32)
    return SeasonFrames(*(frame.with_columns(season=year) for frame in frames))


def _by_model(frames: Iterable[tuple[Model, pl.DataFrame]]) -> pl.DataFrame:
    return pl.concat(frame.with_columns(model=pl.lit(model.name)) for model, frame in frames)


def dates(days: Ints) -> pl.Series:
    return pl.Series(days.astype(np.int32)).cast(pl.Date)


def _rounded(values: Floats) -> Floats:
    return values.round(DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def _snapshots(inputs: Inputs, league: League, model: Model, fit: Fit) -> pl.DataFrame:
    season = inputs.season
    parameters_hash, prior_hash = context_hashes(model, inputs, league)
    columns = {
        "as_of": dates(season.days),
        "results_hash": [hashed.hex() for hashed in season.result_digests],
        "prior_hash": prior_hash,
        "parameters_hash": parameters_hash,
        "unit": model.unit,
        "home_advantage": _rounded(fit.home_advantage),
        "is_regularized": fit.is_regularized,
        "points_per_unit": _rounded(fit.points_per_unit),
        "logit_per_unit": _rounded(fit.logit_per_unit),
        "caution": float(model.caution),
        "drift_variance": float(fit.drift_variance),
    }
    return pl.DataFrame(columns).filter(np.isfinite(fit.rating).sum(axis=1) > 0)


def rating_rows(season: Season, fit: Fit, record: tuple[Ints, Ints, Ints]) -> pl.DataFrame:
    """One row for each rated team on each day, best first. Equal ratings share a rank."""
    rating = _rounded(fit.rating)
    order = np.argsort(-rating.round(DECIMALS - 2), axis=1, kind="stable")  # NaN goes last
    ranked = np.take_along_axis(rating, order, axis=1).round(DECIMALS - 2)
    is_new_rank = np.diff(ranked, axis=1, prepend=np.inf) != 0
    rank = np.maximum.accumulate(is_new_rank * np.arange(1, rating.shape[1] + 1), axis=1)
    is_rated = ~np.isnan(ranked)
    day, team = np.nonzero(is_rated)[0], order[is_rated]
    cell = day * rating.shape[1] + team
    errors = np.full(len(cell), np.nan) if fit.std_error is None else fit.std_error.take(cell)
    wins, losses, draws = (counts.take(cell).astype(np.int32) for counts in record)
    return pl.DataFrame(
        {
            "as_of": dates(season.days[day]),
            "team": pl.Series(season.codes).gather(team),
            "rank": rank[is_rated].astype(np.int32),
            "rating": rating.take(cell),
            "std_error": pl.Series(_rounded(errors), nan_to_null=True),
            "wins": wins,
            "losses": losses,
            "draws": draws,
        }
    )


def _predictions(season: Season, model: Model, fit: Fit) -> pl.DataFrame:
    probability, margin = predict_games(season, model, fit)
    return pl.DataFrame(
        {
            "game_id": season.game_id,
            "home_win_probability": _rounded(probability),
            "home_margin": _rounded(margin),
        }
    )


def _priors(season: Season, fit: Fit) -> pl.DataFrame:
    assert fit.prior
    columns = {name: _rounded(values) for name, values in vars(fit.prior).items()}
    frame = pl.DataFrame({"team": season.codes, **columns}, nan_to_null=True)
    return frame.filter(season.is_known.sum(axis=0) > 0)


def _teams(season: Season, league: League) -> pl.DataFrame:
    listed = np.bincount(np.concatenate([season.home, season.away]), minlength=len(season.teams))
    has_full_schedule = listed >= league.full_schedule_share * np.quantile(listed[listed > 0], 0.9)
    rows = [(t.code, t.name, t.lineage, t.conference, t.division) for t in season.teams]
    schema = dict.fromkeys(["team", "name", "franchise", "conference", "division"], pl.String)
    teams = pl.DataFrame(rows, schema, orient="row")
    teams = teams.with_columns(has_full_schedule=has_full_schedule)
    return teams.filter((listed > 0) | season.is_expected)
