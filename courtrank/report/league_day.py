"""What a report is about: one league, on one date of one season."""

from datetime import date
from typing import Any, NamedTuple

import polars as pl

from courtrank.reading.lookup import Lookup
from courtrank.report.labels import short_labels

Row = dict[str, Any]

# A league with more teams than this is shown a page at a time.
MOST_AT_ONCE, PAGE = 40, 30


class SeasonTeam(NamedTuple):
    team: str
    name: str
    conference: str | None
    is_member: bool
    aliases: list[str]


class SeasonProgress(NamedTuple):
    first_year: int
    played: int
    with_margins: int
    draws: int
    postseason_from: date | None
    is_latest: bool


def season_name(first_year: int, season: int) -> str:
    return f"{first_year}–{season % 100:02}" if first_year < season else str(season)


class LeagueDay:
    def __init__(self, lookup: Lookup, day: date | None, season: int | None) -> None:
        self.snapshot = snapshot = lookup.snapshot(None, day, season)
        self.lookup, self.season, self.day = lookup, snapshot.season, snapshot.as_of
        self.league = lookup.config
        self.key = {"season": self.season, "day": self.day}
        self.progress = SeasonProgress(**self.rows("progress", **self.key)[0])
        # Until a league has had a score, ratings stay in each model's own unit.
        self.in_points = snapshot.has_margins
        self.digits = 1 if self.in_points else 2
        self.snapshots = self.rows("snapshots", in_points=self.in_points, **self.key)
        self.today = {row["model"]: row for row in self.snapshots if not row["days_ago"]}
        self.teams = [SeasonTeam(**row) for row in self.rows("teams", season=self.season)]
        self.members = [team for team in self.teams if team.is_member]
        self.names = {team.team: team.name for team in self.teams}
        self.labels = short_labels(list(self.names))
        # Scripts know a team only by this number, so no name ever becomes a key or an expression.
        # Members come first.
        self.numbers = {team.team: number for number, team in enumerate(self.teams)}

    @property
    def is_large(self) -> bool:
        return len(self.members) > MOST_AT_ONCE

    @property
    def season_name(self) -> str:
        return season_name(self.progress.first_year, self.season)

    def is_member(self, team: str) -> bool:
        return self.numbers.get(team, len(self.teams)) < len(self.members)

    def once_determined(self, model: str) -> str:
        """That model, or the forecaster until the games determine its ratings."""
        is_ready = model in self.today and not self.today[model]["is_regularized"]
        return model if is_ready else self.snapshot.model

    def rows(self, name: str, **parameters: object) -> list[Row]:
        reader = self.lookup.reader
        return reader.rows(f"report.{name}", league=self.league.key, **parameters).dicts()

    def member_rows(self, name: str, **parameters: object) -> list[Row]:
        return [row for row in self.rows(name, **parameters) if self.is_member(row["team"])]

    def frame(self, name: str, **parameters: object) -> pl.DataFrame:
        return self.lookup.reader.frame(name, league=self.league.key, **parameters)
