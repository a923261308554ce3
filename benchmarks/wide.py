"""Every other command and API call, on small, real and outsized leagues."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import polars as pl
from openpyxl import Workbook

import courtrank
from benchmarks.harness import race
from benchmarks.live_season import made_up_box_scores
from benchmarks.shell import COURTRANK, command
from courtrank.roles import ROLES
from courtrank.transforms.models.registry import MODELS
from testbed.shared import HAS_REAL_DATA, games_file

MOST_WORKBOOK_ROWS = 100_000
SCORE_LINE = "home", "away", "home_score", "away_score"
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
    # The eve of a game, so that the ledger has a forecast from it.
    eves = "SELECT quantile_disc(game_date, 0.5) - 1 FROM games GROUP BY season ORDER BY season"
    day = warehouse.sql(eves).item(-1, 0)
    on_day, pair = ("--date", day, *where), warehouse.ratings(day)["team"][:2]
    for name in ("ratings", "standings", "matrix", "changes", "predict", "simulate"):
        timed(f"`{name}`", name, *on_day)
    timed("`predict HOME AWAY`", "predict", *pair, *on_day)
    now = datetime.now(UTC)
    timed("`predict --known-at`", "predict", "--known-at", now.isoformat(), *on_day)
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
        "SQL `predictions_as_of`, from the ledger": lambda: warehouse.sql(
            "FROM predictions_as_of(?, league := ?, known_at := ?)", [day, key, now]
        ),
        "Python `ratings()`": lambda: warehouse.ratings(day),
        "Python `next_games()`, from the ledger": lambda: warehouse.next_games(day, known_at=now),
    }
    last_season = warehouse.games(warehouse.ratings()["season"][0])
    for model in (name for name in MODELS if name != ROLES.players):
        calls[f"Python `fit`, a season, `{model}`"] = lambda model=model: courtrank.fit(
            last_season, model, league=key, every_date=True
        )
    cells |= best_of_two(calls)
    cells["`import` of a season, with a plug-in"] = with_plug_in(key, last_season, folder)
    return cells | with_box_scores(warehouse, key, day, home)


def best_of_two(calls: dict[str, Callable[[], object]]) -> dict[str, str]:
    times = race(*calls.values(), rounds=2)
    return {label: f"{time:.2f}" for label, time in zip(calls, times, strict=True)}


def with_plug_in(key: str, games: pl.DataFrame, folder: Path) -> str:
    """The example of docs/plug-ins.md, laid out as an installer would."""
    page = (Path(__file__).parents[1] / "docs/plug-ins.md").read_text(encoding="utf-8")
    (about := folder / "site/colley-1.dist-info").mkdir(parents=True, exist_ok=True)
    (about / "METADATA").write_text("Name: colley\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[courtrank.models]\ncolley = colley:rate\n")
    (folder / "site/colley.py").write_text(page.split("```python")[1].split("```")[0])
    games.select("game_date", "stage", *SCORE_LINE).write_csv(file := folder / "season.csv")
    words = "import", file, "--no-odds", "--league", key, "--home", folder / f"{key}-plug-in"
    return f"{race(command(COURTRANK, *words, PYTHONPATH=folder / 'site'), rounds=1)[0]:.2f}"


def with_box_scores(
    warehouse: courtrank.Warehouse, key: str, day: date, home: Path
) -> dict[str, str]:
    """Made-up lines for the last three seasons, or for a twentieth of a long history."""
    years = warehouse.sql("SELECT season FROM seasons ORDER BY season")["season"]
    files, where = [], ("--league", key, "--home", home)
    for year in years.tail(max(3, len(years) // 20)):
        results = warehouse.games(year).select(*SCORE_LINE, date="game_date")
        files.append(home / f"lines-{year}.parquet")
        files[-1].write_bytes(made_up_box_scores(year, results))
    importing = seconds("import", "--box-scores", *files, "--no-odds", "--force", *where)
    query = "FROM player_ratings_as_of(?, league := ?)"
    calls = {
        "SQL `player_ratings_as_of`": lambda: warehouse.sql(query, [day, key]),
        "Python `players()`": lambda: warehouse.players(day),
    }
    return {
        "Box-score lines": f"{warehouse.sql('SELECT count(*) FROM player_games').item():,}",
        "`import --box-scores --no-odds`": importing,
        "`players`": seconds("players", "--date", day, *where),
        **best_of_two(calls),
    }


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
