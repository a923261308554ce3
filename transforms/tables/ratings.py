"""Everything that the warehouse stores about one season, as frames."""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Floats, Ints, day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Fit, Inputs, Model, Prior
from courtrank.transforms.models.registry import MODELS, run, season_before
from courtrank.transforms.models.results_so_far import carried_counts
from courtrank.transforms.models.win_matrix import WinMatrix
from courtrank.transforms.season import REGULAR, Season, digest
from courtrank.transforms.simulation.eligibility import first_day_with_rules, why_no_odds
from courtrank.transforms.simulation.standings import standings
from courtrank.transforms.tables.forecasts import StoredForecasts
from courtrank.transforms.tables.players import player_rows
from courtrank.transforms.tables.series import series_rows

# Finer than any solver's tolerance, so equal teams tie exactly and the file compresses well.
DECIMALS = 10
# Raise it when the frames below change for the same inputs, so that seasons are rebuilt.
REVISION = 3

Columns = dict[str, NDArray[Any]]
_MODELS = {"season": pl.Int32, "model": pl.String, "failure": pl.String}
_TEAMS = {
    "season": pl.Int32,
    **dict.fromkeys(["team", "name", "franchise", "conference", "division"], pl.String),
    "has_full_schedule": pl.Boolean,
}


class FitJob(msgspec.Struct, frozen=True, weakref=True):
    inputs: Inputs
    win_matrix: WinMatrix
    league: League
    models: list[str]  # a worker may not have the same plug-ins

    @classmethod
    def of(cls, inputs: Inputs, league: League) -> "FitJob":
        return cls(inputs, WinMatrix.of(inputs.season), league, list(MODELS))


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
    teams: pl.DataFrame


def model_named(name: str) -> Model:
    if not (model := MODELS.get(name) or MODELS.get(name.lower())):
        raise InputError(f"There is no model {name!r}. Use one of {', '.join(MODELS)}.")
    return model


def context_hashes(model: Model, inputs: Inputs, league: League) -> tuple[str, str]:
    """Hashes of a model's parameters and of its prior: its inputs beside the season's results."""
    settings = model.settings(league)
    parameters = digest(msgspec.json.encode([model.revision, settings], order="sorted"))
    prior = model.memory(inputs, settings) if model.memory else b""
    draws, games, had_margins = carried_counts(before := season_before(model, inputs))
    if before and (draws or not had_margins):
        prior = digest(prior, f"{draws} {games} {had_margins}".encode())
    return parameters.hex(), prior.hex()


def players_hashes(model: Model, inputs: Inputs) -> list[str]:
    """By day. They are empty for a model that takes nothing from box scores or absences."""
    return [each.hex() for each in model.players_digests(inputs)] or [""] * len(inputs.season.days)


def fingerprint(inputs: Inputs, league: League, games_hash: int) -> str:
    """Changes whenever `fit_models` could, so an unchanged season need not be fitted."""
    contexts = {
        m.name: (*context_hashes(m, inputs, league), digest(*m.players_digests(inputs)))
        for m in MODELS.values()
        if m.applies(inputs)
    }
    rules = [league.formats, league.full_schedule_share, league.calendar(inputs.season.year)]
    rules += [entry for entry in league.brackets if entry.season == inputs.season.year]
    facts = [REVISION, games_hash, contexts, rules, inputs.season.teams]
    return digest(msgspec.json.encode(facts, order="sorted")).hex()


def joined_up_to(rows: int, fits: Iterable[SeasonFrames]) -> Iterator[SeasonFrames]:
    """Several seasons as one, whenever that many ratings have gathered."""
    batch: list[SeasonFrames] = []
    for frames in chain(fits, [None]):
        batch += [frames] if frames else []
        if batch and (not frames or sum(len(f.ratings) + len(f.players) for f in batch) >= rows):
            yield SeasonFrames(*map(pl.concat, zip(*batch, strict=True)))
            batch = []


def fixtures_hash(season: Season) -> str:
    """Of the games still to play. It is empty once there are none."""
    games = ~season.is_played & ((season.stage == REGULAR) | season.is_coming(season.days[-1]))
    codes = np.array(season.codes)
    columns = season.day, codes[season.home], codes[season.away], season.is_neutral
    fixtures = [column[games].tolist() for column in columns]
    return digest(msgspec.json.encode(fixtures)).hex() if games.any() else ""


def fit_models(job: FitJob) -> SeasonFrames:
    """Built from arrays, a table at a time: a frame for each model would cost more than its fit."""
    season = job.win_matrix.with_season(job.inputs.season)
    inputs, league = replace(job.inputs, season=season), job.league
    record = season.record(season.counts)
    fits, failures = _fits(job.models, inputs, league)
    names = pl.Series([model.name for model, _ in fits], dtype=pl.Enum(job.models))
    codes, stored = pl.Series(season.codes), StoredForecasts(season)
    contexts = [(*context_hashes(model, inputs, league), model.unit) for model, _ in fits]
    snapshots = _stacked(_snapshots(fit) for _, fit in fits)
    ratings = _stacked(rating_columns(fit, record) for _, fit in fits)
    predictions = _stacked(_all_rounded(stored.columns(fit)) for _, fit in fits)
    forecast_on = dates(predictions.pop("as_of"))
    priors = _stacked(_priors(season, fit) for _, fit in fits)
    day, model = snapshots.pop("day"), snapshots["model"]
    rated_on = dates(season.days[ratings.pop("day")])
    of_players = pl.Series([text for m, _ in fits for text in players_hashes(m, inputs)])
    texts = zip(("parameters_hash", "prior_hash", "unit"), zip(*contexts, strict=True), strict=True)

    def frame(columns: Columns, **more: pl.Series) -> pl.DataFrame:
        """The columns `model`, `team` and `game_id` come as indexes."""
        labels = {"model": names, "team": codes, "game_id": season.game_id}
        series = {n: labels[n].gather(v) if n in labels else v for n, v in columns.items()}
        year = np.full(len(next(iter(series.values()))), season.year, np.int32)
        return pl.DataFrame({"season": year, **series, **more}, nan_to_null=True)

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
        frame(ratings, as_of=rated_on),
        player_rows({model.name: fit.rosters for model, fit in fits if fit.rosters}, names.dtype),
        frame(predictions, as_of=forecast_on),
        frame(priors),
        standings(season, league).with_columns(season=pl.lit(season.year, pl.Int32)),
        series_rows(season, league).with_columns(season=pl.lit(season.year, pl.Int32)),
        _teams(season, league),
    )


def _fits(
    names: list[str], inputs: Inputs, league: League
) -> tuple[list[tuple[Model, Fit]], dict[str, str]]:
    """A model that fails stops no other. Its cause is given by name."""
    fits, failures = [], {}
    for name in names:
        try:
            if (model := model_named(name)).applies(inputs):
                fits.append((model, run(model, inputs, league)))
        except (Exception, SystemExit) as error:
            failures[name] = str(error) if isinstance(error, InputError) else _cause(error)
    return fits, failures


def _cause(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r}, in {Path(place.filename).name} at line {place.lineno}"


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


def dates(days: Ints) -> pl.Series:
    return pl.Series(days.astype(np.int32)).cast(pl.Date)


def _rounded(values: Floats) -> Floats:
    return values.round(DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def _all_rounded(columns: Columns) -> Columns:
    return {name: _rounded(v) if v.dtype.kind == "f" else v for name, v in columns.items()}


def _snapshots(fit: Fit) -> Columns:
    days, (stretch, playoff_home) = len(fit.rating), fit.playoffs or (None, None)
    by_day = {
        "home_advantage": fit.home_advantage,
        "points_per_unit": fit.points_per_unit,
        "logit_per_unit": fit.logit_per_unit,
        "margin_per_unit": fit.forecast_points,
        "noise": fit.noise,
        "draw_rate": fit.draw_rate,
        "scoring_level": fit.scoring.level if fit.scoring else None,
        "playoff_stretch": stretch,
        "playoff_home": playoff_home,
    }
    day = np.flatnonzero(np.isfinite(fit.rating).any(axis=1))
    return {
        "day": day,
        "is_regularized": fit.is_regularized[day],
        "caution": np.full(len(day), fit.caution, float),
        "drift_variance": np.full(len(day), fit.drift_variance, float),
        **{name: _rounded(np.full(days, values, float)[day]) for name, values in by_day.items()},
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
    errors, scoring, lineup = (
        np.full(len(cell), np.nan) if values is None else _rounded(values.take(cell))
        for values in (fit.std_error, fit.scoring.team if fit.scoring else None, fit.lineup)
    )
    wins, losses, draws = (counts.take(cell).astype(np.int32) for counts in record)
    return {
        "day": day,
        "team": team,
        "rank": rank[is_rated],
        "rating": rating.take(cell),
        "std_error": errors,
        "scoring": scoring,
        "lineup": lineup,
        "wins": wins,
        "losses": losses,
        "draws": draws,
    }


def _priors(season: Season, fit: Fit) -> Columns:
    prior = fit.prior or Prior(*np.empty((4, 0)))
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
