import gzip
import json
import signal
import threading
import time
from itertools import pairwise

import duckdb
import pytest

from courtrank.config.settings import load_settings
from courtrank.errors import RefusedError
from courtrank.flows.runs.recording import recorded_run
from courtrank.flows.sources.client import Client
from courtrank.flows.sources.download import MOST_BYTES
from testbed.site import brief

NOVEMBER = "/leagues/NBA_2022_games-november.html"


def archived(courtrank):
    return sorted(path.name for path in courtrank.home.rglob("*.gz"))


@pytest.fixture
def loaded(courtrank, site):
    site.show(brief(2022))
    courtrank("backfill", "2022", "--no-odds")
    site.requests.clear()
    return courtrank


@pytest.mark.slow
def test_each_bad_answer_fails_clearly_and_changes_nothing(loaded, site):
    page, standings = site.pages[NOVEMBER], site.pages["/leagues/NBA_2022_standings.html"]
    table = page[page.index(b"<table") :]
    answers = [
        ("november", 500, b"", "HTTP 500", 3),
        ("november", 404, b"", "first page links to it", 1),
        ("november", 200, b"<html><p>Not available.</p></html>", "no schedule table", 1),
        ("november", 200, b"<html><title>NBA Schedule</title></html>", "no schedule table", 1),
        ("november", 200, page[: len(page) // 2], "cut off", 1),
        ("november", 200, table[: len(table) // 2], "cut off", 1),
        ("november", 200, site.pages[NOVEMBER.replace("november", "october")], "another month", 1),
        ("november", 200, page.replace(b'"home_pts">', b'"home_pts">x', 1), "unreadable score", 1),
        ("standings", 200, standings[: standings.index(b"<!--")], "cut off", 1),
        ("standings", 200, b"<html></html>", "no standings table", 1),
        ("november", 429, b"", "HTTP 429", 1),
    ]
    before = loaded.stored(), archived(loaded)
    for where, status, body, cause, tries in answers:
        site.requests.clear()
        site.answer(status, body, where=where)
        assert cause in loaded.fails("backfill", "2022", "--refresh")
        assert sum(where in path for path in site.paths) == tries
        assert cause in loaded.fails("status")
        assert (loaded.stored(), archived(loaded)) == before


def test_a_dropped_connection_is_tried_again(courtrank, site):
    site.show(brief(2022))

    def drop_twice(handler):
        tries = site.paths.count(NOVEMBER)
        if handler.path == NOVEMBER and tries == 2:
            handler.send_response(200)
            handler.send_header("Content-Length", "99999")
            handler.end_headers()
        return handler.path == NOVEMBER and tries <= 2

    site.fault = drop_twice
    courtrank("backfill", "2022", "--no-odds")
    assert site.paths.count(NOVEMBER) == 3


@pytest.mark.parametrize(
    ("status", "headers", "hours"), [(403, {}, 24), (429, {"Retry-After": "7200"}, 2)]
)
def test_a_refusal_stops_requests_until_the_stand_down_ends(
    courtrank, site, status, headers, hours
):
    site.show(brief(2022), brief(2023))
    site.answer(status, headers=headers)
    assert "leaves it alone until" in courtrank.fails("backfill", "2022..2023")
    assert site.paths == ["/robots.txt", "/leagues/NBA_2022_games.html"]
    site.fault = None
    assert "leaves it alone until" in courtrank.fails("nightly", "--today", "2023-01-10")
    assert len(site.requests) == 2

    (file,) = (courtrank.home / "hosts").iterdir()
    state = json.loads(file.read_text())
    assert round((state["stand_down_until"] - time.time()) / 3600) == hours
    file.write_text(json.dumps(state | {"stand_down_until": time.time()}))
    courtrank("backfill", "2022", "--no-odds")


def test_robots_txt_sets_the_gap_and_what_may_be_asked(courtrank, site):
    site.pages.update(
        {"/robots.txt": b"User-agent: *\nDisallow: */secret/\nCrawl-delay: 0.2\n", "/a": b"a"}
    )
    settings = load_settings(courtrank.home)
    clients = [Client(settings, site.url, is_crawl=True) for _ in range(2)]
    assert [client.get("/a") for client in clients * 2] == [b"a"] * 4
    assert min(b[0] - a[0] for a, b in pairwise(site.requests)) >= 0.2
    with pytest.raises(RefusedError, match=r"robots\.txt does not allow"):
        clients[0].get("/x/secret/page")
    assert "/x/secret/page" not in site.paths


def test_the_real_host_gets_its_gap_before_any_request(courtrank, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    client = Client(
        load_settings(courtrank.home), "https://www.basketball-reference.com", is_crawl=True
    )
    assert (client.queue.gap, client.requests) == (3.1, 0)


def send_slowly(start):
    def fault(handler):
        handler.wfile.write(start)
        for _ in range(100):
            handler.wfile.write(b"x")
            time.sleep(0.05)
        return True

    return fault


def send_without_a_length(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + b"x" * (MOST_BYTES + 1))
    return True


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX-Slow: "])
def test_a_reply_that_trickles_is_given_up(courtrank, site, monkeypatch, start):
    monkeypatch.setenv("COURTRANK_REQUEST_SECONDS", "1")
    site.fault = send_slowly(start)
    assert "too slow" in courtrank.fails("backfill", "2022")
    assert len(site.requests) == 1


def test_an_oversized_page_is_refused_however_it_is_sent(courtrank, site):
    site.answer(200, headers={"Content-Length": str(MOST_BYTES + 1)})
    assert "too large" in courtrank.fails("backfill", "2022")
    site.answer(200, gzip.compress(bytes(5 * MOST_BYTES), 1), {"Content-Encoding": "gzip"})
    assert "too large" in courtrank.fails("backfill", "2022")
    site.fault = send_without_a_length
    assert "too large" in courtrank.fails("backfill", "2022")
    assert archived(courtrank) == []


@pytest.mark.slow
def test_a_damaged_archive_is_noticed_and_a_refresh_repairs_it(loaded):
    for blob in loaded.home.rglob("*.gz"):
        blob.write_bytes(gzip.compress(b"other"))
    newest = loaded.newest()
    loaded.warehouse.unlink()
    assert "missing or damaged" in loaded.fails("backfill", "--offline")
    loaded("backfill", "2022", "--refresh", "--no-odds")
    loaded.warehouse.unlink()
    loaded("backfill", "--offline", "--no-odds")
    assert loaded.newest() == newest


def test_the_webhook_hears_of_a_failure_and_of_nothing_else(loaded, site, monkeypatch):
    monkeypatch.setenv("COURTRANK_WEBHOOK_URL", f"{site.url}/hook")
    loaded("backfill", "2022", "--no-odds")
    assert "/hook" not in site.pages
    loaded.fails("backfill", "2023")
    assert "2023 was not loaded" in json.loads(site.pages["/hook"])["text"]
    monkeypatch.setenv("COURTRANK_WEBHOOK_URL", "http://127.0.0.1:9/secret")
    message = loaded.fails("backfill", "2023")
    assert "webhook could not be told" in message
    assert "secret" not in message


def test_ctrl_c_during_a_query_is_an_interruption_and_no_failure(courtrank):
    connection = duckdb.connect()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a test worker ignores it
    long_query = "SELECT count(*) FROM range(500_000_000) WHERE hash(range) = 1"
    with (
        pytest.raises(RuntimeError),
        recorded_run(load_settings(courtrank.home), "backfill", "") as log,
    ):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        connection.execute(long_query).fetchall()
    signal.signal(signal.SIGINT, earlier)
    assert log.run.outcome == "interrupted"
