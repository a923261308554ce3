"""What a report is about: one league, on one date of one season."""

from datetime import date
from typing import Any, NamedTuple

import polars as pl

from courtrank.reading.lookup import Lookup

Row = dict[str, Any]

# A league with more teams than this is shown a page at a time.
MOST_AT_ONCE, PAGE = 40, 30


class ShownTeam(NamedTuple):
    code: str
    name: str
    conference: str | None


class SeasonProgress(NamedTuple):
    first_year: int
    played: int
    with_margins: int
    postseason: int
    is_latest: bool


class LeagueDay:
    def __init__(self, lookup: Lookup, day: date | None, season: int | None) -> None:
        self.snapshot = snapshot = lookup.snapshot(None, day, season)
        self.lookup, self.season, self.day = lookup, snapshot.season, snapshot.as_of
        self.league = lookup.config
        self.key = {"season": self.season, "day": self.day}
        self.progress = SeasonProgress(**self.rows("progress", **self.key)[0])
        self.snapshots = self.rows("snapshots", **self.key)
        self.today = {row["model"]: row for row in self.snapshots if not row["days_ago"]}
        teams = self.rows("teams", season=self.season)
        self.names: dict[str, str] = {row["team"]: row["name"] for row in teams}
        self.teams = [
            ShownTeam(row["team"], row["name"], row["conference"])
            for row in teams
            if row["has_full_schedule"]
        ]
        # Charts know a team only by this number, so no name ever becomes a key or an expression.
        self.numbers = {team.code: number for number, team in enumerate(self.teams)}

    @property
    def is_large(self) -> bool:
        return len(self.teams) > MOST_AT_ONCE

    @property
    def season_name(self) -> str:
        first = self.progress.first_year
        return f"{first}–{self.season % 100:02}" if first < self.season else str(self.season)

    def once_determined(self, model: str) -> str:
        """That model, or the forecaster until the games determine its ratings."""
        is_ready = model in self.today and not self.today[model]["is_regularized"]
        return model if is_ready else self.snapshot.model

    def rows(self, name: str, **parameters: object) -> list[Row]:
        reader = self.lookup.reader
        return reader.rows(f"report.{name}", league=self.league.key, **parameters).dicts()

    def frame(self, name: str, **parameters: object) -> pl.DataFrame:
        return self.lookup.reader.frame(name, league=self.league.key, **parameters)

    def by_team(self, name: str, **parameters: object) -> list[Row]:
        """The rows of the teams that are shown, each under its number."""
        return [
            {column: _short(value) for column, value in row.items()} | {"team": number}
            for row in self.rows(name, **parameters)
            if (number := self.numbers.get(row["team"])) is not None
        ]


def _short(value: object) -> object:
    return round(value, 4) + 0.0 if isinstance(value, float) else value
