"""How the forecasts have fared: those published in advance, the backtest, and imported ones."""

from operator import itemgetter
from typing import NamedTuple

import polars as pl

from courtrank.report.league_day import LeagueDay, Row
from courtrank.transforms.models.evaluation import BASELINE, calibration, evaluate

SEASONS_SCORED = 3
_Z_95 = 1.959964
_RANKED_BY = ("log_loss", "margin_rmse", "total_rmse")


class Scored(NamedTuple):
    """Forecasts of games that have been played."""

    published: pl.DataFrame
    backtest: pl.DataFrame


def scored_forecasts(league_day: LeagueDay) -> Scored:
    seasons = list(range(league_day.season - SEASONS_SCORED + 1, league_day.season + 1))
    asked = {"seasons": seasons, "time_zone": league_day.league.time_zone}
    frames = (league_day.frame("scores.played", published=way, **asked) for way in (True, False))
    return Scored(*(frame.filter(pl.col("game_date") <= league_day.day) for frame in frames))


def track_record(league_day: LeagueDay, scored: Scored) -> dict[str, Row | None]:
    imported = [row["name"] for row in league_day.rows("imported")]
    forecaster = league_day.snapshot.model
    return {kind: _record(rows, forecaster, imported) for kind, rows in scored._asdict().items()}


def _record(played: pl.DataFrame, forecaster: str, imported: list[str]) -> Row | None:
    """Forecasters are ranked only on games that they all have, so each import has its table."""
    own = _on_games_of(played.filter(~pl.col("model").is_in(imported)), forecaster)
    if own.is_empty():
        return None
    rivals = {}
    for name in imported:
        pair = played.filter(pl.col("model").is_in([name, forecaster]))
        if len(shared := pair.filter(pl.len().over("game_id") == 2)):
            table = _table(shared)
            rows = [row for row in table["scores"] if row["model"] != BASELINE]
            # The better goes first, by the first score that both have.
            common = [score for score in _RANKED_BY if all(r[score] is not None for r in rows)]
            rivals[name] = table | {"scores": sorted(rows, key=itemgetter(*common, "model"))}
    return _table(own) | {"rivals": rivals, "bands": _with_intervals(calibration(own)).to_dicts()}


def _on_games_of(played: pl.DataFrame, model: str) -> pl.DataFrame:
    games = played.filter(model=model).select("game_id")
    return played.join(games, "game_id", "semi").filter(pl.len().over("model") == len(games))


def _table(played: pl.DataFrame) -> Row:
    # Rounded and sorted again, so that the order of a sum cannot change the page.
    scores = evaluate(played).with_columns(pl.col(pl.Float64).round(9))
    return {
        "games": played["game_id"].n_unique(),
        "since": played["game_date"].min(),
        "scores": scores.sort(*_RANKED_BY, "model", nulls_last=True).to_dicts(),
    }


def _with_intervals(bands: pl.DataFrame) -> pl.DataFrame:
    """Wilson's 95% interval for the share won, which holds up in a band of few games."""
    share, weight = pl.col("observed"), _Z_95**2 / pl.col("games")
    centre = (share + weight / 2) / (1 + weight)
    reach = (weight * share * (1 - share) + weight**2 / 4).sqrt() / (1 + weight)
    bands = bands.with_columns(low=centre - reach, high=centre + reach)
    return bands.drop("bin_low", "bin_high").with_columns(pl.col(pl.Float64).round(9).round(4))
