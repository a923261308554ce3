import shutil

import pytest
from bs4 import BeautifulSoup

from testbed.command import Command
from tests.support.report import HEADER, PLAYOFFS, RULES, TEAMS, load, round_robin

FILES = {"2024.html", "2025.html", "index.html", "report.css", "report.js", "vega.js"}


def second_season(games):
    return "".join(round_robin(TEAMS[::-1]).replace("2024-", "2025-").splitlines(True)[:games])


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    town = Command(tmp_path_factory.mktemp("site") / "home")
    load(town, round_robin() + PLAYOFFS + second_season(8), "--no-odds", rules=RULES)
    town("report", "--all", "--out", town.home / "site")
    return town


@pytest.fixture
def town(written, tmp_path):
    return Command(shutil.copytree(written.home, tmp_path / "home"))


def stamps(folder):
    return {path.name: (path.stat().st_ino, path.read_bytes()) for path in folder.iterdir()}


def test_the_index_names_each_champion_and_the_pages_share_the_scripts(written):
    site = written.home / "site"
    assert set(stamps(site)) == FILES
    rows = BeautifulSoup((site / "index.html").read_bytes(), "lxml").select("tbody tr")
    assert [row.a["href"] for row in rows] == ["2025.html", "2024.html"]
    unfinished, finished = ([name.text for name in row.select("b")] for row in rows)
    assert (len(unfinished), unfinished[-1], finished) == (2, "Dogs", ["Cats", "Ants", "Ants"])
    assert (site / "2024.html").stat().st_size < 100_000


def test_only_what_changed_is_written_again(town):
    site = town.home / "site"
    (site / "notes.html").write_text("mine")
    shutil.copy(site / "2024.html", site / "1999.html")
    before = stamps(site)
    assert "Wrote 0 files" in town("report", "--all", "--out", site).err
    assert stamps(site) == before
    town("forget", "--league", "town", "--season", 2025, "--yes")
    assert "removed 1 page" in town("report", "--all", "--out", site).err
    after = stamps(site)
    assert set(before) - set(after) == {"2025.html"}
    # 2024 is now the latest season, whose page can age.
    assert {name for name in after if after[name] != before[name]} == {"index.html", "2024.html"}


@pytest.mark.parametrize("change", [lambda page: b"mine", lambda page: b"<!-- mine -->" + page])
def test_a_file_that_is_not_the_site_s_own_stops_it(town, change):
    site = town.home / "site"
    (site / "report.js").unlink()
    (site / "index.html").write_bytes(change((site / "index.html").read_bytes()))
    before = stamps(site)
    assert "already has index.html" in town.fails("report", "--all", "--out", site)
    assert stamps(site) == before


def test_another_league_s_site_is_not_overwritten(town):
    town("import", town.file("other.csv", HEADER + second_season(2)), "--league", "other")
    flags = ["--all", "--league", "other", "--out", town.home / "site"]
    assert "did not write for other" in town.fails("report", *flags)


def test_flags_that_do_not_fit_are_explained(written):
    site = written.home / "site"
    assert "--out site" in written.fails("report", "--all")
    assert "no --date" in written.fails("report", "--all", "--season", 2024, "--out", site)
    assert "is a file" in written.fails("report", "--all", "--out", written.warehouse)
    assert "is a folder" in written.fails("report", "--out", site)
