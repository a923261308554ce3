"""Whole commands, beside the least that each could cost."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import polars as pl

from benchmarks.fitting import compare, with_statsmodels
from benchmarks.harness import Row, race
from benchmarks.live_season import made_up_season, real_season, season_between
from benchmarks.shell import command, courtrank
from courtrank.config.league_files import load_league
from courtrank.flows.orchestration.server import prefect_api
from courtrank.reading.history import History
from courtrank.warehouse.reader import Reader
from testbed.games import results_frame
from testbed.shared import HAS_REAL_DATA, games_file, replay_module, shared
from testbed.site import made_up, running_site

EMPTY_FLOW = "from prefect import flow; flow(lambda: None, name='empty')()"
SEASONS_WITH_ODDS = 5
PAST_DAY = "2023-01-12"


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
        first_runs = _first_import(material), _first_demo(material)
        return [
            _import(material),
            *first_runs,
            _nightly(material),  # before there are past odds for its box scores to outdate
            *_reading(material),
            _backfill(material),
        ]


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
    work = f"`import --no-odds`, {len(seasons)} seasons: every model, every date, written"
    return Row(work, "statsmodels fitting `mle` alone", min(ours), min(theirs), peer.agreement)


def _reading(material: Material) -> list[Row]:
    # Fewer runs give tables of the same size.
    games = pl.read_csv(material.games_file())
    games.filter(pl.col("season") > games["season"].max() - SEASONS_WITH_ODDS).write_csv(
        material.folder / "recent.csv"
    )
    material.run("history", "import", material.folder / "recent.csv", COURTRANK_ODDS_RUNS=100)()
    query = f"FROM ratings_as_of('{PAST_DAY}', league := '{material.league}')"
    commands = {
        "`ratings` on the full history": ["ratings"],
        "`odds`": ["odds"],
        "`sql`": ["sql", query],
        "`predict` with no teams, after a nightly": ["predict"],
        "The same on a backfilled date, whose stakes it simulates": ["predict", "--date", PAST_DAY],
    }
    floor, *ours = race(
        command(sys.executable, "-c", "import duckdb"),
        *(material.run("history", *words) for words in commands.values()),
        rounds=7 * material.rounds,
    )
    return [
        Row(work, '`python -c "import duckdb"`', seconds, floor, is_floor=True)
        for work, seconds in zip(commands, ours, strict=True)
    ]


def _first_import(material: Material) -> Row:
    games = material.folder / "small.csv"
    pl.read_csv(material.games_file()).head(20).write_csv(games)
    times = []
    for turn in range(material.rounds):
        machine = {"NUMBA_CACHE_DIR": material.folder / f"compiled{turn}"}
        runs = (material.run(f"small{turn}.{n}", "import", games, **machine) for n in (1, 2))
        times.append(race(*runs, rounds=1))
    work = "A machine's first import, of 20 games"
    return Row(work, "its second", *map(min, zip(*times, strict=True)), is_floor=True)


def _first_demo(material: Material) -> Row:
    """The empty flow leaves Prefect's database set up for the rows after this one."""
    machine = {"NUMBA_CACHE_DIR": material.folder / "compiled"} if material.is_real else {}
    times = race(material.run("demo", "demo", **machine), material.empty_flow(), rounds=1)
    return Row("`demo` on a new machine", "an empty flow's first run", *times, is_floor=True)


def _nightly(material: Material) -> Row:
    if material.is_real:
        season_between().write_csv(material.folder / "between.csv")
        material.run("history", "import", material.folder / "between.csv", "--no-odds")()
        lines = shared("data/nba_player_box.parquet")
        material.run("history", "import", "--box-scores", lines, "--no-odds")()
    os.environ["PREFECT_API_URL"] = ""  # over any profile
    with (
        real_season() if material.is_real else made_up_season() as live,
        prefect_api(material.folder / "new", verbose=False) as api,
    ):
        api.wait()
        login = {"PREFECT_API_URL": api.url, "PREFECT_API_AUTH_STRING": api.secret}
        times = []
        for back in range(material.rounds, -1, -1):
            live.show(today := live.last_morning - timedelta(back))
            night = material.run("history", "nightly", "--today", today, **live.addresses, **login)
            times.append(race(night, material.empty_flow(**login), rounds=1))
    best = map(min, zip(*times[1:], strict=True))  # the first only catches up
    work = "`nightly` with box scores and one new day, on the full history and a running server"
    return Row(work, "an empty Prefect flow", *best, is_floor=True)


def _backfill(material: Material) -> Row:
    seasons, gap = ("2016..2018", 3.1) if material.is_real else ("2021..2023", 0.15)
    with replay_module().replay() if material.is_real else running_site() as site:
        if material.is_real:
            site.polite = True
        else:
            site.show(*map(made_up, (2021, 2022, 2023)))
            site.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 0.05\n"
        backfill = material.run("new", "backfill", seasons, COURTRANK_BBREF_URL=site.url)
        ours, empty = race(backfill, material.empty_flow(), rounds=1)
    floor = f"{len(site.requests)} requests × {gap} s, plus the empty flow"
    work = "`backfill` of three seasons with odds, at the site's pace"
    return Row(work, floor, ours, len(site.requests) * gap + empty, is_floor=True)
