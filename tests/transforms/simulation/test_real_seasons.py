"""Odds on real seasons from each era of the rules."""

from dataclasses import asdict
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from courtrank.transforms.arrays import day_number
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.season import PLAY_IN, PLAYOFF, build_seasons
from courtrank.transforms.simulation.odds import draw_bracket, simulate
from courtrank.transforms.simulation.starting_point import starting_point_on
from testbed.shared import real_games, real_seasons, shared_csv
from tests.transforms.simulation.made_up import (
    by_code,
    check_certainties,
    check_sums,
    fit_of,
    likely_bracket,
    packaged,
)

NBA = packaged("nba")
ERAS = [("nba", year) for year in (2006, 2013, 2020, 2024)] + [("wnba", 2024)]


def fitted(name, year, moves=None):
    return MODELS[name].fit(Inputs.of(real_seasons(), year, moves), MODELS[name].settings(NBA))


def what_happened(season, round_count):
    """By team: the rounds reached, with the title last."""
    games = np.flatnonzero(season.stage == PLAYOFF)
    met = np.zeros((len(season.teams),) * 2, bool)
    met[season.home[games], season.away[games]] = met[season.away[games], season.home[games]] = True
    reached, last = met.sum(axis=1), games[-1]
    reached[season.home[last] if season.outcome[last] else season.away[last]] += 1
    return np.arange(round_count + 1) < reached[:, None]


@pytest.mark.parametrize(("key", "year"), ERAS)
def test_every_date_adds_up_and_claims_nothing_false(key, year):
    season, league = real_seasons(key)[year], packaged(key)
    fit = fit_of(season, variance=4.0)  # wild strengths, to try the certainties hard
    is_east = np.array([team.conference == "East" for team in season.teams])
    conferences = [is_east, ~is_east] if key == "nba" else [slice(None)]
    happened = what_happened(season, 4 if key == "nba" else 3)
    for day in season.days:
        odds = simulate(season, league, fit, day, runs=64, seed=day)
        check_sums(odds, conferences)
        check_certainties(odds)
        assert odds.can_reach[happened].all() and odds.can_miss[~happened].all()
    assert (odds.round_odds == happened).all()
    assert (odds.can_reach == happened).all() and (odds.can_miss != happened).all()


@pytest.mark.parametrize(("key", "first"), [("nba", 2005), ("wnba", 2022)])
def test_the_bracket_follows_from_the_regular_season_alone(key, first):
    """With every later result assumed, a wrong seed would bring two teams that never met."""
    for season in (s for year, s in real_seasons(key).items() if year >= first):
        games = np.flatnonzero(np.isin(season.stage, [PLAY_IN, PLAYOFF]))
        assume = {int(game): bool(season.outcome[game]) for game in games}
        eve, fit = season.day[games[0]] - 1, fit_of(season)
        bracket = draw_bracket(season, packaged(key), fit, eve, seed=0, assume=assume)
        assert (bracket["high_wins"] + bracket["low_wins"]).sum() == len(games)
        real = likely_bracket(season, packaged(key), fit, season.days[-1])
        assert bracket.equals(real.select(bracket.columns)), season.year


@pytest.mark.parametrize(
    ("when", "year", "games"),
    [
        (date(2012, 1, 20), 2012, 990),
        (date(2013, 4, 14), 2013, 1230),
        (date(2013, 4, 15), 2013, 1229),
        (date(2020, 3, 11), 2020, 1230),
        (date(2020, 3, 12), 2020, 1059),
        (date(2021, 2, 1), 2021, 1080),
        (date(2023, 12, 1), 2024, 1230),
    ],
)
def test_the_length_of_an_odd_season(when, year, games):
    season = real_seasons()[year]
    odds = simulate(season, NBA, fit_of(season), day_number(when), runs=10, seed=0)
    assert odds.expected_wins.sum() == pytest.approx(games)


def test_2020_knows_nothing_of_the_restart_before_play_stopped():
    season, day = real_seasons()[2020], day_number(date(2020, 3, 11))
    assert set(starting_point_on(season, NBA, day, {}).fixtures.game) == {-1}
    before, after = (
        simulate(season, NBA, fit_of(season), d, runs=10, seed=0) for d in (day, day + 1)
    )
    assert by_code(season, before.can_reach[:, 0])["CHO"]
    assert not by_code(season, after.can_reach[:, 0])["CHO"]


@pytest.mark.parametrize("when", [date(2024, 1, 15), date(2024, 4, 16), date(2024, 4, 27)])
def test_later_results_and_playoff_fixtures_beyond_a_series_next_game_change_nothing(when):
    is_later = pl.col("game_date") > when
    pair = pl.min_horizontal("home", "away"), pl.max_horizontal("home", "away").alias("other")
    next_date = pl.col("game_date").filter(is_later).min().over(*pair, "stage")
    is_next = (pl.col("game_date") == next_date) & (next_date <= when + timedelta(6))
    known = (
        real_games()
        .filter(season=2024)
        .filter(~is_later | is_next | (pl.col("stage") == "regular"))
    )
    known = known.with_columns(pl.when(~is_later).then(pl.col("home_score", "away_score")))
    full, then, fit = real_seasons()[2024], build_seasons(known, NBA)[2024], fitted("dynamic", 2024)
    hindsight = simulate(full, NBA, fit, day_number(when), runs=500, seed=1)
    live = simulate(then, NBA, fit, day_number(when), runs=500, seed=1)
    np.testing.assert_equal(asdict(hindsight), asdict(live))


@pytest.mark.parametrize("name", MODELS)
def test_every_model_gives_odds_from_the_eve_on(name):
    season, fit = real_seasons()[2017], fitted(name, 2017)
    for day in season.days[[0, 1, 100]]:
        odds = simulate(season, NBA, fit, day, runs=200, seed=0)
        check_sums(odds, [])
    assert by_code(season, odds.p_playoffs)["GSW"] > 0.95


def test_golden_state_is_the_favourite_in_2017():
    moves = {}
    for _, _, source, target, value in shared_csv("nba_roster_moves_2017.csv").rows():
        moves[source] = moves.get(source, 0) - value
        moves[target] = moves.get(target, 0) + value
    season, fit = real_seasons()[2017], fitted("bayes", 2017, moves)
    odds = simulate(season, NBA, fit, day_number(date(2017, 4, 12)), runs=10_000, seed=0)
    assert by_code(season, odds.p_finals)["GSW"] > 0.5
    assert season.codes[odds.p_title.argmax()] == "GSW"
