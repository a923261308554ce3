from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs
from testbed.games import as_games
from tests.transforms.models.leagues import (
    LEAGUE,
    design,
    fitted,
    inputs_of,
    listed,
    played,
    random_games,
)

# The NBA's parameters on made-up teams, with a season short enough to reach its late effects.
_TUNED = load_league("nba").models["dynamic"]
NBA_LIKE = League(
    "like", models={"dynamic": _TUNED | {"situation": _TUNED["situation"] | {"season_games": 14}}}
)
LINEAR = {"home": 0.0, "form_gain": 0.0, "outlier": 1e6}


def history(*years):
    return pl.concat(random_games(year, season=year) for year in years)


def forecast(games, league=LEAGUE):
    inputs = inputs_of(games, league)
    chance, _, margin, *_ = day_ahead(inputs.season, fitted("dynamic", inputs, league))
    return chance, margin


def unplayed_after(games, day):
    scores = pl.col("home_score", "away_score")
    return games.with_columns(pl.when(pl.col("game_date") <= day).then(scores))


@pytest.mark.parametrize(("games", "days"), [(60, 20), (200, 2)], ids=["spread out", "crowded"])
def test_the_filter_equals_one_gaussian_regression_on_all_the_games(games, days):
    inputs, settings = inputs_of(random_games(3, games=games, days=days)), {"drift": 0.05}
    season, fit = inputs.season, fitted("dynamic", inputs, **LINEAR, **settings, home_drift=0.0)
    defaults = dynamic.MODEL.settings(LEAGUE)
    used, _, rows = design(season, len(season.days) - 1)
    sides, venue, age = rows[:, :-1], rows[:, -1], season.day[used] - season.days[0]

    def shared(first, second):  # a random walk's covariance between two ages
        return defaults.spread**2 + 0.05**2 * np.minimum.outer(first, second)

    margins = sides @ sides.T * shared(age, age) + np.eye(len(used))
    margins += defaults.home_spread**2 * np.outer(venue, venue)
    with_today = sides.T * shared(age[-1], age)
    mean = with_today @ np.linalg.solve(margins, season.margin[used])
    joint = np.eye(8) * shared(age[-1], age[-1]) - with_today @ np.linalg.solve(
        margins, with_today.T
    )
    centre = np.eye(8) - 1 / 8
    joint, ours = centre @ joint @ centre, fit.covariance(-1)
    assert fit.rating[-1] == pytest.approx(centre @ mean)
    assert ours / np.trace(ours) == pytest.approx(joint / np.trace(joint))


def test_the_covariance_has_each_days_standard_errors_and_no_unrated_team():
    games = pl.concat([history(2023), random_games(5, teams=10, games=25, days=50)])
    fit = fitted("dynamic", inputs_of(games))
    assert np.isnan(fit.rating[0]).any()
    for day, errors in enumerate(np.nan_to_num(fit.std_error)):
        covariance = fit.covariance(day)
        assert np.diag(covariance) == pytest.approx(errors**2)
        assert not covariance[errors == 0].any()
        assert np.linalg.eigvalsh(covariance).min() > -1e-9


@pytest.mark.parametrize("league", [LEAGUE, NBA_LIKE], ids=["default", "tuned"])
def test_tomorrows_forecast_is_the_one_that_a_later_run_gives(league):
    games = pl.concat([history(2023), random_games(7, days=28)])
    day = inputs_of(games).season.day
    whole = np.array(forecast(games, league))
    for tomorrow in np.unique(day):
        today = date(1970, 1, 1) + timedelta(int(tomorrow) - 1)
        then = np.array(forecast(unplayed_after(games, today), league))
        assert then[:, day <= tomorrow] == pytest.approx(whole[:, day <= tomorrow], abs=1e-12)


def test_a_postponed_fixture_changes_no_rating():
    games = random_games(8)
    postponed = games[:9].with_columns(
        pl.lit(None, pl.Int32).alias(side) for side in ("home_score", "away_score")
    )
    postponed = postponed.with_columns(pl.col("game_date") - timedelta(1))
    with_it, without = (
        fitted("dynamic", inputs_of(rows), NBA_LIKE).rating
        for rows in (pl.concat([games, postponed]), games)
    )
    assert with_it == pytest.approx(without, nan_ok=True)


def test_it_remembers_two_seasons_and_no_more():
    one, two, three = (inputs_of(history(*range(first, 2025))) for first in (2023, 2022, 2021))
    assert dynamic.memory(two, None) == dynamic.memory(three, None) != dynamic.memory(one, None)
    assert (fitted("dynamic", two).std_error == fitted("dynamic", three).std_error).all()
    assert (fitted("dynamic", two).rating == fitted("dynamic", three).rating).all()
    assert not np.allclose(fitted("dynamic", two).rating, fitted("dynamic", one).rating)


def test_a_rating_follows_a_franchise_that_moves():
    nba = load_league("nba")
    games = pl.concat(
        [listed(("SEA", "BOS", 130, 90), season=2008), listed(("OKC", "BOS", 1, 2), season=2009)]
    )
    inputs = inputs_of(games, nba)
    eve = dict(zip(inputs.season.codes, fitted("dynamic", inputs, nba).rating[0], strict=True))
    assert eve["OKC"] > eve["BOS"] > eve["LAL"]


def test_an_unknown_sport_sets_its_own_scale():
    games = history(2023, 2024)
    chance, margin = forecast(games)
    larger = forecast(games.with_columns(pl.col("home_score", "away_score") * 50))
    assert larger[0] == pytest.approx(chance, abs=0.002)
    assert larger[1] / 50 == pytest.approx(margin, abs=0.05)


def test_winners_alone_reveal_the_strengths():
    rng = np.random.default_rng(2)
    strength = rng.normal(0, 1, 20)
    games = played(rng, strength, 1_500, 100).with_columns(has_margin=False)
    assert np.corrcoef(fitted("dynamic", inputs_of(games)).rating[-1], strength)[0, 1] > 0.95


def test_the_slope_falls_when_margins_say_little_about_winners():
    games = random_games(4, games=1_500, days=100)
    inputs = inputs_of(games)
    learned, fixed = (fitted("dynamic", inputs, slope=4.0, slope_spread=s) for s in (0.15, 0.0))
    assert learned.logit_per_unit[-1] < 0.7 * fixed.logit_per_unit[-1]


def test_one_mistyped_score_barely_matters():
    games = random_games(6, games=400, days=60).sort("game_date")
    is_typo = pl.int_range(pl.len()) == 300
    mistyped = games.with_columns(pl.col("home_score") + 1_000 * is_typo)
    assert np.abs(forecast(mistyped)[0] - forecast(games)[0]).max() < 0.1


ODD_SEASONS = {
    "one game": listed(("A", "B", 3, 1)),
    "goalless draws": listed(*[("A", "B", 0, 0)] * 40),
    "a forfeit": listed(("A", "B", 1, 0), ("B", "A", 90, 80)).with_columns(
        has_margin=pl.col("home_score") > 1
    ),
    "no result yet": listed(("A", "B", None, None), ("B", "A", None, None)),
    "only a cup final": listed(("A", "B", 9, 1)).with_columns(stage=pl.lit("cup_final")),
    "huge scores": listed(("A", "B", 2_000_000_000, 0), ("B", "C", 1, 2), ("A", "C", 0, 5)),
    "always the same winner": listed(*[("A", "B", 100, 50)] * 200),
}


@pytest.mark.parametrize("name", ["dynamic", "elo"])
@pytest.mark.parametrize("case", ODD_SEASONS)
def test_odd_seasons_are_finite_and_so_is_the_next(name, case):
    following = listed(("A", "B", 2, 1), ("Z", "A", None, None), season=2025)
    for games in (ODD_SEASONS[case], pl.concat([ODD_SEASONS[case], following])):
        inputs = inputs_of(games)
        fit = fitted(name, inputs)
        assert (np.isfinite(fit.rating) == inputs.season.is_known).all()
        assert np.isfinite([fit.home_advantage, fit.points_per_unit, fit.logit_per_unit]).all()
        assert np.isfinite(day_ahead(inputs.season, fit)[::2][:2]).all()
        if fit.std_error is not None:
            assert (fit.std_error[inputs.season.is_known] > 0).all()


def test_equal_teams_on_a_neutral_floor_are_even():
    chance, margin = forecast(listed(("A", "B", None, None, True)), NBA_LIKE)
    assert (chance[0], margin[0]) == (0.5, 0)


def test_a_team_seen_once_comes_back_nearer_a_newcomer_than_a_regular():
    outsider = as_games([{"season": 2023, "game_date": date(2022, 11, 9), "home": "T0000"}])
    outsider = outsider.with_columns(
        away=pl.lit("Z"), home_score=pl.lit(100, pl.Int32), away_score=pl.lit(99, pl.Int32)
    )
    inputs = inputs_of(pl.concat([history(2023, 2024), outsider]))
    low, level = (fitted("dynamic", inputs, newcomer=value).rating[0] for value in (-3.0, 0.0))
    assert low[-1] < level[-1] - 4
    assert np.diff(low[:-1]) == pytest.approx(np.diff(level[:-1]))


def test_a_parameter_out_of_range_is_refused_by_name():
    league = League("bad", models={"dynamic": _TUNED | {"form_decay": 1.5}})
    with pytest.raises(InputError, match="form_decay"):
        dynamic.MODEL.settings(league)


def test_a_team_regresses_toward_those_that_it_met_most():
    groups = [[f"{group}{n}" for n in range(3)] for group in "AB"]
    inside = [(a, b, 70, 70) for group in groups for a in group for b in group if a != b] * 2
    across = [(a, b, 90, 70, True) for a, b in zip(*groups, strict=True)]
    inputs = inputs_of(pl.concat([listed(*inside, *across, season=2023), listed(inside[0])]))
    league, rivals = (fitted("dynamic", inputs, carry_over=0, rivals=r).rating[0] for r in (0, 1))
    last = fitted("dynamic", Inputs(inputs.earlier[0])).rating[-1]
    assert league == pytest.approx(0, abs=1e-9)
    assert last[:3].mean() > 3 and rivals[:3].mean() == pytest.approx(last[:3].mean(), rel=0.02)
    assert np.ptp(rivals[:3]) < np.ptp(last[:3]) / 3


def test_covariances_do_not_depend_on_the_order_in_which_days_are_asked_for():
    inputs = inputs_of(random_games(5))
    fit, days = fitted("dynamic", inputs), [3, 9, 9, 4, 20]
    for day in days:
        assert np.array_equal(fit.covariance(day), fitted("dynamic", inputs).covariance(day))
