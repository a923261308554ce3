"""Forecasts on real seasons later than those that the parameters were fitted on, and tuning."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.evaluation import evaluate
from courtrank.transforms.season import build_seasons
from testbed import forecasts
from tests.transforms.models.leagues import LEAGUE, played


def test_nba_forecasts_are_sharp_calibrated_and_ahead_of_elo_every_season():
    ours = forecasts.held_out("nba", range(2016, 2024))
    _, our_error, lines_error = forecasts.total_errors(ours)
    assert our_error <= 1.03 * lines_error
    assert 0.78 <= forecasts.margin_coverage(ours) <= 0.82
    rows = forecasts.beside_the_market(ours)
    overall = evaluate(rows).filter(model="dynamic").row(0, named=True)
    assert overall["games"] == 10_198
    assert overall["log_loss"] <= 0.6202
    assert 0.93 <= overall["calibration_slope"] <= 1.07
    by_season = evaluate(rows, by_season=True).filter(model="dynamic")
    assert (by_season["vs_elo"] < 0).to_list() == [True] * 8


@pytest.mark.parametrize("league", ["wnba", "ncaam"])
def test_it_beats_elo_in_other_leagues(league):
    scores = evaluate(forecasts.held_out(league, [2024]))
    assert scores.filter(model="dynamic")["vs_elo"].item() < 0


def test_tuning_a_file_prints_usable_settings_that_forecast_better(tmp_path):
    rng = np.random.default_rng(0)
    games = played(rng, rng.normal(0, 0.5, 12), 400, 50, home_edge=1.5)
    file = tmp_path / "games.csv"
    games.select("home", "away", "home_score", "away_score", date="game_date").write_csv(file)
    words = ["--league", "made-up", "--through", "2024", "--rounds", "2"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.tune", file, *words], cwd=Path(__file__).parents[3]
    )
    (tmp_path / "leagues").mkdir()
    (tmp_path / "leagues/made-up.toml").write_bytes(printed)
    tuned = load_league("made-up", tmp_path)
    before, after = (
        evaluate(forecasts.predictions(build_seasons(games, league), league, [2024]))
        .filter(model="dynamic")["log_loss"]
        .item()
        for league in (LEAGUE, tuned)
    )
    assert dynamic.MODEL.settings(tuned).home > dynamic.MODEL.settings(LEAGUE).home
    assert after < before
