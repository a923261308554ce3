"""The real files that sportsdataverse published, through the flows."""

import pytest

from testbed.command import Command
from testbed.shared import replay_module, shared

pytestmark = pytest.mark.slow
FACTS = "game_id, stage, home, away, home_score, away_score, is_neutral"


@pytest.fixture
def published(prefect_server, monkeypatch):
    with replay_module().replay(shared("sportsdataverse")) as site:
        monkeypatch.setenv("COURTRANK_SPORTSDATAVERSE_URL", site.url)
        yield


def test_an_nba_season_equals_the_scraped_one(courtrank, published, tmp_path, monkeypatch):
    courtrank("backfill", 2024, "--source", "sportsdataverse", "--no-odds")
    with replay_module().replay() as site:
        monkeypatch.setenv("COURTRANK_BBREF_URL", site.url)
        (scraped := Command(tmp_path / "scraped"))("backfill", 2024, "--no-odds")
    query = f"SELECT {FACTS} FROM games ORDER BY game_id"
    assert len(courtrank.rows(query)) == 1319
    assert courtrank.rows(query) == scraped.rows(query)


def test_nightly_gives_a_live_wnba_season_its_odds(courtrank, published):
    courtrank("nightly", "--league", "wnba", "--today", "2026-08-21")
    odds = courtrank.json("odds", "--league", "wnba")
    assert (len(odds), odds[0]["as_of"]) == (15, "2026-08-20")
    assert sum(row["expected_wins"] for row in odds) == pytest.approx(15 * 44 / 2)
    players = courtrank.json("players", "--league", "wnba")
    assert (odds[0]["model"], players[0]["name"]) == ("roster", "A'ja Wilson")
    assert sum(row["minutes"] for row in players) == pytest.approx(15 * 200, abs=0.1)
    courtrank("status", "--today", "2026-08-21")


def test_two_college_seasons_load_and_their_champions_rank_first(courtrank, published):
    courtrank("backfill", 2024, "--league", "ncaaw")
    courtrank("nightly", "--league", "ncaaw", "--today", "2025-04-08")
    for day, champion in (("2024-04-07", "South Carolina"), ("2025-04-06", "UConn")):
        top = courtrank.json("ratings", "--league", "ncaaw", "--model", "margin", "--date", day)[0]
        assert top["team"] == champion
    days = "SELECT count(DISTINCT as_of), min(as_of)::TEXT FROM round_odds GROUP BY season"
    assert sorted(courtrank.rows(days)) == [(22, "2024-03-17"), (22, "2025-03-16")]
    when = "--league", "ncaaw", "--date", "2024-03-17"
    assert len(courtrank.json("odds", *when)) == 68
    upset = courtrank.json("simulate", *when, "--assume", "Jackson St>Connecticut", "--by", "round")
    chances = {row["team"]: row["probability"] for row in upset if row["round"] == 2}
    assert (chances["Jackson State"], chances["UConn"]) == (1, 0)
    courtrank("status", "--today", "2025-04-08")
