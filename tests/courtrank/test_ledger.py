"""What was published stays as it was."""

from datetime import UTC, date, datetime, timedelta

import duckdb
import pytest

import courtrank as package

TODAY = date.today()
TURN_MONTH = (TODAY.month + 5) % 12 + 1
RULES = (
    '[[formats]]\nfirst_season = 2020\ngames = 4\nrounds = [{ name = "Final", pattern = "H" }]\n'
)


@pytest.fixture
def load(courtrank, monkeypatch):
    """Two games that are past and two to come, with their scores as far as they are given."""
    monkeypatch.setenv("COURTRANK_LEAGUE", "office")
    courtrank.file("home/leagues/office.toml", f"turn_month = {TURN_MONTH}\n{RULES}")

    def load(*scores, flags=(), days=(-4, -3, 2, 4), a="A"):
        lines = (
            f"{TODAY + timedelta(day)},{pair},{score}"
            for day, pair, score in zip(days, ["A,B", "B,A"] * 2, [*scores, ",", ","], strict=False)
        )
        text = "date,home,away,home_score,away_score\n" + "\n".join(lines).replace("A", a)
        courtrank("import", courtrank.file("games.csv", text), *flags)
        return datetime.now(UTC).isoformat()

    return load


def read(courtrank, *when):
    words = (["ratings"], ["odds"], ["odds", "--by", "round"], ["predict", "A", "B"])
    game = courtrank.json("predict", *when)[0]
    rows = [row | {"name": None} for w in words for row in courtrank.json(*w, *when)]
    return rows, game["game_id"], game["home_win_probability"], game["home_stake_if_win"]


def test_no_change_of_results_dates_names_or_settings_alters_what_was_published(
    courtrank, load, monkeypatch
):
    published = {}
    for score, third_day in (("80,70", 2), ("70,80", 2), ("70,80", 3)):
        time = load(score, "75,72", days=(-4, -3, third_day, 4), flags=["--replace"])
        published[time] = read(courtrank)
    assert len({night[2] for night in published.values()}) == 3
    before = courtrank.stored()
    load("70,80", "75,72", days=(-4, -3, 3, 4))
    assert courtrank.stored() == before
    monkeypatch.setenv("COURTRANK_ODDS_MODEL", "elo")
    load("70,80", "75,72", flags=["--replace"], a="Renamed")
    assert {time: read(courtrank, "--known-at", time) for time in published} == published
    warehouse, first = package.Warehouse(courtrank.home), next(iter(published))
    assert warehouse.next_games(known_at=first)["home_win_probability"][0] == published[first][2]
    assert "had been published by" in courtrank.fails("odds", "--known-at", "2020-01-01")
    assert "no what-if" in courtrank.fails("predict", "--known-at", first, "--adjust", "A=1")


def test_only_forecasts_written_before_their_games_are_scored_as_published(courtrank, load):
    load("80,70", "75,72")
    chance = courtrank.json("predict")[0]["home_win_probability"]
    assert "written before the game" in courtrank.fails("evaluate", "--published")
    load("80,70", "75,72", "90,60", flags=["--force"])
    line = courtrank.file("line.csv", f"date,home,away,prob\n{TODAY + timedelta(2)},A,B,0.99")
    courtrank("import", "--forecasts", line, "--name", "hindsight")
    # Only the first run came before the game.
    with duckdb.connect(courtrank.warehouse) as connection:
        connection.execute(
            "UPDATE store.prediction_versions SET created_at = created_at + INTERVAL 9 DAY "
            "WHERE created_at > (SELECT min(created_at) FROM prediction_versions);"
            "UPDATE imports SET imported_at = imported_at + INTERVAL 9 DAY"
        )
    rows = courtrank.json("evaluate", "--published")
    assert "hindsight" not in [row["model"] for row in rows]
    (row,) = (row for row in rows if row["model"] == "dynamic")
    assert (row["games"], row["brier"]) == (1, pytest.approx((1 - chance) ** 2))


def test_a_teams_new_code_leaves_its_track_record_and_its_versions_whole(courtrank, load):
    load("80,70", "75,72")
    load("80,70", "75,72", "90,60", flags=["--force"])
    day, judged = (
        ("--date", TODAY - timedelta(3)),
        "SELECT count(home_win) FROM prediction_versions",
    )
    recoded = 'has_unlisted_teams = true\nteams = [{ code = "Z", aliases = ["A"] }]\n'
    courtrank.file("home/leagues/office.toml", f"turn_month = {TURN_MONTH}\n{recoded}{RULES}")
    scored, count = courtrank.json("evaluate", "--published"), courtrank.value(judged)
    said = courtrank("import", courtrank.home.parent / "games.csv", "--force").err
    assert "A is now Z" in said
    with duckdb.connect(courtrank.warehouse) as connection:  # that run came after the game
        connection.execute(
            "UPDATE store.prediction_versions SET created_at = created_at + INTERVAL 9 DAY "
            "WHERE 'Z' IN (home, away)"
        )
    assert courtrank.json("evaluate", "--published") == scored
    assert courtrank.value(f"{judged} WHERE 'Z' NOT IN (home, away)") >= count > 0
    moves = courtrank.json("changes", *day, "--versions", 1, 2, "--model", "dynamic")
    assert {row["team"]: round(row["rating_change"], 6) for row in moves} == {"Z": 0, "B": 0}
    assert "No score differs" in courtrank("changes", *day, "--versions", 1, 2).err


def test_an_imported_forecast_is_scored_beside_ours_on_the_same_games(courtrank, load):
    load("80,70", "75,72")
    text = f"date,home,away,home_win_probability,total_points\n{TODAY - timedelta(3)},B,A,0.8,150\n"
    courtrank("import", "--forecasts", courtrank.file("line.csv", text), "--name", "line")
    scores = {row["model"]: row for row in courtrank.json("evaluate")}
    assert {row["games"] for row in scores.values()} == {1}
    assert (scores["line"]["brier"], scores["line"]["total_rmse"]) == pytest.approx((0.04, 3))
    assert "leaves out 1 game with no forecast from line" in courtrank("evaluate").err
    assert {row["games"] for row in courtrank.json("evaluate", "--model", "elo")} == {2}


def test_export_since_gives_what_is_new_and_outdated_odds_are_marked(courtrank, load, tmp_path):
    def exported(table):
        return duckdb.sql(f"SELECT count(*) FROM '{tmp_path}/{table}.parquet'").fetchall()[0][0]

    load("80,70", "75,72")
    cursor = courtrank("export", "--since", "2020-01-01", "--out", tmp_path).err.split()[-1]
    assert exported("games") == 4
    load("80,70", "72,75", flags=["--no-odds"])
    courtrank("export", "--since", cursor, "--out", tmp_path)
    new = courtrank.value("SELECT count(*) FROM rating_versions WHERE version = 2")
    assert [exported(t) for t in ("games", "ratings", "rating_versions", "odds")] == [
        1,
        new,
        new,
        0,
    ]
    assert "does not record" in courtrank.fails("export", "teams", "--since", cursor)
    assert package.Warehouse(courtrank.home).odds()["is_outdated"].all()
    (row, _) = courtrank.json("simulate", "--adjust", "A=0")
    assert row["p_title_change"] == row["expected_wins_change"] == 0
    courtrank("report", "--out", tmp_path / "page.html")
    assert "These odds are outdated" in (tmp_path / "page.html").read_text()
