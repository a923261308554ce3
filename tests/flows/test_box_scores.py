"""Box scores go through the flows and the archive, and no fault of theirs stops the ratings."""

from datetime import date

import pytest

from courtrank.demo.box_scores import box_score_file
from testbed.site import made_up

DAYS = [date(2023, 10, day) for day in (24, 25, 26, 27)]
COVERED = "SELECT count(DISTINCT game_id) FROM player_games"
PLAYED = "SELECT count(home_score) FROM games"


@pytest.mark.slow
def test_a_source_that_is_late_down_or_forgetful_loses_nothing(courtrank, site, monkeypatch):
    def night(today, box_scores_of):
        site.show(made_up(2024).before(today))
        site.pages.update(box_score_file(made_up(2024).before(box_scores_of)))
        return courtrank("nightly", "--today", today, "--no-odds").err

    monkeypatch.setenv("COURTRANK_SPORTSDATAVERSE_URL", site.url)
    assert "box score" not in night(DAYS[0], DAYS[0])
    assert courtrank.value(COVERED) == courtrank.value(PLAYED) == 15
    assert "8 of 23 results are rated without a whole box score" in night(DAYS[1], DAYS[0])
    night(DAYS[2], DAYS[2])
    night(DAYS[2], DAYS[0])
    site.answer(503, where="player_box")
    assert "no new box scores were loaded" in night(DAYS[3], DAYS[3])
    assert (courtrank.value(COVERED), courtrank.value(PLAYED)) == (30, 38)
    assert courtrank.value("SELECT max(as_of) FROM ratings") == DAYS[2]

    star = made_up(2024).rosters.star("ALD").name
    courtrank(
        "import",
        "--absences",
        courtrank.file("out.csv", f"player,from,until\n{star},{DAYS[3]},"),
        "--no-odds",
    )
    assert courtrank.rows("SELECT name, team FROM absences JOIN players USING (player_id)") == [
        (star, "ALD")
    ]
    before, site.requests = courtrank.newest(), []
    courtrank.warehouse.unlink()
    courtrank("backfill", "--offline", "--no-odds")
    assert (courtrank.newest(), site.requests) == (before, [])
    courtrank("forget", "--league", "demo", "--season", 2024, "--yes")
    for table in ("player_games", "absences", "store.scraped_box_scores"):
        assert courtrank.rows(f"FROM {table}") == []
