import subprocess
import sys
from datetime import date
from itertools import permutations, product
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from courtrank.transforms.league import League
from courtrank.transforms.season import PLAY_IN, PLAYOFF
from courtrank.transforms.simulation.standings import standings
from testbed.shared import real_seasons, shared_csv
from tests.transforms.simulation.made_up import (
    OPENING,
    game,
    league_of,
    packaged,
    results,
    rounds,
    season_of,
)

STEPS = {"two_way": ["head_to_head", "points"], "multi_way": ["head_to_head", "points"]}


def last_day(season, league):
    return standings(season, league).filter(pl.col("as_of") == pl.col("as_of").max()).sort("seed")


def seeded(league, games):
    return last_day(season_of(league, games), league).select("team", "tiebreak").rows()


def test_every_official_seed():
    official = shared_csv("nba_team_seasons.csv").drop_nulls("seed")
    assert official["season"].n_unique() == 17
    for (year,), teams in official.group_by("season"):
        columns = "team", "wins", "losses", "seed"
        ours = last_day(real_seasons()[year], packaged("nba"))
        assert set(teams.select(columns).rows()) <= set(ours.select(columns).rows()), year


@pytest.mark.parametrize(
    ("key", "year"),
    [("nba", 2012), ("nba", 2019), ("nba", 2022), ("wnba", 2022), ("wnba", 2023), ("wnba", 2024)],
)
def test_seeds_give_the_real_first_matchups(key, year):
    season, table = real_seasons(key)[year], last_day(real_seasons(key)[year], packaged(key))
    seed = dict(table.select("team", "seed").rows())
    met, openers = set(), []
    for index in np.flatnonzero(np.isin(season.stage, [PLAY_IN, PLAYOFF])):
        teams = season.codes[season.home[index]], season.codes[season.away[index]]
        if not met.issuperset(teams):
            openers.append(tuple(seed[team] for team in teams))
        met.update(teams)
    if year == 2012:  # Atlanta and Memphis hosted on record: the first from the fifth seed
        assert sorted(openers) == sorted([(1, 8), (2, 7), (3, 6)] * 2 + [(4, 5), (5, 4)])
    elif (key, year) == ("nba", 2022):  # both ninth seeds won the eighth through the play-in
        assert sorted(openers) == sorted([(7, 8), (9, 10), (1, 9), (2, 7), (3, 6), (4, 5)] * 2)
    else:
        assert sorted(openers) == sorted([(1, 8), (2, 7), (3, 6), (4, 5)] * (1 + (key == "nba")))


def test_the_two_teams_left_in_a_three_way_tie_start_again():
    # A, B and C are 4-4. Among them A is 3-1, and B and C are 2-3. C has the points, but B beat C.
    games = results("A>B A>B A>C C>A90 B>C B>C C>B  A>D D>A D>A D>A  B>D B>D D>B  C>D C>D D>C")
    rows = seeded(league_of("ABCDE", **STEPS), games + results("D>E", 20))
    assert rows[1:4] == [(team, "head-to-head record") for team in "ABC"]


def test_identical_teams_get_a_seeded_draw():
    league, games = league_of("ABC", **STEPS), results("A>B B>C C>A")
    rows = seeded(league, games)
    assert [reason for _, reason in rows] == ["random draw"] * 3
    assert seeded(league, results("C>A A>B B>C")) == rows


def test_a_protected_division_winner_says_why_it_passes_a_better_record():
    league = league_of("AB CD", protected_seeds=2, **STEPS)
    rows = seeded(league, results("A>B A>C A>D B>C B>D C>D"))
    kept = "top seed kept for a division winner"
    assert rows == [("A", None), ("C", kept), ("B", None), ("D", None)]


def test_a_draw_is_half_a_win():
    league = league_of("ABC", **STEPS)
    table = last_day(season_of(league, results("A=B A=B C>B A>C A>C")), league)
    assert table.select("team", "wins", "losses", "draws").rows() == [
        ("A", 2, 0, 2),
        ("C", 1, 2, 0),
        ("B", 0, 1, 2),
    ]


def test_only_the_regular_season_counts():
    league, games = league_of("AB", **STEPS), results("A>B")
    games += [game(i, "B", "A", 5, s) for i, s in enumerate(("cup_final", "play_in", "playoff"), 1)]
    assert last_day(season_of(league, games), league).drop(
        "as_of", "table_points", "^magic.*$"
    ).rows() == [
        ("A", 1, 0, 0, 1, None, 0, 105, 100, 1, 0, 0, "W1", 1, 0, 0),
        ("B", 0, 1, 0, 2, None, 1, 100, 105, 0, 1, 0, "L1", 0, 1, 0),
    ]


def test_later_games_and_teams_change_no_earlier_day():
    league, early = league_of("AB|CD", **STEPS), results("A>B C>D B>A D>A")
    before = standings(season_of(league, early), league)
    after = standings(season_of(league, early + results("B>C Z>A", 4)), league)
    assert after.head(len(before)).equals(before)
    # Z has no conference, so nobody can be seeded once it has played.
    assert after["seed"].is_null().to_list() == [False] * 20 + [True] * 5


def test_the_teams_left_out_of_the_2020_restart_rank_last_only_from_then():
    table = standings(real_seasons()[2020], packaged("nba")).filter(team="CHO")
    days = pl.col("as_of").is_in([date(2020, 3, 11), date(2020, 3, 12), date(2020, 8, 14)])
    assert table.filter(days).select("seed", "tiebreak").rows() == [
        (10, None),
        *[(10, "ranked last by rule")] * 2,
    ]


def test_a_season_with_no_results_has_no_rows():
    league = league_of("AB", **STEPS)
    assert standings(season_of(league, results("A-B")), league).is_empty()


def test_a_league_without_rules_has_records_only():
    table = standings(season_of(League("pub"), results("A>B B>C")), League("pub"))
    assert table["team"].to_list() == list("ABABC")
    assert table["seed"].null_count() == table["tiebreak"].null_count() == 5


def test_games_behind_count_from_the_best_of_those_seeded_together():
    games = results("A>B A>B A=B A>C C>D")
    for league, behind in ((league_of("AB|CD"), [0, 2.5, 0, 0.5]), (League("x"), [0, 2.5, 1.5, 2])):
        table = last_day(season_of(league, games), league).sort("team")
        assert table["games_behind"].to_list() == behind


def test_points_are_unknown_after_a_game_with_only_a_winner():
    forfeit = game(1, "A", "B", home_score=20, away_score=0, has_margin=False)
    winner_only = game(2, "B", "C", home_score=1, away_score=0, has_margin=False)
    games = [row | {"has_margin": True} for row in results("A>B")] + [forfeit, winner_only]
    table = standings(season_of(League("x"), games), League("x"))
    assert table.select("team", "points_for", "points_against").rows()[2:] == [
        *[("A", 125, 100), ("B", 100, 125)],
        *[("A", 125, 100), ("B", None, None), ("C", None, None)],
    ]


def test_form_is_given_exactly_when_every_order_of_a_days_games_agrees():
    chance, days = np.random.default_rng(0), 30
    margins = [chance.choice([5, 5, 5, -5, 0], chance.choice([0, 1, 2, 2])) for _ in range(days)]
    games = [game(n, "A", "B", int(m)) for n, each in enumerate(margins) for m in each]
    rows = standings(season_of(League("x"), games), League("x")).filter(team="A").to_dicts()
    for row in rows:
        so_far = margins[: (row["as_of"] - OPENING).days + 1]
        letters = [["LDW"[np.sign(m) + 1] for m in each] for each in so_far]
        orders = ["".join(map("".join, o)) for o in product(*map(set, map(permutations, letters)))]
        tens = {tuple(map(order[-10:].count, "WLD")) for order in orders}
        runs = {f"{order[-1]}{len(order) - len(order.rstrip(order[-1]))}" for order in orders}
        ten = row["last_ten_wins"], row["last_ten_losses"], row["last_ten_draws"]
        assert ten == (tens.pop() if len(tens) == 1 else (None,) * 3)
        assert row["streak"] == (runs.pop() if len(runs) == 1 else None)
    for column in ("streak", "last_ten_wins"):
        assert {row[column] is None for row in rows} == {True, False}


def magic(league, text, goal="playoffs"):
    table = last_day(season_of(league, results(text)), league).sort("team")
    return table[f"magic_{goal}"].to_list()


def test_magic_numbers():
    league = league_of("ABCD", games=6, rounds=rounds("H"))
    played = "A>B A>C A>D B>C B>D C>D A>B C=D"  # A 4-0, B 2-2, C 1-2-1 and D 0-3-1
    assert magic(league, played, "top_seed") == [1, None, None, None]
    assert magic(league, played) == [0, 2, 3, 4]
    with_play_in = league_of("ABCD", games=6, rounds=rounds("H"), play_in=[{"seeds": [2, 3]}])
    assert magic(with_play_in, played) == [1, None, None, None]
    # Two wins of four would only level A's three of six.
    uneven = league_of("AB", games=6, team_games={"B": 4})
    assert magic(uneven, "A>B A>B", "top_seed") == [2, 5]
    for unfit in (league_of("ABCD"), league_of("ABCD", games=3), League("x")):
        assert magic(unfit, played, "top_seed") == [None] * 4


def test_a_table_by_league_points():
    league = league_of("ABC", games=4, table_points={"win": 3, "draw": 1})
    played = "A>B A=C B=C"
    table = last_day(season_of(league, results(played)), league).sort("team")
    assert table.select("table_points", "games_behind").rows() == [(4, None), (1, None), (2, None)]
    assert magic(league, played, "top_seed") == [2, 4, 3]


def test_a_place_kept_for_another_division_is_not_counted_on():
    league = league_of("AB CD", games=3, rounds=rounds("H"), protected_seeds=2)
    assert magic(league, "A>B A>C A>D B>C B>D C>D") == [0, None, 0, None]


@pytest.mark.parametrize(
    ("year", "places"), [(1951, 4), (1956, 3), (1976, 5), (1981, 6), (2020, 7), (2024, 6)]
)
def test_no_real_team_lost_what_its_magic_number_had_clinched(year, places):
    table = standings(real_seasons()[year], packaged("nba"))
    table = table.with_columns(last=pl.col("seed").last().over("team"))
    assert table.filter(magic_playoffs=0)["last"].max() in (places - 1, places)
    assert table.filter(magic_top_seed=0)["last"].max() == 1


def test_nothing_is_compiled_until_there_is_something_to_seed():
    script = """
import sys
from tests.transforms.simulation.made_up import *
from courtrank.transforms.simulation import odds, standings
standings.standings(season_of(League("pub"), results("A>B")), League("pub"))
league = league_of("AB", games=1, rounds=rounds("H"))
season = season_of(league, results("A>B") + results("A>B", 1, "playoff"))
assert len(odds.odds_days(season, league)) == 3 and odds.rules_digest(season, league, day(0))
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])
