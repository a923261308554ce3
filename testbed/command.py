"""Run the real command in this process, and look into the warehouse that it wrote."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from courtrank.cli.main import main
from courtrank.warehouse.reader import Reader

# What must be the same however the data came to be loaded: all but versions and times.
NEWEST = {
    "games": "*",
    "teams": "*",
    "standings": "*",
    "series": "*",
    "resume_history": "*",
    "priors": "*",
    "predictions": "*",
    "source_standings": "*",
    "roster_moves": "*",
    "brackets": "*",
    "store.season_teams": "*",
    "player_games": "*",
    "absences": "*",
    "imported_forecasts": "*",
    "ratings": "* EXCLUDE (version)",
    "odds": "* EXCLUDE (version)",
    "seed_odds": "* EXCLUDE (version)",
    "round_odds": "* EXCLUDE (version)",
    "series_odds": "* EXCLUDE (version)",
    "stakes": "* EXCLUDE (version)",
}
HISTORY = ("snapshots", "rating_versions", "game_versions", "odds_versions", "prediction_versions")


def _summary(table):
    return f"SELECT count(*), sum(hash(t)) FROM (SELECT {NEWEST[table]} FROM {table}) t"


@dataclass
class Result:
    code: int
    out: str
    err: str


@dataclass
class Command:
    home: Path

    def attempt(self, *words, typed=""):
        out, err, code = io.StringIO(), io.StringIO(), 0
        arguments = ["courtrank", "--home", str(self.home), *map(str, words)]
        with (
            patch.object(sys, "argv", arguments),
            patch.object(sys, "stdin", io.StringIO(typed)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code
        return Result(code, out.getvalue(), err.getvalue())

    def __call__(self, *words):
        result = self.attempt(*words)
        assert result.code == 0, result.err + result.out
        return result

    def fails(self, *words):
        result = self.attempt(*words)
        assert result.code != 0, result.err + result.out
        return result.err + result.out

    def json(self, *words):
        return json.loads(self(*words, "--format", "json").out)

    @property
    def warehouse(self):
        return self.home / "courtrank.duckdb"

    def rows(self, query, *parameters):
        with Reader.open(self.warehouse) as reader:
            return reader.connection.execute(query, parameters).fetchall()

    def value(self, query, *parameters):
        ((value,),) = self.rows(query, *parameters)
        return value

    def newest(self, *tables):
        """Each table's row count and a hash of its rows."""
        return self._each({table: _summary(table) for table in tables or NEWEST})

    def stored(self):
        """The newest tables, and how much history is behind them."""
        counts = {table: f"SELECT count(*) FROM {table}" for table in HISTORY}
        return self._each({table: _summary(table) for table in NEWEST} | counts)

    def _each(self, queries):
        """On one connection, since opening the file costs more than a query."""
        with Reader.open(self.warehouse) as reader:
            return {name: reader.connection.execute(q).fetchall() for name, q in queries.items()}

    def file(self, name, text):
        path = self.home.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path
