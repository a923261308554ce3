import math
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

from courtrank.transforms.models.evaluation import calibration, calibration_slope, evaluate


def forecasts(outcomes, **chances):
    """One game a day, and one forecast of it from each named model."""
    games = pl.DataFrame({"outcome": outcomes}, {"outcome": pl.Float64}).with_columns(
        season=2024,
        game_id=pl.int_range(pl.len()).cast(pl.String),
        game_date=pl.Series([date(2024, 1, 1) + timedelta(i) for i in range(len(outcomes))]),
        is_neutral=False,
    )
    return pl.concat(
        games.with_columns(model=pl.lit(model), home_win_probability=pl.Series(values))
        for model, values in chances.items()
    )


def score(predictions, model):
    return evaluate(predictions).filter(model=model).row(0, named=True)


def test_scores_match_a_hand_calculation_with_a_toss_up():
    row = score(forecasts([1, 0, 1], elo=[0.8, 0.6, 0.5]), "elo")
    assert row["games"] == 3
    assert row["log_loss"] == pytest.approx(-math.log(0.8 * 0.4 * 0.5) / 3)
    assert row["brier"] == pytest.approx((0.04 + 0.36 + 0.25) / 3)
    assert row["accuracy"] == 0.5


def test_where_games_are_drawn_three_results_are_scored():
    rows = forecasts([1, 0, 0.5], elo=[0.5, 0.5, 0.3], silent=[0.5, 0.5, 0.5])
    rows = rows.with_columns(draw_probability=pl.Series([0.2, 0.3, 0.4, None, None, None]))
    row = score(rows, "elo")
    assert row["log_loss"] == pytest.approx(-math.log(0.5 * 0.2 * 0.4) / 3)
    squares = [0.5, 0.2, 0.3], [0.5, 0.3, 0.8], [0.3, 0.6, 0.3]
    assert row["brier"] == pytest.approx(np.square(squares).sum() / 2 / 3)
    assert row["accuracy"] == pytest.approx(2 / 3)
    # With no word on draws, it is given the rate so far: 1/2, 1/3 and 1/4.
    assert score(rows, "silent")["log_loss"] == pytest.approx(-math.log(1 / 4 / 3 / 4) / 3)


def test_the_difference_from_elo_is_paired_by_game():
    rows = forecasts([1, 1, 1, 1], elo=[0.5, 0.6, 0.7, 0.8], ours=[0.6, 0.6, 0.9, 0.1])
    rows = rows.filter((pl.col("model") != "elo") | (pl.col("game_id") != "3"))
    gaps = np.log([0.5 / 0.6, 1, 0.7 / 0.9])
    reach = 1.959964 * gaps.std(ddof=1) / math.sqrt(3)
    row = score(rows.sample(fraction=1, shuffle=True, seed=1), "ours")
    found = row["vs_elo_low"], row["vs_elo"], row["vs_elo_high"]
    assert found == pytest.approx(gaps.mean() + np.array([-reach, 0, reach]))


def test_the_baseline_knows_only_earlier_days_and_ignores_neutral_games():
    rows = forecasts([1, 1, 1, 0, 1], elo=[0.5] * 5).with_columns(
        is_neutral=pl.Series([False, True, False, False, False]),
        game_date=pl.Series([date(2024, 1, day) for day in (1, 2, 3, 3, 4)]),
    )
    chances_given_to_the_results = [1 / 2, 1 / 2, 2 / 3, 1 / 3, 3 / 5]
    expected = -np.log(chances_given_to_the_results).mean()
    assert score(rows, "home_only")["log_loss"] == pytest.approx(expected)


def test_by_season_gives_each_season_its_rows_best_first():
    rows = forecasts([1, 1, 1, 1], elo=[0.9, 0.9, 0.1, 0.1])
    rows = rows.with_columns(season=pl.Series([2023, 2023, 2024, 2024]))
    assert evaluate(rows, by_season=True).select("season", "model", "games").rows() == [
        (2023, "elo", 2), (2023, "home_only", 2), (2024, "home_only", 2), (2024, "elo", 2),
    ]  # fmt: skip


@pytest.mark.parametrize("overconfidence", [1, 8])
def test_the_slope_is_a_logistic_regressions(overconfidence):
    rng = np.random.default_rng(0)
    truth = rng.normal(0.3, 1, 2_000)
    outcomes = 1.0 * (truth + rng.logistic(size=2_000) > 0)
    log_odds = overconfidence * truth
    expected = sm.Logit(outcomes, sm.add_constant(log_odds)).fit(disp=0).params[1]
    assert calibration_slope(log_odds, outcomes) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("outcomes", "chances"),
    [([1], [0.6]), ([1, 0], [0.6, 0.4]), ([1, 0, 1], [0.6] * 3), ([0, 1], [1.0, 0.0])],
)
def test_what_the_games_do_not_determine_is_null(outcomes, chances):
    row = score(forecasts(outcomes, ours=chances), "ours")
    assert row["calibration_slope"] is None
    assert row["vs_elo"] is None
    assert math.isfinite(row["log_loss"])


def test_no_games_give_empty_tables():
    rows = forecasts([1], elo=[0.6])
    assert evaluate(rows.clear()).schema == evaluate(rows).schema
    assert evaluate(rows.clear()).is_empty()
    assert calibration(rows.clear()).is_empty()


def test_calibration_bins_the_forecasts():
    table = calibration(forecasts([0, 1, 0, 1], elo=[0.1, 0.6, 0.8, 1.0]), bins=2)
    assert table.rows() == [
        ("elo", 0, 0.5, 1, 0.1, 0),
        ("elo", 0.5, 1, 3, pytest.approx(0.8), pytest.approx(2 / 3)),
    ]


def test_scoring_loads_no_compiler():
    code = "import sys, courtrank.transforms.models.evaluation; "
    code += "sys.exit(bool({'numba', 'scipy'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
