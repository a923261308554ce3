"""Every other command and API call, on small, real and outsized leagues."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from openpyxl import Workbook

import courtrank
from benchmarks.harness import race
from benchmarks.shell import COURTRANK, command
from courtrank.roles import ROLES
from courtrank.transforms.models.registry import MODELS
from testbed.shared import HAS_REAL_DATA, games_file

MOST_WORKBOOK_ROWS = 100_000
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def random_league(teams: int, seasons: int, games_each: int = 82, days: int = 160) -> pl.DataFrame:
    random, count = np.random.default_rng(0), teams * games_each // 2 * seasons
    strength, home = random.normal(0, 5, teams), random.integers(teams, size=count)
    away = (home + random.integers(1, teams, count)) % teams
    margin = np.rint(random.normal(strength[home] - strength[away] + 3, 12)).astype(int) | 1
    season = 2024 - np.arange(count) % seasons
    return pl.DataFrame({"home": home, "away": away, "season": season}).select(
        date=pl.date(pl.col("season") - 1, 11, 1)
        + pl.duration(days=pl.Series(random.integers(days, size=count))),
        home=pl.format("Team {}", "home"),
        away=pl.format("Team {}", "away"),
        home_score=pl.Series(100 + margin),
        away_score=100,
    )


def leagues(quick: bool) -> Iterator[tuple[str, str, pl.DataFrame]]:
    """A column's heading, the league's name and its games."""
    yield "20 games", "small", random_league(4, 1, games_each=10, days=20)
    if quick:
        return
    if HAS_REAL_DATA:
        for heading, key in (("WNBA", "wnba"), ("NBA", "nba"), ("College", "ncaam")):
            yield heading, key, pl.read_csv(games_file(key), try_parse_dates=True)
    yield "300 teams", "wide", random_league(300, 1)
    yield "780 seasons", "long", random_league(22, 780)


def seconds(*words: object) -> str:
    """Empty where the command does not apply, as with odds in a league that has no rules."""
    try:
        return f"{race(command(COURTRANK, *words), rounds=1)[0]:.2f}"
    except RuntimeError as error:
        if "no odds" in str(error):
            return ""
        raise


def seconds_and_peak(*words: object) -> list[float]:
    """Through a small launcher, since a child's peak memory starts at its parent's."""
    return [float(n) for n in command(sys.executable, "-c", LAUNCHER, COURTRANK, *words)().split()]


def write_workbook(games: pl.DataFrame, path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (games.columns, *games.iter_rows()):
        sheet.append(row)
    book.save(path)


def column(key: str, games: pl.DataFrame, folder: Path) -> dict[str, str]:
    home, cells = folder / key, {"Games": f"{len(games):,}"}
    where = ("--league", key, "--home", home)

    def timed(label: str, *words: object) -> None:
        cells[label] = seconds(*words)

    games.write_csv(folder / "games.csv")
    games.write_parquet(folder / "games.parquet")
    elapsed, kilobytes = seconds_and_peak("import", folder / "games.csv", "--no-odds", *where)
    cells["`import --no-odds`"] = f"{elapsed:.2f}"
    cells["Its peak memory, MB"] = f"{kilobytes / 1000:,.0f}"
    cells["The warehouse, MB"] = f"{(home / 'courtrank.duckdb').stat().st_size / 1e6:,.0f}"
    timed("The same again", "import", folder / "games.csv", "--no-odds", *where)
    timed("`import --dry-run`, Parquet", "import", folder / "games.parquet", "--dry-run", *where)
    cells["`import --dry-run`, Excel"] = ""
    if len(games) <= MOST_WORKBOOK_ROWS:
        write_workbook(games, folder / "games.xlsx")
        timed("`import --dry-run`, Excel", "import", folder / "games.xlsx", "--dry-run", *where)
    warehouse = courtrank.Warehouse(home, key)
    day = warehouse.sql(
        "SELECT max(first_game + (last_result - first_game)::INT // 2) FROM seasons"
    ).item()
    on_day, pair = ("--date", day, *where), warehouse.ratings(day)["team"][:2]
    for name in ("ratings", "standings", "matrix", "changes", "predict", "simulate"):
        timed(f"`{name}`", name, *on_day)
    timed("`predict HOME AWAY`", "predict", *pair, *on_day)
    timed("`report`", "report", *on_day)
    timed("`evaluate`", "evaluate", *where)
    timed("`export`, every table", "export", "--out", folder / "export", *where)
    timed("`status`", "status", *where)
    calls = {
        "SQL `ratings_as_of`": lambda: warehouse.sql(
            "FROM ratings_as_of(?, league := ?)", [day, key]
        ),
        "SQL, a team's path": lambda: warehouse.sql(
            "FROM ratings WHERE team = ? AND model = 'mle'", [pair[0]]
        ),
        "Python `ratings()`": lambda: warehouse.ratings(day),
    }
    last_season = warehouse.games(warehouse.ratings()["season"][0])
    for model in (name for name in MODELS if name != ROLES.players):
        calls[f"Python `fit`, a season, `{model}`"] = lambda model=model: courtrank.fit(
            last_season, model, league=key, every_date=True
        )
    times = race(*calls.values(), rounds=2)
    return cells | {label: f"{time:.2f}" for label, time in zip(calls, times, strict=True)}


def table(quick: bool) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        columns = {
            heading: column(key, games, Path(folder)) for heading, key, games in leagues(quick)
        }
    labels = next(iter(columns.values()))
    return [
        ["Seconds", *columns],
        *([label, *(c[label] for c in columns.values())] for label in labels),
    ]
