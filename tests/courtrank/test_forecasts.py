"""One forecast for each game, in every place that shows it."""

import re
import shutil
from itertools import permutations

import numpy as np
import pytest

import courtrank as package
from testbed.command import Command

HEADER = "date,stage,home,away,home_score,away_score\n"
# Terms far larger than any real league's, so that a place that left one out would be far off.
CUP = """
[models.dynamic]
noise = 10
noise_games = 50
[models.dynamic.situation]
back_to_back = -0.6
rematch = -0.4
playoff_home = 0.3
playoff_stretch = 1.5
[[formats]]
first_season = 2024
games = 6
rounds = [{ name = "Semifinals", pattern = "H" }, { name = "Final", pattern = "HAHAH" }]
"""
PLAYOFFS = """
2024-03-01,playoff,A,D,90,80
2024-03-01,playoff,B,C,85,84
2024-03-04,playoff,A,B,80,84
2024-03-06,playoff,B,A,90,70
2024-03-08,playoff,A,B,75,70
2024-03-10,playoff,B,A,71,77
2024-03-13,playoff,A,B,80,81
"""
STORED = "SELECT home_win_probability FROM predictions WHERE game_id = ? AND model = 'dynamic'"
RUNS = 40_000
ERROR = 0.008  # three standard errors of that many runs


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Each team beats those after it by 6, one game a day from 1 February."""
    cup = Command(tmp_path_factory.mktemp("cup") / "home")
    lines = [
        f"2024-02-{n:02},regular,{home},{away},{n + (86 if home < away else 74)},{n + 80}"
        for n, (home, away) in enumerate(permutations("ABCD", 2), 1)
    ]
    cup.file("home/leagues/cup.toml", CUP)
    cup.file("home/config.toml", 'league = "cup"')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURTRANK_ODDS_RUNS", str(RUNS))
        cup("import", cup.file("games.csv", HEADER + "\n".join(lines) + PLAYOFFS))
    return cup


def team(rows, code):
    return next(row for row in rows if row["team"] == code)


@pytest.mark.parametrize("day", ["2024-03-10", "2024-03-12"])
def test_every_place_agrees_on_a_deciding_game(cup, day):
    (listed,), (pair,) = (
        cup.json("predict", "--date", day),
        cup.json("predict", "A", "B", "--date", day),
    )
    chance = listed["home_win_probability"]
    in_sql = cup.value("SELECT win_probability('A', 'B', ?, league := 'cup')", day)
    assert pair["home_win_probability"] == in_sql == chance
    assert day < "2024-03-12" or cup.value(STORED, listed["game_id"]) == chance
    cup("report", "--date", day, "--out", cup.home / "page.html")
    assert f"{chance:.0%}" in (cup.home / "page.html").read_text().partition('id="next"')[2][:999]
    assert (pair["best_of"], pair["home_series_wins"], pair["away_series_wins"]) == (5, 2, 2)
    drawn = [
        pair["series_probability"],
        team(cup.json("odds", "--date", day), "A")["p_title"],
        team(cup.json("simulate", "--date", day, "--runs", RUNS, "--seed", 5), "A")["p_title"],
    ]
    assert drawn == pytest.approx([chance] * len(drawn), abs=ERROR)
    (rested,) = cup.json("predict", "A", "B", "--date", day, "--neutral")
    assert rested["game_id"] is None


def test_a_real_series_has_its_score_and_any_other_the_leagues_format(cup):
    def series(*words):
        (row,) = cup.json("predict", *words, "--date", "2024-03-06")
        return row["series_probability"], row["home_series_wins"], row["best_of"]

    title = team(cup.json("odds", "--date", "2024-03-06"), "B")["p_title"]
    assert series("B", "A") == (pytest.approx(title), 2, 5)
    drawn = team(cup.json("simulate", "--date", "2024-03-06", "--model", "elo"), "A")["p_title"]
    assert series("A", "B", "--model", "elo") == (pytest.approx(drawn), 0, 5)
    assert series("C", "D")[1:] == (None, 5)


@pytest.mark.parametrize("day", ["2024-02-05", "2024-03-06"])
def test_stored_stakes_are_those_of_a_what_if_that_changes_nothing(cup, day, monkeypatch):
    monkeypatch.setenv("COURTRANK_ODDS_RUNS", str(RUNS))
    (stored,) = cup.json("predict", "--date", day)
    assert [pytest.approx(stored)] == cup.json("predict", "--date", day, "--adjust", "A=0")
    query = "SELECT away_stake, away_stake_if_win FROM stakes_as_of(?, league := 'cup')"
    expected = [(stored["away_stake"], stored["away_stake_if_win"])]
    assert cup.rows(query, day) == expected * (stored["stage"] == "playoff")


def test_after_a_change_of_rules_nothing_comes_from_the_stored_odds(cup, courtrank):
    shutil.copytree(cup.home, courtrank.home)
    courtrank.file("home/leagues/cup.toml", CUP.replace("HAHAH", "HAHAHAH"))
    (pair,) = courtrank.json("predict", "B", "A", "--date", "2024-03-06")
    (game,) = courtrank.json("predict", "--date", "2024-03-06")
    assert pair["best_of"] == 7 and not game["is_away_win_settled"]
    assert cup.json("predict", "--date", "2024-03-06")[0]["is_away_win_settled"]


def test_simulated_games_have_the_rest_that_the_schedule_tells(cup):
    day = "2024-02-11"
    (game,) = cup.json("predict", "--date", day)
    wins = team(cup.json("standings", "--date", day), game["home"])["wins"]
    expected = team(cup.json("odds", "--date", day), game["home"])["expected_wins"]
    assert expected - wins == pytest.approx(game["home_win_probability"], abs=ERROR)


def test_the_other_floor_is_another_game_and_the_real_one_is_mentioned(cup):
    asked = cup("predict", "B", "A", "--date", "2024-03-12")
    assert "on 2024-03-13, is at A" in asked.err
    assert "2024-03-13" not in asked.out


def test_sql_and_python_give_an_unlisted_game_the_same_forecast(cup):
    warehouse = package.Warehouse(cup.home)
    for model, neutral in (("dynamic", False), ("margin", True), ("mle", False)):
        stored, fresh = (
            warehouse.predict("A", "C", "2024-02-06", model, neutral=neutral, adjust=adjust).row(
                0, named=True
            )
            for adjust in ((), "B=5")
        )
        assert stored["game_id"] is None
        assert fresh == pytest.approx(stored, abs=1e-8)


def test_an_adjustment_moves_the_margin_by_its_points_for_its_days(cup):
    def margin(*adjust):
        words = [word for text in adjust for word in ("--adjust", text)]
        return cup.json("predict", "--date", "2024-03-10", *words)[0]["home_margin"]

    plain = margin()
    moved = [margin("a=-2.5"), margin("A=1", "B=+3:3"), margin("B=3:2")]
    assert moved == pytest.approx([plain - 2.5, plain - 2, plain])
    (game,) = cup.json("predict", "--date", "2024-03-10", "--adjust", "B=8")
    odds = cup.json("simulate", "--date", "2024-03-10", "--adjust", "B=8", "--runs", RUNS)
    assert team(odds, "A")["p_title"] == pytest.approx(game["home_win_probability"], abs=ERROR)
    assert team(odds, "A")["p_title_change"] < -0.15


def test_an_adjustment_lasts_into_playoffs_that_are_not_listed_only_if_its_days_do(cup):
    words = "simulate", "--date", "2024-02-12", "--by", "round", "--runs", RUNS, "--adjust"
    semifinal, final = (
        [row["probability_change"] for row in cup.json(*words, text) if row["team"] == "D"]
        for text in ("D=30:20", "D=30")
    )
    assert semifinal[1] == final[1] > 0.5
    assert semifinal[2] < 0.3 < 0.7 < final[2]


@pytest.mark.parametrize("text", ["A", "A=", "A=x", "A=nan", "A=3:0", "A=1e9", "=3", "A=3:-1"])
def test_a_mistyped_adjustment_is_refused(cup, text):
    assert "TEAM=POINTS" in cup.fails("predict", "A", "B", "--adjust", text)


def test_the_macros_answer_no_further_from_a_season_than_the_command(cup):
    query = "SELECT win_probability('A', 'B', ?, league := 'cup')"
    assert cup.value(query, "2024-07-11") and cup("predict", "A", "B", "--date", "2024-07-11")
    assert cup.value(query, "2024-07-12") is None
    cup.fails("predict", "A", "B", "--date", "2024-07-12")


def test_odds_say_that_no_earlier_season_was_loaded(cup, demo):
    for command in ("odds", "simulate"):
        assert "no earlier season" in cup(command).err
        assert "no earlier season" not in demo(command).err


def test_offence_and_defence_add_up_and_give_the_total(demo):
    rows = demo.json("ratings", "--model", "dynamic")
    assert [r["offence"] + r["defence"] for r in rows] == pytest.approx([r["points"] for r in rows])
    totals = [demo.json("predict", rows[0]["team"], r["team"], "--neutral")[0] for r in rows[1:3]]
    pace = [r["offence"] - r["defence"] for r in rows[1:3]]
    assert np.diff([t["total_points"] for t in totals]) == pytest.approx(np.diff(pace))
    assert 210 < totals[0]["total_points"] < 230


def test_the_rest_of_a_half_played_day_is_still_forecast(courtrank):
    text = "2024-01-05,,A,B,80,70\n2024-01-06,,C,A,60,70\n"
    text += "2024-01-06,,B,D,,\n2024-01-09,,A,D,,\n2024-01-10,,B,C,,"
    courtrank("import", courtrank.file("a.csv", HEADER + text), "--league", "x")
    left, following = courtrank.json("predict", "--league", "x")
    assert (left["game_date"], following["game_date"]) == ("2024-01-06", "2024-01-09")
    (pair,) = courtrank.json("predict", "B", "D", "--league", "x")
    assert left["home_win_probability"] == pair["home_win_probability"]
    assert left["home_win_probability"] == courtrank.value(STORED, left["game_id"])


def test_a_league_without_scores_is_shown_no_margins(courtrank):
    text = "date,winner,loser\n2024-01-05,A,B\n2024-01-06,B,C\n2024-01-08,A,C\n"
    courtrank("import", courtrank.file("a.csv", text), "--league", "x")
    counts = "SELECT count(home_margin) + count(margin_sd) + count(total_points) FROM predictions"
    assert courtrank.value(counts) == 0
    shown = [
        courtrank(*words, "--league", "x").out
        for words in (["predict", "A", "B"], ["ratings", "--model", "dynamic"])
    ]
    assert not re.search("margin|total|points|offence", "".join(shown))
