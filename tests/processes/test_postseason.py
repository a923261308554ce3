"""The real pages of 2024, as they stood on nights from April to the summer."""

import re
from datetime import date, datetime

import pytest

from testbed.command import Command
from testbed.shared import replay_module

pytestmark = pytest.mark.slow
LAST_REGULAR_DAY, LAST_DAY = date(2024, 4, 14), date(2024, 6, 17)
FIRST_FINALIST_DAY = date(2024, 5, 27)
NIGHTS = [
    *(date(2024, 4, day) for day in (8, 14, 15, 17, 20, 29)),
    *(date(2024, 5, day) for day in (12, 27)),
    *(date(2024, 6, day) for day in (5, 17, 18)),
    *(date(2024, 7, 5), date(2024, 8, 1), date(2024, 9, 15)),
]
GAME = re.compile(rb'data-stat="date_game" csk="(\d{8}).*?</tr>')
RESULT = re.compile(rb'(data-stat="(?:\w+_pts|box_score_text|overtimes|attendance)" >).*?(</td>)')


def blanking_from(today):
    def blank(row):
        is_played = datetime.strptime(row[1].decode(), "%Y%m%d").date() < today
        return row[0] if is_played else RESULT.sub(rb"\1\2", row[0])

    return lambda path, body: GAME.sub(blank, body)


def test_nights_through_the_playoffs_stay_healthy_and_end_like_a_backfill(
    courtrank, prefect_server, monkeypatch, tmp_path
):
    with replay_module().replay() as site:
        monkeypatch.setenv("COURTRANK_BBREF_URL", site.url)
        at_once = Command(tmp_path / "at once")
        at_once("backfill", 2024)
        answer = site.answer
        for today in NIGHTS:
            site.edit = blanking_from(today)
            hidden = "standings" if today <= LAST_REGULAR_DAY else "no page"  # it is the final one
            site.answer = lambda path, hidden=hidden: (404, b"") if hidden in path else answer(path)
            site.requests.clear()
            courtrank("nightly", "--today", today)
            assert "Healthy" in courtrank("status", "--today", today).out

            played = "SELECT count(home_score), max(game_date) FROM games WHERE game_date < ?"
            ((results, newest),) = at_once.rows(played, today)
            assert courtrank.value("SELECT count(home_score) FROM games") == results
            for table in ("ratings", "odds"):
                assert courtrank.value(f"SELECT max(as_of) FROM {table}") == newest
            # Fixtures of later rounds are listed all along, and must not give the winners away.
            # So few runs can all go one way at 3-0, so only a proof makes a finalist.
            finalist = "bool_or(p_finals = 1 AND is_finals_settled)"
            sure = f"SELECT {finalist}, max(p_title) = 1 FROM odds WHERE as_of = ?"
            assert courtrank.rows(sure, newest) == [(today > FIRST_FINALIST_DAY, today > LAST_DAY)]
    assert not any("2024" in request.path for request in site.requests)
    assert courtrank.value("SELECT max(version) FROM snapshots") == 1
    assert courtrank.newest() == at_once.newest()
