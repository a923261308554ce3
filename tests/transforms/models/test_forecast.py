import numpy as np
import polars as pl
import pytest
from scipy.stats import norm

from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.tables.forecasts import StoredForecasts
from tests.transforms.models.leagues import LEAGUE, inputs_of, random_games


def forecasts(name, games):
    inputs = inputs_of(games)
    return inputs.season, day_ahead(inputs.season, run(MODELS[name], inputs, LEAGUE))


@pytest.mark.parametrize("name", ["margin", "srs", "hybrid", "eigenvector", "dynamic"])
def test_a_margin_agrees_with_its_chance_from_the_first_week(name):
    season, found = forecasts(name, random_games(4, teams=20, games=300, days=30))
    is_clear = (abs(found.home_win_probability - 0.5) > 0.02) & ~np.isnan(found.home_margin)
    implied = found.home_margin[is_clear] / norm.ppf(found.home_win_probability[is_clear])
    assert is_clear.sum() > 100
    assert 0.4 < (implied / season.margin.std()).min() < (implied / season.margin.std()).max() < 1.6


def test_draws_are_forecast_as_often_as_they_happen():
    games = random_games(5, teams=12, games=1500, days=60)
    is_close = (pl.col("home_score") - pl.col("away_score")).abs() <= 4
    games = games.with_columns(
        home_score=pl.when(is_close).then("away_score").otherwise("home_score")
    )
    season, found = forecasts("dynamic", games)
    later = slice(500, None)
    expected = [found.home_win_probability[later].mean(), found.draw_probability[later].mean()]
    assert expected == pytest.approx(
        [(season.outcome[later] == r).mean() for r in (1, 0.5)], abs=0.03
    )
    assert (found.home_win_probability[later] + found.draw_probability[later] < 1).all()


def test_totals_follow_any_sports_scoring_and_shrug_off_a_mistyped_score():
    games = random_games(6, teams=10, games=400, days=40)
    is_fast = (pl.col("home") == "T0000") | (pl.col("away") == "T0000")
    games = games.with_columns(pl.col("home_score", "away_score") + 10 * is_fast)
    season, found = forecasts("dynamic", games)
    fast, late = (season.home == 0) | (season.away == 0), np.arange(400) > 300
    gap = found.total_points[late & fast].mean() - found.total_points[late & ~fast].mean()
    assert gap == pytest.approx(20, abs=4)
    _, scaled = forecasts("dynamic", games.with_columns(pl.col("home_score", "away_score") * 7))
    assert scaled.total_points[late] == pytest.approx(7 * found.total_points[late])
    typo = pl.when(pl.col("game_id") == season.game_id[250]).then(9000).otherwise("home_score")
    _, mistyped = forecasts("dynamic", games.with_columns(home_score=typo))
    assert mistyped.total_points[late] == pytest.approx(found.total_points[late], abs=5)


def test_a_game_stored_for_an_earlier_date_is_what_that_date_would_have_said():
    def stored(games):
        inputs = inputs_of(games)
        columns = StoredForecasts(inputs.season).columns(run(MODELS["dynamic"], inputs, LEAGUE))
        rows = pl.DataFrame(columns).filter("is_next", as_of=day).drop("is_last")
        return rows.with_columns(game_id=inputs.season.game_id.gather(rows["game_id"])).sort(
            "game_id"
        )

    games = random_games(7, teams=20, games=90, days=30)
    day = games["game_date"].to_physical().sort()[50]
    is_past = pl.col("game_date").to_physical() <= day
    hindsight = stored(games)
    then = stored(games.with_columns(pl.when(is_past).then(pl.col("home_score", "away_score"))))
    assert len(hindsight) > games.filter(pl.col("game_date").to_physical() == day + 1).height
    assert hindsight.equals(then)
