"""What every registered model promises."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courtrank.transforms.arrays import day_number
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS, run
from testbed.shared import real_seasons
from tests.transforms.models.leagues import (
    LEAGUE,
    OPENING,
    fitted,
    inputs_of,
    listed,
    played,
    random_games,
)

pytestmark = pytest.mark.parametrize("name", MODELS)
examples = settings(max_examples=15, deadline=None, derandomize=True, database=None)
SCORES = pl.col("home_score", "away_score")
BY_DAY = "home_advantage", "is_regularized", "points_per_unit", "logit_per_unit"


@st.composite
def leagues(draw):
    """Up to three seasons, with teams that come and go, and perhaps draws or no margins."""
    seed, teams = draw(st.integers(0, 10_000)), draw(st.integers(2, 14))
    years = range(2024 - draw(st.integers(0, 2)), 2025)
    size = draw(st.sampled_from([6, 30, 90]))
    games = pl.concat(random_games(seed + y, teams + y % 2, size, 12, season=y) for y in years)
    if draw(st.booleans()):
        games = games.with_columns(SCORES // 8)
    has_margin = np.random.default_rng(seed).random(len(games)) < draw(st.sampled_from([1, 0.5, 0]))
    return games.with_columns(game_id=pl.row_index().cast(pl.String), has_margin=has_margin)


def outputs(name, games, last_day=np.inf, original=lambda code: code):
    """Every published number through a day, and each forecast through the next, by a stable key."""
    inputs = inputs_of(games)
    season, fit = inputs.season, run(MODELS[name], inputs, LEAGUE)
    numbers = {}
    for row in np.flatnonzero(season.days <= last_day):
        numbers |= {(row, field): float(getattr(fit, field)[row]) for field in BY_DAY}
        for team in np.flatnonzero(~np.isnan(fit.rating[row])):
            code = original(season.codes[team])
            numbers[row, code, "rating"] = fit.rating[row, team]
            if fit.std_error is not None:
                numbers[row, code, "std_error"] = fit.std_error[row, team]
    for field, values in day_ahead(season, fit)._asdict().items():
        for game in np.flatnonzero((season.day <= last_day + 1) & ~np.isnan(values)).tolist():
            numbers[season.game_id[game], field] = values[game]
    return numbers


@examples
@given(games=leagues(), cut=st.floats(0, 1))
def test_later_games_change_no_snapshot_and_no_forecast_for_the_next_day(name, games, cut):
    dates = games.filter(season=2024)["game_date"].sort()
    last = dates[int(cut * (len(dates) - 1))]
    past, later = (
        games.filter(pl.col("game_date") <= last),
        games.filter(pl.col("game_date") > last),
    )
    is_next_day = pl.col("game_date") == last + timedelta(1)
    entrants = later.filter(~is_next_day).with_columns(home=pl.lit("Entrant"))
    futures = (
        later.with_columns(home_score=300 - pl.col("home_score") * 2, has_margin=True),
        later.with_columns(SCORES + None),
        later.filter(is_next_day).with_columns(SCORES + None),
        pl.concat([later.filter(is_next_day), entrants]),
    )
    expected = outputs(name, games, day_number(last))
    for future in futures:
        actual = outputs(name, pl.concat([past, future]), day_number(last))
        assert actual == pytest.approx(expected, abs=1e-10)


@examples
@given(games=leagues(), seed=st.integers(0, 100))
def test_renaming_teams_and_shuffling_rows_change_nothing(name, games, seed):
    expected = outputs(name, games)
    shuffled = games.sample(fraction=1, shuffle=True, seed=seed)
    assert outputs(name, shuffled) == expected
    numbers = np.random.default_rng(seed).permutation(20)
    names = {f"T{old:04}": f"Équipe {new}" for old, new in enumerate(numbers)}
    renamed = shuffled.with_columns(pl.col("home", "away").replace_strict(names))
    original = {new: old for old, new in names.items()}
    assert outputs(name, renamed, original=original.get) == pytest.approx(expected, abs=1e-7)


def assert_is_well_formed(name, inputs):
    inputs = inputs.among_members
    season, model, fit = inputs.season, MODELS[name], fitted(name, inputs)
    is_rated = season.is_known if model.memory else season.has_played
    assert np.array_equal(np.isfinite(fit.rating), is_rated)
    assert np.nansum(fit.rating, axis=1) == pytest.approx(0, abs=1e-7)
    for field in BY_DAY:
        assert getattr(fit, field).shape == season.days.shape
        assert np.isfinite(getattr(fit, field)).all()
    assert min(fit.points_per_unit.min(), fit.logit_per_unit.min()) > 0
    assert model.memory or fit.home_advantage[0] == 0
    if fit.std_error is not None:
        assert np.isfinite(fit.std_error[is_rated]).all()
    for day in {0, len(season.days) // 2, len(season.days) - 1} if fit.covariance else ():
        covariance, variance = fit.covariance(day), np.nan_to_num(fit.std_error[day]) ** 2
        assert np.diag(covariance) == pytest.approx(variance, rel=1e-12, abs=1e-9)
        assert not covariance[~is_rated[day]].any()
    chance, _, margin, *_ = day_ahead(season, fit)
    assert ((chance > 0) & (chance < 1) & np.isfinite(margin)).all()


@examples
@given(games=leagues())
def test_random_leagues_give_finite_centred_numbers(name, games):
    assert_is_well_formed(name, inputs_of(games))


ODD_LEAGUES = {
    "one game": listed(("A", "B", 100, 90)),
    "one draw": listed(("A", "B", 0, 0)),
    "only draws": listed(*[("A", "B", 1, 1), ("C", "A", 0, 0)] * 12),
    "no results": listed(("A", "B", None, None)),
    "no results after a season": pl.concat(
        [listed(("A", "B", 9, 8), season=2023), listed(("A", "C", None, None))]
    ),
    "only a cup final": listed(("A", "B", 9, 8)).with_columns(stage=pl.lit("cup_final")),
    "after only playoffs": pl.concat(
        [listed(("A", "B", 9, 8), season=year) for year in (2023, 2024)]
    ).with_columns(stage=pl.lit("playoff")),
    "separate groups": listed(*[("A", "B", 3, 1), ("C", "D", 2, 0), ("D", "C", 1, 0)] * 9),
    "the same score always": listed(*[("A", "B", 100, 90)] * 40),
    "huge scores": random_games(1).with_columns(SCORES * 10_000),
    "winners only": random_games(2).with_columns(has_margin=False),
    "mostly one game each": random_games(3, teams=600, games=900, days=4),
}


@pytest.mark.parametrize("league", ODD_LEAGUES)
def test_odd_leagues_give_finite_centred_numbers(name, league):
    assert_is_well_formed(name, inputs_of(ODD_LEAGUES[league]))


@pytest.mark.parametrize(("league", "year"), [("nba", 1947), ("wnba", 2018), ("ncaam", 2024)])
def test_real_seasons_give_finite_centred_numbers(name, league, year):
    assert_is_well_formed(name, Inputs.of(real_seasons(league), year))


def test_equal_teams_on_a_neutral_floor_are_even(name):
    results = ("A", "B", 100, 90), ("B", "A", 100, 90)
    fixture = listed(("A", "B", None, None, True)).with_columns(game_date=OPENING + timedelta(9))
    inputs = inputs_of(pl.concat([listed(*results).with_columns(game_date=OPENING), fixture]))
    chance, _, margin, *_ = day_ahead(inputs.season, fitted(name, inputs))
    assert (chance[-1], margin[-1]) == pytest.approx((0.5, 0), abs=1e-9)


@pytest.mark.parametrize("has_margin", [True, False])
def test_forecasts_come_close_to_the_true_chances(name, has_margin):
    rng = np.random.default_rng(8)
    strength = rng.normal(0, 0.7, 16)
    inputs = inputs_of(played(rng, strength, 1200, days=100).with_columns(has_margin=has_margin))
    season = inputs.season
    edge = strength[season.home] - strength[season.away] + 0.4 * ~season.is_neutral
    chance, *_ = day_ahead(season, fitted(name, inputs))
    truth = 1 / (1 + np.exp(-edge[600:]))
    assert np.abs(chance[600:] - truth).mean() < np.abs(truth.mean() - truth).mean() / 2
