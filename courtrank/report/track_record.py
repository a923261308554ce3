"""How the forecasts have fared, and where the results came from."""

import polars as pl

from courtrank.report.league_day import LeagueDay, Row
from courtrank.transforms.models.evaluation import calibration, evaluate

SEASONS_SCORED = 3
_Z_95 = 1.959964


def track_record(league_day: LeagueDay) -> Row | None:
    first_season = league_day.season - SEASONS_SCORED + 1
    seasons = list(range(first_season, league_day.season + 1))
    played = league_day.frame("scores.played", seasons=seasons, published=False, time_zone="UTC")
    played = played.filter(pl.col("game_date") <= league_day.day).drop_nulls("home_win_probability")
    # Only forecasters that have every game can be ranked against each other.
    played = played.filter(pl.len().over("model") == pl.col("game_id").n_unique())
    if played.is_empty():
        return None
    scores = evaluate(played)
    return {
        "games": scores["games"].max(),
        "since": played["game_date"].min(),
        "scores": scores.to_dicts(),
        "bands": _with_intervals(calibration(played)).to_dicts(),
    }


def _with_intervals(bands: pl.DataFrame) -> pl.DataFrame:
    """Wilson's 95% interval for the share won, which holds up in a band of few games."""
    share, weight = pl.col("observed"), _Z_95**2 / pl.col("games")
    centre = (share + weight / 2) / (1 + weight)
    reach = (weight * share * (1 - share) + weight**2 / 4).sqrt() / (1 + weight)
    bands = bands.with_columns(low=centre - reach, high=centre + reach)
    return bands.drop("bin_low", "bin_high").with_columns(pl.col(pl.Float64).round(4))


def provenance(league_day: LeagueDay) -> Row:
    return {
        "sources": league_day.rows("sources", **league_day.key),
        "files": league_day.rows("files", season=league_day.season),
        "checks": league_day.rows("checks", season=league_day.season),
    }
