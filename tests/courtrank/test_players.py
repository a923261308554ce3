"""What users ask about players, of a made-up league with an injury and a trade."""

import shutil
from datetime import date

import pytest

from courtrank import Warehouse
from courtrank.config.league_files import load_league
from courtrank.demo.box_scores import box_score_file
from courtrank.demo.league import make_seasons
from courtrank.demo.players import News
from testbed.command import Command
from testbed.games import results_frame

NEWS = News("ALD", date(2023, 11, 14), "BRI", "PEL", date(2023, 11, 15))
TODAY, LATEST = date(2023, 11, 21), date(2023, 11, 20)
SEASON = make_seasons(load_league("demo"), [2024], news=NEWS)[2024].before(TODAY)
HURT, TRADED, STAR = (SEASON.rosters.star(team).name for team in ("ALD", "BRI", "PEL"))


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    league = Command(tmp_path_factory.mktemp("players") / "home")
    league.home.mkdir()
    (league.home / "config.toml").write_text('league = "demo"')
    league("import", league.file("games.csv", results_frame([SEASON]).write_csv()), "--no-odds")
    assert "none. Load them with" in league.fails("players")
    assert "only in a season with box scores" in league.fails("predict", "--out", STAR)
    (lines,) = box_score_file(SEASON).values()
    (path := league.home.with_name("box.parquet")).write_bytes(lines)
    league("import", "--box-scores", path)
    return league


def test_players_are_the_same_in_the_command_the_api_and_sql(league):
    rows = league.json("players", "--team", "PEL")
    assert {STAR, TRADED} == {row["name"] for row in rows[:2]}
    assert sum(row["minutes"] for row in rows) == pytest.approx(240, abs=0.01)
    columns = "player_id", "name", "value", "minutes", "p_plays"
    query = "FROM player_ratings_as_of(?, league := 'demo') SELECT {} WHERE team = 'PEL'"
    shown = {tuple(row[name] for name in columns) for row in rows}
    assert set(league.rows(query.format(", ".join(columns)), TODAY)) == shown
    assert set(Warehouse(league.home).players(team="PEL").select(columns).rows()) == shown
    joined = Warehouse(league.home).sql("SELECT ? AS team, team, 2 AS team FROM players", [1])
    assert (joined.columns, joined.row(0)[::2]) == (["team", "team_1", "team_2"], (1, 2))
    assert TRADED not in league("players", "--team", "PEL", "--date", "2023-11-14").out


def test_the_roster_model_is_the_default_unless_the_user_chose_another(league, monkeypatch):
    assert league.rows("SELECT DISTINCT model FROM odds") == [("roster",)]
    assert {row["p_title_change"] for row in league.json("simulate")} == {0}
    assert league.json("predict", "ALD", "PEL")[0]["model"] == "roster"
    monkeypatch.setenv("COURTRANK_ODDS_MODEL", "dynamic")
    assert league.json("predict", "ALD", "PEL")[0]["model"] == "dynamic"
    assert "--model roster" in league.fails("simulate", "--out", STAR)
    assert STAR in league("players").out


def test_changes_name_who_is_playing(league):
    rows = {row["team"]: row for row in league.json("changes", "--model", "roster")}
    for team, player, sign in (("ALD", HURT, -1), ("BRI", TRADED, -1), ("PEL", TRADED, 1)):
        assert rows[team]["player"] == player
        assert sign * rows[team]["lineup_change"] > 1
        assert sign * rows[team]["player_minutes_change"] > 20
    assert "who plays" not in league("changes").out


def test_what_ifs_on_players(league):
    warehouse = Warehouse(league.home)

    def margin(**supposed):
        return warehouse.predict("PEL", "ALD", **supposed)["home_margin"][0]

    assert margin(trade=f"{STAR}>ALD") + 1 < margin(out=STAR.upper()) < margin() - 1
    star = warehouse.players(team="PEL").filter(name=STAR)["player_id"][0]
    assert margin(out=star) == margin(out=f"{star}:3") == margin(out=STAR)
    short, long = (
        next(row for row in league.json("simulate", "--out", out) if row["team"] == "PEL")
        for out in (f"{STAR}:20", STAR)
    )
    assert long["expected_wins_change"] < short["expected_wins_change"] < 0
    for flags, message in (
        (["--out", STAR.split()[1]], f"{HURT} (ALD"),
        (["--out", f"{STAR}:0"], "PLAYER:DAYS"),
        (["--out", "nba:2544"], "No player is called 'nba:2544'"),
        (["--trade", STAR], "Keep the quotes"),
        (["--trade", f"{TRADED}>PEL"], "already with PEL"),
        (["--trade", f"{STAR}>ALD", "--trade", f"{STAR}>BRI"], "two teams"),
    ):
        assert message in league.fails("predict", "PEL", "ALD", *flags)


def test_an_absence_adds_versions_from_its_first_day_and_the_ledger_keeps_the_old(league, tmp_path):
    copy = Command(shutil.copytree(league.home, tmp_path / "home"))
    report = copy.file("out.csv", f"player,from,until\n{STAR},{LATEST},")
    before, known_at = copy.json("predict", "PEL", "ALD"), copy.value("SELECT now()::TEXT")
    copy("import", "--absences", report)
    assert copy.rows("SELECT model, as_of, reason FROM snapshots WHERE version > 1") == [
        ("roster", LATEST, "players")
    ]
    assert copy.rows("SELECT DISTINCT as_of FROM odds WHERE version > 1") == [(LATEST,)]
    (game,), (supposed,) = (
        each.json("predict", "PEL", "ALD", *flags)
        for each, flags in ((copy, []), (league, ["--out", STAR]))
    )
    assert game["home_margin"] == pytest.approx(supposed["home_margin"], abs=0.1)
    assert copy.json("predict", "PEL", "ALD", "--known-at", known_at) == before
    chances = [
        {row["name"]: row["p_plays"] for row in copy.json("players", *flags)}[STAR]
        for flags in ([], ["--known-at", known_at])
    ]
    assert chances[0] == 0 < 0.9 < chances[1]
    assert "an absence changed" in copy("changes", "--model", "roster", "--versions", 1, 2).err
