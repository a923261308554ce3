"""Every model's ratings, and the odds, on every date so far, for the page's slider."""

from datetime import timedelta

import numpy as np
import polars as pl

from courtrank.report.figures import Chance
from courtrank.report.league_day import LeagueDay, Row
from courtrank.roles import ROLES
from courtrank.transforms.arrays import Floats

WEEK = 7
# With more team-days than this, the replay goes a week at a time to keep the page small.
MOST_CELLS = 62_000
_RECORD = ("wins", "losses", "draws")


class Replay:
    """Grids have a row for each member and a column for each day, and NaN where it is unrated."""

    def __init__(self, league_day: LeagueDay) -> None:
        self._league_day = league_day
        self._span = span = league_day.snapshots[0]["days_ago"] + 1
        step = 1 if span * len(league_day.members) <= MOST_CELLS else WEEK
        self._days_ago = range(0, span, step)[::-1]
        self._shown = span - 1 - np.array(self._days_ago)
        members = pl.DataFrame({"team": [team.team for team in league_day.members]})
        rows = league_day.frame("report.ratings", in_points=league_day.in_points, **league_day.key)
        rows = rows.join(members.with_row_index("number"), on="team")
        self._records = {name: self._grid(rows, name) for name in _RECORD}
        by_model = rows.partition_by("model", as_dict=True)
        names = dict.fromkeys([*ROLES.summaries, *sorted(league_day.today)])
        self._models = {n: self._grids(by_model[n,]) for n in names if (n,) in by_model}
        self.model = league_day.once_determined(ROLES.ratings)

    def packed(self) -> Row:
        return {
            "dates": [self._league_day.day - timedelta(ago) for ago in self._days_ago],
            "model": self.model,
            "models": {name: self._packed_model(name) for name in self._models},
            "records": {name: self._steps(grid) for name, grid in self._records.items()},
            "odds": self._odds(),
        }

    def table(self, model: str) -> list[Row]:
        """The rated members on the report's date, best first."""
        grids = self._models[model] | self._records
        now = pl.DataFrame({name: grid[:, -1] for name, grid in grids.items()}, nan_to_null=True)
        now = now.with_columns(
            pl.col("rank", "was", *_RECORD).cast(int),
            team=pl.Series([team.team for team in self._league_day.members]),
        )
        return now.drop_nulls("rank").sort("rank", "team").to_dicts()

    def _grids(self, rows: pl.DataFrame) -> dict[str, Floats]:
        """As in `changes`, a week's change in the first week is since the model's first day."""
        grids = {name: self._grid(rows, name) for name in ("rank", "value", "reach", "rating")}
        first = np.isfinite(grids["value"]).any(axis=0).argmax()
        earlier = np.maximum(np.arange(self._span) - WEEK, first)
        was, before = grids["rank"][:, earlier], grids["value"][:, earlier]
        was[:, : first + 1] = before[:, : first + 1] = np.nan
        return grids | {"was": was, "change": grids["value"] - before}

    def _packed_model(self, name: str) -> Row:
        league_day, grids = self._league_day, self._models[name]
        taken = {row["days_ago"]: row for row in league_day.snapshots if row["model"] == name}
        daily = [taken.get(ago, {}) for ago in self._days_ago]
        unit = next(iter(taken.values()))["unit"]
        own_digits = 0 if np.nanmax(np.abs(grids["rating"])) > 20 else 3
        digits = 1 if league_day.in_points else min(own_digits, league_day.digits)
        kept = {"rank": 0, "was": 0, "value": digits, "change": digits}
        if np.isfinite(grids["reach"]).any():
            kept["reach"] = digits
        if league_day.in_points and unit != "points":
            kept["rating"] = own_digits
        return {
            "about": ROLES.summaries.get(name, ""),
            "unit": unit,
            "digits": kept,
            "home": [round(day.get("home", 0), digits) + 0.0 for day in daily],
            "regularized": [int(day.get("is_regularized", 0)) for day in daily],
            "grids": {grid: self._steps(grids[grid], places) for grid, places in kept.items()},
        }

    def _odds(self) -> list[list[Row | None] | None]:
        """By member and date. A team that never had odds has no list."""
        league_day = self._league_day
        column = {ago: number for number, ago in enumerate(self._days_ago)}
        paths: dict[str, list[Row | None]] = {}
        for row in league_day.rows("odds_paths", **league_day.key):
            if row["days_ago"] in column:
                path = paths.setdefault(row["team"], [None] * len(column))
                path[column[row["days_ago"]]] = {
                    name: _plotted(Chance(row[f"p_{name}"], row[f"is_{name}_settled"]))
                    for name in ("playoffs", "title")
                }
        return [paths.get(team.team) for team in league_day.members]

    def _grid(self, rows: pl.DataFrame, column: str) -> Floats:
        grid = np.full((len(self._league_day.members), self._span), np.nan)
        days = self._span - 1 - rows["days_ago"].to_numpy()
        grid[rows["number"].to_numpy(), days] = rows[column].to_numpy()
        return grid

    def _steps(self, grid: Floats, digits: int = 0) -> list[list[int]]:
        """Whole numbers, each as a step from the date before, which compress well. NaN is 0."""
        whole = np.nan_to_num(grid[:, self._shown] * 10**digits).round().astype(np.int64)
        steps: list[list[int]] = np.diff(whole, prepend=0).tolist()
        return steps


def _plotted(chance: Chance) -> tuple[float, str]:
    return round(chance.value, 3), str(chance)
