"""Whole commands, beside the least that each could cost."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from benchmarks.fitting import compare, with_statsmodels
from benchmarks.harness import Row, race
from benchmarks.shell import command, courtrank
from courtrank.config.league_files import load_league
from courtrank.flows.orchestration.server import prefect_api
from courtrank.reading.history import History
from courtrank.warehouse.reader import Reader
from testbed.games import results_frame
from testbed.shared import HAS_REAL_DATA, games_file, replay_module
from testbed.site import made_up, running_site

EMPTY_FLOW = "from prefect import flow; flow(lambda: None, name='empty')()"
SEASONS_WITH_ODDS = 5


@dataclass
class Material:
    """Real results and pages where there are any; else made-up ones, to show that this runs."""

    is_real: bool
    folder: Path

    @property
    def league(self) -> str:
        return "nba" if self.is_real else "demo"

    @property
    def rounds(self) -> int:
        return 3 if self.is_real else 1

    def games_file(self) -> Path:
        if self.is_real:
            return games_file("nba")
        results_frame(map(made_up, (2022, 2023))).write_csv(self.folder / "games.csv")
        return self.folder / "games.csv"

    def run(self, home: str, *words: object, **variables: object) -> Callable[[], str]:
        variables = {"COURTRANK_ODDS_RUNS": 10_000 if self.is_real else 100} | variables
        return courtrank(self.folder / home, *words, COURTRANK_LEAGUE=self.league, **variables)

    def empty_flow(self, **server: str) -> Callable[[], str]:
        timeout = {"PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": 120} | server
        return command(
            sys.executable, "-c", EMPTY_FLOW, PREFECT_HOME=self.folder / "prefect", **timeout
        )


def rows(quick: bool) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        material = Material(not quick and HAS_REAL_DATA, Path(folder))
        material.empty_flow()()  # Prefect's first start sets up its database
        return [_import(material), *_reading(material), *_nightly(material), _backfill(material)]


def _import(material: Material) -> Row:
    load = material.run("history", "import", material.games_file(), "--no-odds")
    load()
    with Reader.open(material.folder / "history/courtrank.duckdb") as reader:
        seasons = list(History.read(reader, load_league(material.league)).seasons.values())
    ours, theirs = [], []
    for _ in range(material.rounds):
        shutil.rmtree(material.folder / "history")
        ours += race(load, rounds=1)
        sample = 600 if material.is_real else 4
        (peer,) = compare("", seasons, {"": with_statsmodels}, sample, has_venues=True)
        theirs.append(peer.theirs)
    work = f"`import --no-odds`, {len(seasons)} seasons: eight models, every date, written"
    return Row(work, "statsmodels fitting `mle` alone", min(ours), min(theirs), peer.agreement)


def _reading(material: Material) -> list[Row]:
    # Fewer runs give tables of the same size.
    games = pl.read_csv(material.games_file())
    games.filter(pl.col("season") > games["season"].max() - SEASONS_WITH_ODDS).write_csv(
        material.folder / "recent.csv"
    )
    material.run("history", "import", material.folder / "recent.csv", COURTRANK_ODDS_RUNS=100)()
    query = f"FROM ratings_as_of('2023-01-12', league := '{material.league}')"
    commands = [["ratings"], ["odds"], ["sql", query]]
    floor, *ours = race(
        command(sys.executable, "-c", "import duckdb"),
        *(material.run("history", *words) for words in commands),
        rounds=7 * material.rounds,
    )
    return [
        Row(
            f"`{words[0]}` on the full history",
            '`python -c "import duckdb"`',
            seconds,
            floor,
            is_floor=True,
        )
        for words, seconds in zip(commands, ours, strict=True)
    ]


@contextmanager
def _live_season(material: Material) -> Iterator[tuple[str, date, Callable[[date], None]]]:
    """A site's address, its last morning, and a way to show it as of a morning."""
    if not material.is_real:
        with running_site() as site:
            yield site.url, date(2023, 11, 1), lambda day: site.show(made_up(2024).before(day))
        return
    with replay_module().replay(night="2026-01-19") as site:

        def show(today: date) -> None:
            def blank(row: re.Match[bytes]) -> bytes:
                is_later = row[1].decode() >= f"{today:%Y%m%d}"
                return re.sub(rb'(_pts" ?>)\d+', rb"\1", row[0]) if is_later else row[0]

            site.edit = lambda _, page: re.sub(rb'csk="(\d{8}).*?</tr>', blank, page)

        yield site.url, date(2026, 1, 18), show


def _nightly(material: Material) -> list[Row]:
    with _live_season(material) as (url, last, show):
        mornings = (last - timedelta(back) for back in range(2 * material.rounds, -1, -1))

        def one_night(**server: str) -> list[float]:
            show(today := next(mornings))
            words = "history", "nightly", "--today", today
            night = material.run(*words, COURTRANK_BBREF_URL=url, **server)
            return race(night, material.empty_flow(**server), rounds=1)

        one_night()  # the first only catches up
        alone = [one_night() for _ in range(material.rounds)]
        os.environ["PREFECT_API_URL"] = ""  # over any profile
        with prefect_api(material.folder / "served", verbose=False) as api:
            api.wait()
            login = {"PREFECT_API_URL": api.url, "PREFECT_API_AUTH_STRING": api.secret}
            served = [one_night(**login) for _ in range(material.rounds)]
    works = "`nightly` with one new day on the full history", "The same, both on a running server"
    return [
        Row(work, "an empty Prefect flow", *map(min, zip(*times, strict=True)), is_floor=True)
        for work, times in zip(works, (alone, served), strict=True)
    ]


def _backfill(material: Material) -> Row:
    seasons, gap = ("2016..2018", 3.1) if material.is_real else ("2021..2023", 0.15)
    with replay_module().replay() if material.is_real else running_site() as site:
        if material.is_real:
            site.polite = True
        else:
            site.show(*map(made_up, (2021, 2022, 2023)))
            site.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 0.05\n"
        shutil.copytree(material.folder / "history/prefect", material.folder / "new/prefect")
        backfill = material.run("new", "backfill", seasons, COURTRANK_BBREF_URL=site.url)
        ours, empty = race(backfill, material.empty_flow(), rounds=1)
    floor = f"{len(site.requests)} requests × {gap} s, plus the empty flow"
    work = "`backfill` of three seasons with odds, at the site's pace"
    return Row(work, floor, ours, len(site.requests) * gap + empty, is_floor=True)
