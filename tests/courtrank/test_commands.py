import csv
import io
import subprocess
import sys

import polars as pl
import pytest

from courtrank.cli.options import parse_seasons
from courtrank.cli.output import percent


@pytest.mark.parametrize(
    "words",
    [
        ["ratings"],
        ["standings"],
        ["odds"],
        ["matrix"],
        ["predict"],
        ["predict", "ald", "Badgers"],
        ["changes"],
    ],
    ids=" ".join,
)
def test_each_format_has_the_same_rows_and_only_data(demo, words):
    as_json, result = demo.json(*words), demo(*words, "--format", "csv")
    as_csv = list(csv.DictReader(io.StringIO(result.out)))
    assert [list(row) for row in as_csv] == [list(row) for row in as_json] != []
    assert result.err.startswith("demo 2024, as of 2024-02-14: ")
    assert len(demo(*words).out.splitlines()) == 2 + (30 if words == ["matrix"] else len(as_json))


def test_the_date_is_the_latest_or_a_regular_seasons_last(demo):
    def shown(*flags):
        return {row["as_of"] for row in demo.json("ratings", *flags)}

    assert shown() == shown("--date", "2024-02-20") == {"2024-02-14"}
    assert shown("--season", "2022-23") == {"2023-04-03"}
    assert shown("--date", "2023/10/21", "--model", "Bayes") == {"2023-10-21"}
    assert "regularized" in demo("ratings", "--date", "2023-10-22").err
    assert "regularized" not in demo("ratings").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            ["ratings", "--date", "2021-01-12"],
            "Loaded: demo 2022..2024. Load more with `courtrank backfill 2021`",
        ),
        (["ratings", "--date", "2025-01-12"], "backfill 2025"),
        (["ratings", "--date", "12/01/2024"], "year first"),
        (["ratings", "--date", "2024-02-30"], "day is out of range"),
        (["ratings", "--season", "2020"], "Season 2020 is not loaded"),
        (["ratings", "--model", "glicko"], "Use one of bayes"),
        (["ratings", "--league", "wnba"], "nightly --league 'wnba'"),
        (["ratings", "--team", "Ankors"], "Did you mean ALD"),
        (["ratings", "--model", "elo", "--samples", 5], "no uncertainty"),
        (["odds", "--season", "2023"], "without --no-odds"),
        (["predict", "ALD"], "two teams"),
        (["predict", "ALD", "anchors"], "cannot play itself"),
        (["simulate", "--runs", 0], "number of runs"),
        (["simulate", "--assume", "ALD>ALD"], "matches no game"),
        (["changes", "--versions", 1, 2], "only version 1"),
        (["evaluate", "2010"], "have no results"),
        (["sql", "DELETE FROM games"], "read-only"),
        (["sql", "COPY games TO 'games.csv'"], "read-only"),
        (["sql", "EXPLAIN ANALYZE COPY games TO 'games.csv'"], "read-only"),
        (["sql", "FROM nothing"], "does not exist"),
        (["export", "nothing"], "Choose from ratings"),
    ],
)
def test_a_failure_names_its_cause_and_prints_no_data(demo, words, cause):
    result = demo.attempt(*words)
    assert (result.code != 0, result.out) == (True, "")
    assert cause in result.err


def test_an_empty_data_folder_says_what_to_run(courtrank):
    for command in ("ratings", "status"):
        assert "courtrank nightly" in courtrank.fails(command)
    assert not courtrank.home.exists()


def test_simulate_repeats_the_stored_odds_and_an_assumption_moves_them(demo):
    stored = [row | {"version": None} for row in demo.json("odds")]
    changes = [f"{name}_change" for name in stored[0] if name.startswith(("p_", "expected"))]
    stored = [
        row | {name: None if row[name[:-7]] is None else 0 for name in changes} for row in stored
    ]
    assert demo.json("simulate") == stored != demo.json("simulate", "--seed", 1)
    worst = min(stored, key=lambda row: row["expected_wins"])
    lucky = demo.json("simulate", *["--assume", worst["name"]] * 10)
    (after,) = [row for row in lucky if row["team"] == worst["team"]]
    assert after["expected_wins"] > worst["expected_wins"] + 5
    assert after["expected_wins_change"] == after["expected_wins"] - worst["expected_wins"]
    series = demo.json("simulate", "--bracket")
    assert [max(row["high_wins"], row["low_wins"]) for row in series] == [4] * 15


def test_a_win_never_hurts_a_playoff_chance(demo):
    games = demo.json("predict")
    assert {game["game_date"] for game in games} == {"2024-02-15"}
    swings = [
        game[f"{side}_if_win"] - game[f"{side}_if_loss"]
        for game in games
        for side in ("home", "away")
    ]
    assert min(swings) >= 0 < max(swings)


def test_only_a_certainty_is_shown_as_0_or_100_percent(demo):
    assert [percent(p) for p in (0, 0.0004, 0.5, 0.9996, 1)] == [
        "<0.1%",
        "<0.1%",
        "50.0%",
        ">99.9%",
        ">99.9%",
    ]
    table = demo("odds", "--date", "2024-01-10").out
    assert "<0.1%" in table and " 0%" not in table and "100%" not in table


def test_evaluate_scores_every_model_beside_the_baseline(demo):
    scores = {row["model"]: row for row in demo.json("evaluate", "2023")}
    assert len(scores) == 9
    assert {row["games"] for row in scores.values()} == {
        demo.value("SELECT played FROM seasons WHERE season = 2023")
    }
    assert scores["dynamic"]["log_loss"] < scores["home_only"]["log_loss"]


def test_export_round_trips_through_import(demo, courtrank, tmp_path):
    demo("export", "--out", tmp_path / "all", "--season", 2023)
    assert len(pl.read_parquet(tmp_path / "all/season_ratings.parquet")) == 30 * 8
    courtrank("import", tmp_path / "all/games.parquet", "--league", "demo", "--no-odds")
    query = (
        "SELECT * EXCLUDE (version) FROM ratings WHERE season = 2023 AND model = 'mle' ORDER BY ALL"
    )
    assert courtrank.rows(query) == demo.rows(query)


def test_seasons_as_people_type_them():
    typed = ("1999-00,", "2009-2010", "2017-18..2016", "2010")
    assert parse_seasons(typed) == [2000, 2010, 2016, 2017, 2018]
    assert parse_seasons(("ALL",)) is None


@pytest.mark.parametrize(
    "words", [["ratings"], ["odds"], ["sql", "FROM teams"], ["predict", "ALD", "BRI"], ["predict"]]
)
def test_a_reading_command_imports_nothing_heavy(demo, words):
    command = [sys.executable, "-X", "importtime", "-m", "courtrank", *words, "--home", demo.home]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in imports.splitlines()}
    assert "duckdb" in loaded
    assert not loaded & {"prefect", "polars", "numpy", "numba", "pandas", "requests", "rich"}


def test_completion_offers_commands_and_flags(demo, monkeypatch):
    assert "_COURTRANK_COMPLETE" in demo("completion", "bash").out
    line = {
        "_COURTRANK_COMPLETE": "bash_complete",
        "COMP_WORDS": "courtrank ratings --mo",
        "COMP_CWORD": "2",
    }
    offered = subprocess.run(
        [sys.executable, "-m", "courtrank"], env=line, capture_output=True, text=True
    )
    assert offered.stdout == "plain,--model\n"


def test_output_is_utf_8_in_an_ascii_locale(demo):
    command = [sys.executable, "-m", "courtrank", "sql", "SELECT chr(233)", "--home", demo.home]
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "é".encode() in subprocess.run(command, env=ascii_only, capture_output=True).stdout
