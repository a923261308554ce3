"""Every other command and API call, on small, real and outsized leagues."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import courtrank
from benchmarks.harness import DATA, race
from benchmarks.shell import COURTRANK, environment
from transforms.models.registry import MODELS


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
    for heading, key, file in (
        ("WNBA", "wnba", "wnba"),
        ("NBA", "nba", "nba"),
        ("College", "ncaam", "ncaa_men"),
    ):
        if DATA.exists():
            yield heading, key, pl.read_csv(DATA / f"{file}_games.csv", try_parse_dates=True)
    yield "300 teams", "wide", random_league(300, 1)
    yield "780 seasons", "long", random_league(22, 780)


def measure(*words: object) -> tuple[float, float] | None:
    """Seconds and peak MB; None where the command does not apply, as odds without rules."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([COURTRANK, *map(str, words)], env=environment(), **quiet) as process:
        message = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status and "no odds" not in message:
        raise RuntimeError(f"{words} failed:\n{message}")
    return None if status else (time.perf_counter() - start, usage.ru_maxrss / 1000)


def column(key: str, games: pl.DataFrame, folder: Path) -> dict[str, str]:
    home, cells = folder / key, {"Games": f"{len(games):,}"}
    where = ("--league", key, "--home", home)

    def timed(label: str, *words: object) -> None:
        result = measure(*words)
        cells[label] = f"{result[0]:.2f}" if result else ""
        if label == "`import --no-odds`":
            cells["Its peak memory, MB"] = f"{result[1]:,.0f}"
            cells["The warehouse, MB"] = f"{(home / 'courtrank.duckdb').stat().st_size / 1e6:,.0f}"

    games.write_csv(folder / "games.csv")
    games.write_parquet(folder / "games.parquet")
    timed("`import --no-odds`", "import", folder / "games.csv", "--no-odds", *where)
    timed("The same again", "import", folder / "games.csv", "--no-odds", *where)
    timed("`import --dry-run`, Parquet", "import", folder / "games.parquet", "--dry-run", *where)
    warehouse = courtrank.Warehouse(home, key)
    day = warehouse.sql(
        "SELECT max(first_game + (last_result - first_game)::INT // 2) FROM seasons"
    ).item()
    on_day, pair = ("--date", day, *where), warehouse.ratings(day)["team"][:2]
    for name in ("ratings", "standings", "matrix", "changes", "predict", "simulate"):
        timed(f"`{name}`", name, *on_day)
    timed("`predict HOME AWAY`", "predict", *pair, *on_day)
    timed("`report`, a data folder's first", "report", *on_day)
    timed("`report` again", "report", *on_day)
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
    for model in MODELS:
        calls[f"Python `fit`, a season, `{model}`"] = lambda model=model: courtrank.fit(
            last_season, model, league=key, every_date=True
        )
    times = race(*calls.values(), rounds=2)
    return cells | {label: f"{seconds:.2f}" for label, seconds in zip(calls, times, strict=True)}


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
