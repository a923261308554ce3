"""Odds, stakes and what-ifs through the command, SQL and Python, from small to outsized."""

import os
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import courtrank
from benchmarks.harness import race
from benchmarks.shell import COURTRANK, command
from testbed.shared import HAS_REAL_DATA, shared, shared_csv

OPENING = date(2024, 1, 1)
COLUMNS = ["date", "home", "away", "home_score", "away_score", "stage"]
RULES = """
[[formats]]
first_season = 2024
games = {games}
two_way = ["head_to_head", "points"]
multi_way = ["head_to_head", "points"]
rounds = [{{ name = "First", pattern = "HAH" }}, {{ name = "Final", pattern = "HHAAH" }}]
"""
Import = tuple[object, ...]


def nights(teams: int, played: int, listed: int) -> pl.DataFrame:
    """Every team plays every night."""
    random, rows = np.random.default_rng(0), []
    strength = random.normal(0, 5, teams)
    for night in range(listed):
        for home, away in random.permutation(teams).reshape(-1, 2).tolist():
            margin = int(random.normal(strength[home] - strength[away] + 3, 12)) | 1
            scores = (100 + margin, 100) if night < played else (None, None)
            rows.append((OPENING + timedelta(night), f"T{home}", f"T{away}", *scores, "regular"))
    return pl.DataFrame(rows, COLUMNS, orient="row", infer_schema_length=None)


def league(home: Path, teams: int, games: int) -> list[Import]:
    """Its first three nights are played."""
    (home / "leagues").mkdir()
    (home / "leagues/own.toml").write_text(RULES.format(games=games))
    nights(teams, 3, games).write_csv(home / "games.csv")
    return [(home / "games.csv",)]


def bracket(home: Path, teams: int) -> list[Import]:
    """On the eve of its first round, all of which is on one day."""
    byes = 2 ** (teams - 1).bit_length() - teams
    openers = [
        (OPENING + timedelta(9), f"T{seed}", f"T{teams + byes - 1 - seed}", None, None, "playoff")
        for seed in range(byes, (teams + byes) // 2)
    ]
    games = nights(teams, 6, 6)
    games.vstack(pl.DataFrame(openers, games.schema, orient="row")).write_csv(home / "games.csv")
    seeds = {"seed": range(1, teams + 1), "team": [f"T{team}" for team in range(teams)]}
    pl.DataFrame(seeds).write_csv(home / "seeds.csv")
    return [(home / "games.csv", "--no-odds"), ("--bracket", home / "seeds.csv")]


def nba(home: Path) -> list[Import]:
    """With players, and with odds through the middle of the third season."""
    games = shared_csv("nba_games.csv").filter(pl.col("season").is_between(2021, 2023))
    is_played = pl.col("date") <= date(2023, 1, 15)
    games = games.filter(is_played | (pl.col("stage") == "regular"))
    games = games.with_columns(pl.when(is_played).then(pl.col("home_score", "away_score")))
    games.write_csv(home / "games.csv")
    lines = pl.read_parquet(shared("data/nba_player_box.parquet"))
    lines = lines.filter(pl.col("date").is_between(games["date"].min(), date(2023, 1, 15)))
    lines.write_parquet(home / "lines.parquet")
    games.filter(season=2023).write_csv(home / "latest.csv")
    earlier = (
        (home / "games.csv", "--no-odds"),
        ("--box-scores", home / "lines.parquet", "--no-odds"),
    )
    return [*earlier, (home / "latest.csv",)]


def cpu_seconds() -> float:
    """Of this process and of the commands that it has run."""
    return sum(os.times()[:4])


def column(home: Path, key: str, imports: list[Import]) -> Iterator[tuple[str, float]]:
    def seconds(*words: object, rounds: int = 2) -> float:
        run = command(COURTRANK, *words, "--league", key, "--home", home)
        return race(run, rounds=rounds, clock=cpu_seconds)[0]

    yield "`import`, with odds", sum(seconds("import", *words, rounds=1) for words in imports)
    warehouse, now = courtrank.Warehouse(home, key), datetime.now(UTC).isoformat()
    first, second, day = warehouse.next_games().select("home", "away", "as_of").row(0)
    commands = {
        "`odds --known-at`": ("odds", "--known-at", now),
        "`predict`": ("predict",),
        "`predict HOME AWAY`": ("predict", first, second),
        "`predict --adjust`": ("predict", "--adjust", f"{first}=3"),
        "`simulate`": ("simulate",),
        "`simulate --assume`": ("simulate", "--assume", first),
        "`simulate --bracket`": ("simulate", "--bracket"),
    }
    if key == "nba":
        player = warehouse.players(team=first)["player_id"][0]
        commands["`simulate --out`"] = "simulate", "--out", player
        commands["`simulate --trade`"] = "simulate", "--trade", f"{player}>{second}"
    for label, words in commands.items():
        yield label, seconds(*words)
    calls = {
        f"SQL `{name}`": lambda name=name: warehouse.sql(f"FROM {name}(?, league := ?)", [day, key])
        for name in ("odds_as_of", "stakes_as_of")
    }
    calls["Python `odds()`"] = warehouse.odds
    calls["Python `simulate(adjust=)`"] = lambda: warehouse.simulate(adjust=f"{first}=3")
    yield from zip(calls, race(*calls.values(), rounds=2, clock=cpu_seconds), strict=True)


def main() -> None:
    cases = {
        "6 teams": ("own", lambda home: league(home, 6, 10)),
        "300 teams": ("own", lambda home: league(home, 300, 82)),
        "Bracket of 64": ("own", lambda home: bracket(home, 64)),
        "Bracket of 640": ("own", lambda home: bracket(home, 640)),
    } | ({"NBA": ("nba", nba)} if HAS_REAL_DATA else {})
    columns = {}
    for heading in sys.argv[1:] or cases:
        key, write_files = cases[heading]
        with tempfile.TemporaryDirectory() as folder:
            columns[heading] = dict(column(Path(folder), key, write_files(Path(folder))))
    print(f"| CPU seconds | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for label in max(columns.values(), key=len):
        cells = (f"{each[label]:.2f}" if label in each else "" for each in columns.values())
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
