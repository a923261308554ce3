"""The regular season's part in the odds, on made-up schedules."""

import tracemalloc
from dataclasses import asdict, replace

import numpy as np
import pytest
from msgspec import structs

from courtrank.transforms.errors import InputError
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.simulation.odds import odds_frames, simulate
from courtrank.transforms.simulation.starting_point import starting_point_on
from courtrank.transforms.tables.odds import OddsJob, odds_snapshots
from tests.transforms.simulation.made_up import (
    day,
    fit_of,
    game,
    game_stakes,
    index_of,
    league_of,
    league_playing,
    nba_schedule,
    packaged,
    results,
    rounds,
    season_of,
    sigmoid,
)

NBA = packaged("nba")


def run(season, league, fit=None, *, runs=40_000, seed=1, **more):
    fit = fit or fit_of(season)
    return simulate(season, league, fit, season.days[-1], runs=runs, seed=seed, **more)


@pytest.fixture(scope="module")
def opening():
    return season_of(NBA, nba_schedule())


def test_thirty_equal_teams(opening):
    odds = run(opening, NBA, fit_of(opening, home=0.4))
    is_east = np.array([team.conference == "East" for team in opening.teams])
    assert odds.p_title.sum() == pytest.approx(1)
    assert odds.p_title[is_east].sum() == pytest.approx(0.5, abs=0.01)
    assert odds.seed_odds == pytest.approx(np.full((30, 15), 1 / 15), abs=0.007)
    assert odds.expected_wins == pytest.approx(np.full(30, 41), abs=0.1)
    assert set(odds.wins_low) == {34} and set(odds.wins_high) == {48}
    assert odds.can_reach.all() and odds.can_miss.all()


@pytest.mark.parametrize("listed", [78, 80, 82])
def test_every_team_ends_on_82_games(listed):
    season = season_of(NBA, nba_schedule(listed))
    fixtures = starting_point_on(season, NBA, season.days[0], {}).fixtures
    assert set(np.bincount(fixtures.home) + np.bincount(fixtures.away)) == {82}
    assert not (fixtures.home == fixtures.away).any()
    assert np.abs(np.bincount(fixtures.home) - 41).max() <= 1
    odds = run(season, NBA, fit_of(season, {"BOS": 20.0}), runs=100)
    assert odds.expected_wins.sum() == pytest.approx(1230)
    assert odds.expected_wins[season.codes.index("BOS")] == 82


@pytest.mark.parametrize("games", ["A-B B>A", "A-B B>A A-B"])
def test_a_postponed_game_is_played_once_whether_or_not_it_has_a_new_date(games):
    league = league_of("AB", games=2, rounds=rounds("H"))
    assert run(season_of(league, results(games)), league).expected_wins.sum() == pytest.approx(2)


def test_a_game_has_the_models_chance_and_a_neutral_one_no_home_term():
    league = league_of("ABCD", games=1, rounds=rounds("H"))
    season = season_of(league, [game(0, "A", "B"), game(0, "C", "D", is_neutral=True)])
    odds = run(season, league, fit_of(season, {"A": 0.7, "B": -0.2}, home=0.4))
    assert odds.expected_wins[[0, 2]] == pytest.approx([sigmoid(1.3), 0.5], abs=0.01)


@pytest.mark.parametrize(("variance", "drift"), [(2.0, 0.0), (0.0, 0.01), (1.0, 0.005)])
def test_uncertainty_and_drift_draw_a_game_toward_even(variance, drift):
    league = league_of("AB", games=2, rounds=rounds("H"))
    season = season_of(league, [game(0, "A", "B"), game(199, "A", "B")])
    odds = run(season, league, fit_of(season, {"A": 2.0}, variance=variance, drift=drift))
    z, weight = np.polynomial.hermite_e.hermegauss(40)
    spreads = (np.sqrt(2 * (variance + drift * days)) for days in (1, 200))
    expected = sum(np.average(sigmoid(2 + spread * z), weights=weight) for spread in spreads)
    assert odds.expected_wins[0] == pytest.approx(expected, abs=0.01)


def test_a_run_keeps_its_strengths_and_they_are_drawn_jointly():
    league = league_of("AB", games=50, rounds=rounds("H"))
    season = season_of(league, results("A-B " * 50))
    fit = fit_of(season, variance=50.0)
    apart = run(season, league, fit)
    assert (apart.wins_low[0], apart.wins_high[0]) == (0, 50)
    together = type(fit)(**vars(fit) | {"covariance": lambda _: np.full((2, 2), 50.0)})
    assert run(season, league, together).wins_low[0] == 19


def test_simulated_games_count_in_a_tiebreak():
    # If B wins the last game it is level with A, and that game is all of their head-to-head.
    games = results("A>C90 A>C90 B>C C>B C<B C<A A-B")
    league = league_playing("ABC", games, rounds=rounds("H"), two_way=["head_to_head", "points"])
    season = season_of(league, games)
    odds = run(season, league, assume={index_of(season, 6, "A"): False})
    assert odds.expected_wins.tolist()[:2] == [3, 3] and odds.seed_odds[1, 0] == 1


@pytest.mark.parametrize(("lead", "low", "high"), [(5, 0.49, 0.51), (8, 0.55, 0.9), (60, 1, 1)])
def test_simulated_games_blur_a_point_differential(lead, low, high):
    games = results(f"A>C{lead} B>D " + "C>D D>C " * 9 + "A-C B-D")
    league = league_playing("ABCD", games, rounds=rounds("H"), two_way=["points"])
    season = season_of(league, games)
    odds = run(season, league, fit_of(season, {"A": 20.0, "B": 20.0}))
    assert low <= odds.seed_odds[0, 0] <= high


def test_a_draw_is_half_a_win_in_the_seeding_and_none_in_the_wins():
    league = league_of("ABC", games=2, rounds=rounds("H"))
    odds = run(season_of(league, results("A=B A>C B=C")), league)
    assert odds.expected_wins.tolist() == odds.wins_high.tolist() == [1, 0, 0]
    assert odds.p_playoffs.tolist() == [1, 1, 0]


def test_a_league_with_draws_has_them_in_its_simulated_games_and_their_stakes():
    # With three points a win, A needs one to pass B, which has two draws and no game left.
    games = results("B=C B=C A-C")
    league = league_playing("ABC", games, rounds=rounds("H"), table_points={"win": 3, "draw": 1})
    season = season_of(league, games)
    fit = replace(fit_of(season, {"A": 1.0}), draw_rate=np.full(len(season.days), 0.3))
    share, odds = sigmoid(1), run(season, league, fit)
    half_draw = 0.3 * 2 * share * (1 - share)
    wins = [share - half_draw, 0, 1 - share - half_draw]
    assert odds.expected_wins == pytest.approx(wins, abs=0.01)
    assert odds.p_playoffs[0] == pytest.approx(wins[0], abs=0.01)
    stakes = game_stakes(season, league, fit, season.days[-1], [2], runs=100, seed=1)
    assert stakes["home_if_win", "home_if_loss", "away_if_win"].row(0) == (1, 0, 1)


def test_what_is_merely_not_drawn_is_not_certain():
    league = league_of("ABCD", games=4, rounds=rounds("H"))
    season = season_of(league, results("A>D A>D A>D A>D B>C B-C B-C B-C"))
    odds = run(season, league, fit_of(season, {"B": 20.0}))
    assert odds.p_playoffs.tolist() == [1, 1, 0, 0]
    assert odds.can_reach[:, 0].tolist() == [True, True, True, False]
    assert odds.can_miss[:, 0].tolist() == [False, True, True, True]


def test_the_same_odds_whatever_the_threads(opening):
    fit = fit_of(opening, variance=0.2, drift=0.001)
    one, three = (asdict(run(opening, NBA, fit, runs=16_001, threads=n)) for n in (1, 3))
    np.testing.assert_equal(one, three)
    assert (run(opening, NBA, fit, runs=16_001, seed=2).p_title != one["round_odds"][:, -1]).any()


def test_stored_odds_do_not_depend_on_how_days_are_split_among_jobs():
    league = structs.replace(league_of("ABCD", games=4, rounds=rounds("HAH")), models=NBA.models)
    season = season_of(league, results("A>B C>D B>C D>A A-C B-D A-B C-D"))
    days = season.days.tolist()
    whole, *parts = (
        odds_snapshots(OddsJob(Inputs(season), league, "dynamic", own, 500))
        for own in (days, days[3:], days[:3])
    )
    for frame, later, earlier in zip(whole, *parts, strict=True):
        assert len(frame) and frame.equals(earlier.vstack(later))


def test_memory_does_not_grow_with_the_runs(opening):
    def peak(runs):
        tracemalloc.start()
        run(opening, NBA, runs=runs)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    run(opening, NBA, runs=1)
    assert peak(60_000) < 1.1 * peak(10_000) < 50e6


def test_stakes_are_the_odds_with_each_result_assumed(opening):
    fit, games = fit_of(opening, variance=0.2, home=0.3), [700, 3]
    stakes = game_stakes(opening, NBA, fit, opening.days[0], games, runs=2_000, seed=1)
    for index, row in zip(games, stakes.rows(), strict=True):
        won, lost = (run(opening, NBA, fit, runs=2_000, assume={index: w}) for w in (True, False))
        home, away = opening.home[index], opening.away[index]
        assert row[:2] == (won.p_playoffs[home], lost.p_playoffs[home])
        assert row[2:4] == (lost.p_playoffs[away], won.p_playoffs[away])
        assert row[0] > row[1] and row[2] > row[3]
    assert game_stakes(opening, NBA, fit, opening.days[0], [], runs=10, seed=1).is_empty()


@pytest.mark.parametrize("rating", [0.0, 3.5, 20.0])
def test_stakes_follow_the_tiebreak_that_the_game_decides_however_rare_the_result(rating):
    # If B wins it is level with A, and has their head-to-head.
    games = results("A>C A>C B>C C>B C<B C<A A-B")
    league = league_playing("ABC", games, rounds=rounds("H"), two_way=["head_to_head"])
    season = season_of(league, games)
    fit = fit_of(season, {"A": rating})
    stakes = game_stakes(season, league, fit, season.days[-1], [6], runs=500, seed=1)
    shown = stakes["away_stake", "away_stake_if_win", "away_stake_if_loss", "home_stake_if_loss"]
    assert shown.row(0) == ("the top seed", 1, 0, 0)


def test_bad_requests_are_refused():
    league = league_of("AB", games=2, rounds=rounds("H"))
    season = season_of(league, results("A>B B-A"))
    for wrong, message in [
        ({"assume": {0: True}}, "B at A on 2040-01-01 is not among the games left"),
        ({"assume": {-1: True}}, "no game number"),
        ({"runs": 0}, "at least one run"),
    ]:
        with pytest.raises(InputError, match=message):
            run(season, league, **wrong)
    with pytest.raises(InputError, match="begin on 2039-12-31"):
        simulate(season, league, fit_of(season), day(-2), runs=1, seed=0)


def test_the_frames_hold_each_simulated_team_and_its_own_conferences_seeds():
    league = league_of("CE|ABD", games=2, rounds=rounds("H"))
    season = season_of(league, [*results("A>B A>D B>D C>E C>E"), game(9, "A", "Z", 1, "cup_final")])
    teams, seeds, reached, *_ = odds_frames(
        season, run(season, league, fit_of(season, {"A": 20.0}))
    )
    assert teams.select("team", "p_playoffs", "p_title").rows() == [
        ("A", 1, 1), ("B", 0, 0), ("C", 1, 0), ("D", 0, 0), ("E", 0, 0),
    ]  # fmt: skip
    assert seeds.filter(team="E").rows() == [("E", 1, 0, True), ("E", 2, 1, True)]
    assert len(seeds) == 13 and teams["p_avoid_play_in"].null_count() == 5
    assert teams["seed_group"].to_list() == ["c1", "c1", "c0", "c1", "c0"]
    assert reached.filter(team="C").rows() == [
        ("C", 1, "Round 1", 1, True),
        ("C", 2, "Champion", 0, False),
    ]
