"""Every model's ratings on every date so far, packed for the page's table and slider."""

from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from courtrank.report.league_day import LeagueDay, Row
from courtrank.roles import ROLES
from courtrank.transforms.arrays import Ints

WEEK = 7
# With more team-days than this, the replay goes a week at a time to keep the page small.
MOST_CELLS = 62_000


class RatingRow(NamedTuple):
    """A team on the report's date, in the model that the page opens with."""

    name: str
    rank: int
    wins: int
    losses: int
    draws: int
    points: float
    change: float | None  # in a week


class Replay:
    """Grids run by date, then by team. A rank of 0 marks a team with no rating on that date."""

    def __init__(self, league_day: LeagueDay) -> None:
        self._league_day = league_day
        span = league_day.snapshots[0]["days_ago"] + 1
        self._step = 1 if span * len(league_day.teams) <= MOST_CELLS else WEEK
        self._days_ago = range(0, span, self._step)[::-1]
        teams = pl.DataFrame({"team": list(league_day.numbers)}).with_row_index("column")
        self._rows = (
            league_day.frame("report.ratings", **league_day.key)
            .filter(pl.col("days_ago") % self._step == 0)
            .join(teams, on="team")
            .with_columns(row=len(self._days_ago) - 1 - pl.col("days_ago") // self._step)
        )
        self.model = league_day.once_determined(ROLES.ratings)

    def packed(self) -> Row:
        league_day, by_model = self._league_day, self._rows.partition_by("model", as_dict=True)
        names = dict.fromkeys([*ROLES.summaries, *sorted(league_day.today)])
        return {
            "dates": [league_day.day - timedelta(ago) for ago in self._days_ago],
            "week": WEEK // self._step,
            "model": self.model,
            "models": {n: self._model(n, by_model[n,]) for n in names if (n,) in by_model},
            **{name: self._grid(self._rows, name).tolist() for name in ("wins", "losses", "draws")},
        }

    def table(self) -> list[RatingRow]:
        rows = self._rows.filter(model=self.model)
        before = dict(rows.filter(days_ago=WEEK).select("team", "points").iter_rows())
        return [
            RatingRow(
                self._league_day.names[row["team"]],
                *(row["rank"], row["wins"], row["losses"], row["draws"]),
                points=row["points"] / 10,
                change=(row["points"] - before[row["team"]]) / 10
                if row["team"] in before
                else None,
            )
            for row in rows.filter(days_ago=0).sort("rank", "column").iter_rows(named=True)
        ]

    def _model(self, name: str, rows: pl.DataFrame) -> Row:
        taken = {row["days_ago"]: row for row in self._league_day.snapshots if row["model"] == name}
        daily = [taken.get(ago, {}) for ago in self._days_ago]
        unit = next(iter(taken.values()))["unit"]
        model: dict[str, Any] = {
            "about": ROLES.summaries.get(name, ""),
            "unit": unit,
            "digits": 0 if rows["rating"].abs().gt(20_000).any() else 3,
            "home": [round(day.get("home_points", 0), 1) for day in daily],
            "regularized": [int(day.get("is_regularized", 0)) for day in daily],
        }
        grids = ["rank", "points"]
        grids += ["reach"] * rows["reach"].is_not_null().any() + ["rating"] * (unit != "points")
        return model | {grid: self._grid(rows, grid).tolist() for grid in grids}

    def _grid(self, rows: pl.DataFrame, column: str) -> Ints:
        grid = np.zeros((len(self._days_ago), len(self._league_day.teams)), np.int64)
        grid[rows["row"].to_numpy(), rows["column"].to_numpy()] = rows[column].fill_null(0)
        return grid
