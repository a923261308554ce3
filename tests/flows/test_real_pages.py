"""The saved pages of real seasons, through the real flows."""

import re
from datetime import UTC, date, datetime

import polars as pl
import pytest

from testbed.command import NEWEST, Command
from testbed.shared import real_games, replay_module, shared, shared_csv

pytestmark = pytest.mark.slow
GAME_COUNTS = {
    1980: {"regular": 902, "playoff": 48},
    1999: {"regular": 725, "playoff": 66},
    2010: {"regular": 1230, "playoff": 82},
    2013: {"regular": 1229, "playoff": 85},
    2015: {"regular": 1230, "playoff": 81},
    2016: {"regular": 1230, "playoff": 86},
    2017: {"regular": 1230, "playoff": 79},
    2018: {"regular": 1230, "playoff": 82},
    2020: {"regular": 1059, "play_in": 1, "playoff": 83},
    2024: {"regular": 1230, "cup_final": 1, "play_in": 6, "playoff": 82},
}
FORECAST = "game_id", "as_of", "home_win_probability", "home_margin", "margin_sd", "total_points"
NIGHTS = {"2026-01-19": 627, "2026-01-22": 656, "2026-01-26": 684, "2026-02-02": 740}


@pytest.fixture
def replay(prefect_server, monkeypatch):
    with replay_module().replay() as site:
        monkeypatch.setenv("COURTRANK_BBREF_URL", site.url)
        yield site


@pytest.fixture(scope="module")
def scraped(prefect_server, tmp_path_factory):
    courtrank = Command(tmp_path_factory.mktemp("real") / "home")
    with replay_module().replay() as site, pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURTRANK_BBREF_URL", site.url)
        courtrank("backfill", *GAME_COUNTS, "--no-odds")
    return courtrank


def assert_is_paines_table(courtrank):
    ours = {row["team"]: row for row in courtrank.json("ratings", "--date", "2010-01-12")}
    published = shared_csv("paine_2010-01-12.csv")
    assert len(ours) == len(published) == 30
    for team, rating, wins, losses in published.iter_rows():
        assert ours[team]["rating"] == pytest.approx(rating, abs=1e-5)
        assert ours[team]["home_advantage"] == pytest.approx(0.61325, abs=1e-5)
        assert (ours[team]["wins"], ours[team]["losses"]) == (wins, losses)


def test_ten_seasons_load_whole_and_match_what_was_published(scraped):
    counts = scraped.rows("SELECT season, stage, count(home_score) FROM games GROUP BY ALL")
    assert set(counts) == {
        (y, *item) for y, stages in GAME_COUNTS.items() for item in stages.items()
    }
    not_passed = scraped.rows("SELECT season, name, outcome FROM checks WHERE outcome <> 'passed'")
    assert not_passed == [(1980, "win_matrix", "not_run")]
    assert scraped.value("SELECT count(*) FROM checks") == 40

    assert_is_paines_table(scraped)
    (cleveland,) = scraped.json(
        "ratings", "--date", "2010-01-12", "--home-points", 3, "--team", "CLEVELAND"
    )
    assert cleveland["points"] == pytest.approx(6.49, abs=0.005)
    assert scraped.value("SELECT sum(wins) FROM win_matrix('2010-01-12')") == 557

    neutral = real_games().filter("is_neutral", pl.col("season").is_in(list(GAME_COUNTS)))
    ours = scraped.rows("SELECT game_date FROM games WHERE is_neutral ORDER BY 1")
    assert [day for (day,) in ours] == neutral["game_date"].sort().to_list()
    assert scraped.rows(
        "SELECT season, conference, division FROM teams WHERE team = 'SEA' ORDER BY 1"
    ) == [(1980, "West", "Pacific"), (1999, "West", "Pacific")]


def test_four_nights_end_like_the_last_alone_and_each_can_still_be_read(
    courtrank, replay, tmp_path
):
    def read(*when):
        games = courtrank.json("predict", *when)
        coming = f"FROM predictions_as_of('2026-03-01', known_at := '{when[1]}')" if when else None
        return (
            [{name: game[name] for name in FORECAST} for game in games],
            courtrank.rows(coming or "FROM predictions_as_of('2026-03-01')"),
            [courtrank.json("odds", "--by", by, *when) for by in ("team", "seed", "round")],
            courtrank.json("ratings", "--model", "dynamic", *when),
        )

    nights, rows, published = shared("pages/nights"), [], {}
    for today, played in NIGHTS.items():
        replay.roots = [nights / today]
        courtrank("nightly", "--today", today)
        published[datetime.now(UTC).isoformat()] = read()
        assert courtrank.value("SELECT count(home_score) FROM games") == played
        rows.append(courtrank.value("SELECT count(*) FROM games"))
        courtrank("status", "--today", today)
    assert rows == [1231, 1231, 1229, 1231]
    assert courtrank.rows("SELECT old_game_id, game_id FROM postponements ORDER BY 1") == [
        ("nba/2026-01-24/GSW/MIN", "nba/2026-01-25/GSW/MIN"),
        ("nba/2026-01-25/DAL/MIL", "nba/2026-03-31/DAL/MIL"),
        ("nba/2026-01-25/DEN/MEM", "nba/2026-03-18/DEN/MEM"),
        ("nba/2026-03-18/MEM/NYK", "nba/2026-04-01/MEM/NYK"),
        ("nba/2026-04-01/DAL/MEM", "nba/2026-03-12/DAL/MEM"),
    ]
    alone = Command(tmp_path / "alone")
    alone("nightly", "--today", today, "--no-odds")
    tables = [table for table in NEWEST if "odds" not in table and table != "stakes"]
    assert courtrank.newest(*tables) == alone.newest(*tables)
    assert [len(night[1]) for night in published.values()] == [604, 575, 545, 491]
    assert {time: read("--known-at", time) for time in published} == published


def test_each_replayed_fault_fails_and_changes_nothing(courtrank, replay):
    courtrank("backfill", "1999", "--no-odds")
    before = courtrank.stored()
    for fault in replay_module().FAULTS:
        for good_pages in (0, 5):  # the first page, and then the standings
            replay.fault, replay.after = fault, len(replay.requests) + 1 + good_pages
            assert "1999 was not loaded" in courtrank.fails("backfill", "1999", "--refresh")
            assert "1999 was not loaded" in courtrank.fails("status")
            assert courtrank.stored() == before
            for stand_down in courtrank.home.glob("hosts/*"):
                stand_down.unlink()


def test_the_wnba_page_loads(courtrank, replay):
    courtrank("backfill", "2024", "--league", "wnba", "--source", "basketball-reference")
    assert dict(courtrank.rows("SELECT stage, count(*) FROM games GROUP BY ALL")) == {
        "regular": 240,
        "playoff": 22,
    }
    champion = courtrank.json("odds", "--league", "wnba")[0]
    assert (champion["team"], champion["p_title"]) == ("NYL", 1)


def test_the_sites_own_export_reproduces_the_published_table(courtrank):
    courtrank("import", shared("exports/site_export_2010.csv"), "--no-odds")
    assert_is_paines_table(courtrank)


def test_every_export_imports_and_agrees_with_the_scrape(courtrank, scraped):
    courtrank("import", *sorted(shared("exports").iterdir()), "--no-odds")
    query = (
        "SELECT * EXCLUDE (source) FROM games WHERE season = 2017 AND stage = 'regular' ORDER BY 1"
    )
    assert courtrank.rows(query) == scraped.rows(query)


@pytest.mark.parametrize("file_first", [True, False])
def test_a_file_and_a_scrape_double_no_game(courtrank, replay, scraped, file_first):
    lines = shared("data/nba_games.csv").read_text().splitlines()
    file = courtrank.file(
        "games.csv", "\n".join(filter(re.compile("date|.*,201[357],").match, lines))
    )
    steps = [("import", file), ("backfill", 2013, 2015, 2017)]
    for words in steps if file_first else reversed(steps):
        courtrank(*words, "--no-odds")
    query = "FROM games WHERE season IN (2013, 2015, 2017) ORDER BY game_id"
    assert courtrank.rows(query) == scraped.rows(query)


def test_fixtures_that_were_never_played_give_way_to_a_scrape(courtrank, replay):
    courtrank("import", shared("exports/site_export_2020_partial.csv"), "--no-odds")
    assert courtrank.value("SELECT max(game_date) FROM games WHERE home_score IS NULL") == date(
        2020, 4, 15
    )
    courtrank("backfill", "2020", "--no-odds")
    assert courtrank.rows("SELECT played, scheduled FROM seasons") == [(1143, 0)]
