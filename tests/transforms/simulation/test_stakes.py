"""What `predict` shows to be at stake."""

from dataclasses import replace

import numpy as np
import pytest

from courtrank.cli.stakes import STAKES
from courtrank.transforms.simulation.odds import simulate
from tests.transforms.simulation.made_up import (
    day,
    fit_of,
    game,
    game_stakes,
    index_of,
    league_of,
    league_playing,
    pecking_order,
    results,
    rounds,
    season_of,
)


def shown(league, games, number, on=None):
    """For the home side and the away side of the game on that day."""
    season, home = season_of(league, games), games[-1]["home"]
    coming = [index_of(season, number, home)]
    when = day(on or number - 1)
    stakes = game_stakes(season, league, fit_of(season), when, coming, runs=100, seed=0)
    return [cell(stakes.row(0, named=True)) for cell in STAKES.values()]


@pytest.mark.parametrize(
    ("text", "home", "away"),
    [
        ("A>B A>C A>D B>D C>D B-C", "playoffs: 100% / 0%", "playoffs: 100% / 0%"),
        ("A>C A>D B>C B>D C>D A-B", "the top seed: 100% / 0%", "the top seed: 100% / 0%"),
        ("A>B A>B A>B A>C B>C B>C B>C B>D B>D B>D A>D A-D", "clinched", "eliminated"),
    ],
)
def test_a_regular_game_is_for_the_playoffs_or_a_seed_or_nothing(text, home, away):
    games = results(text)
    league = league_playing("ABCD", games, rounds=rounds("H"))
    assert shown(league, games, len(games) - 1) == [home, away]


def test_a_team_that_is_sure_of_the_play_in_plays_to_avoid_it():
    games = [*pecking_order("ABCDEF")[:5], *pecking_order("ABCDEF")[6:], game(0, "B", "C")]
    league = league_of("ABCDEF", games=5, rounds=rounds("H", "H"), play_in=[{"seeds": [3, 4]}])
    assert shown(league, games, 0)[0] == "avoiding the play-in: 100% / 0%"


@pytest.mark.parametrize(
    ("text", "home"),
    [
        ("A>D D>A A-D", "series: 100% / 0%"),
        ("A>D A-D", "series: 100% / 50.0%"),
        ("A>D A>D B>C B>C B>A A-B", "title: 50.0% / 0%"),
    ],
)
def test_a_playoff_game_is_for_the_series_or_the_title(text, home):
    league, games = (
        league_of("ABCD", games=3, rounds=rounds("HAH", "HAH")),
        results(text, 0, "playoff"),
    )
    assert shown(league, pecking_order("ABCD") + games, len(games) - 1)[0] == home


def test_the_rest_of_a_half_played_day_has_stakes():
    league = league_of("ABCD", games=3, rounds=rounds("HAH", "H"))
    games = [*results("A>D D>A B>C", 0, "playoff"), game(2, "A", "D", stage="playoff")]
    assert shown(league, pecking_order("ABCD") + games, 2, on=2)[0] == "series: 100% / 0%"


def test_a_cup_final_has_no_stakes():
    league = league_of("ABCD", games=3, rounds=rounds("H"))
    assert shown(league, pecking_order("ABCD") + results("A-B", 0, "cup_final"), 0) == ["", ""]


@pytest.mark.parametrize(
    ("teams", "draw_rate", "rules"),
    [
        ("ABCDEFGHIJKLMNOPQRST", 0, {"play_in": [{"seeds": [2, 3]}]}),
        ("ABCDEFGHIJKLMNOPQRST", 0.3, {"table_points": {"win": 3, "draw": 1}}),
        ("ABCDEFGHIJKLMNOPQ RST", 0, {"protected_seeds": 2}),
        ("ABCDEFGHIJKL|MNOPQRST", 0, {}),
    ],
)
def test_stakes_equal_assumed_results_where_most_teams_are_out_of_reach(teams, draw_rate, rules):
    codes, random = [code for code in teams if code.isalpha()], np.random.default_rng(0)
    games = [
        game(night, home, away, int(random.choice([-5, 5])) if night < 3 else None)
        for night in range(8)
        for home, away in random.permutation(codes).reshape(-1, 2).tolist()
    ]
    steps = {"two_way": ["head_to_head", "points"], "multi_way": ["head_to_head"]}
    league = league_of(teams, games=8, rounds=rounds("H"), **steps, **rules)
    season = season_of(league, games)
    fit = replace(fit_of(season, variance=1), draw_rate=np.full(len(season.days), draw_rate))
    coming, state = np.flatnonzero(season.day == day(3)).tolist(), (season, league, fit, day(2))
    stakes = game_stakes(*state, coming, runs=300, seed=0).rows(named=True)
    for index, row in zip(coming, stakes, strict=True):
        won, lost = (
            simulate(*state, runs=300, seed=0, assume={index: wins}).p_playoffs
            for wins in (True, False)
        )
        home, away = season.home[index], season.away[index]
        shown = [row[f"{side}_if_{end}"] for side in ("home", "away") for end in ("win", "loss")]
        assert shown == [won[home], lost[home], lost[away], won[away]]
