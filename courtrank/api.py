"""The warehouse as Polars frames, for notebooks and scripts."""

import datetime
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import get_args

import polars as pl

from courtrank.config.settings import load_settings
from courtrank.reading.forecasts import matchup, next_games, supposing
from courtrank.reading.lookup import By, Lookup, looking_up, open_reader, parse_time
from courtrank.reading.players import player_ratings, players_snapshot
from courtrank.reading.power import power_ranking
from courtrank.reading.resumes import resumes_on
from courtrank.reading.suppositions import Suppositions
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.warehouse.reader import Rows
from courtrank.warehouse.user_queries import confine

Day = datetime.date | str | None
Time = datetime.date | str | None
Texts = Sequence[str] | str


class Warehouse:
    """One league of a data folder. Each call sees the newest publish and holds nothing open.

    Without a `date`, a call gives the latest one; with only a `season`, that regular season's
    last day. With `known_at`, it gives what had been published by that time.
    """

    def __init__(
        self, home: str | os.PathLike[str] | None = None, league: str | None = None
    ) -> None:
        self._settings = load_settings(home)
        self.league = self._settings.league_key(league)

    def __repr__(self) -> str:
        return f"Warehouse({str(self._settings.home)!r}, league={self.league!r})"

    def sql(self, query: str, parameters: object = None) -> pl.DataFrame:
        """A query that only reads, with `?` or `$name` parameters."""
        with open_reader(self._settings) as reader:
            confine(reader, query)
            found = reader.connection.sql(query, params=parameters)
            has_repeats = len(set(found.columns)) < len(found.columns)
            # Selecting from it makes DuckDB name them `league`, `league_1` and so on.
            return pl.DataFrame(found.select("*") if has_repeats else found)

    def games(self, season: int | None = None) -> pl.DataFrame:
        with open_reader(self._settings) as reader:
            return reader.frame("read.games", league=self.league, season=season)

    def ratings(
        self,
        date: Day = None,
        model: str = ROLES.ratings,
        *,
        season: int | None = None,
        all_teams: bool = False,
        conference: str | None = None,
        known_at: Time = None,
    ) -> pl.DataFrame:
        with self._lookup(known_at) as lookup:
            snapshot = lookup.snapshot(model, _day(date), season)
            rows = lookup.ratings(snapshot, all_teams=all_teams)
            return _frame(lookup.in_conference(rows, snapshot.season, conference))

    def power(
        self,
        date: Day = None,
        model: str = ROLES.ratings,
        *,
        season: int | None = None,
        conference: str | None = None,
    ) -> pl.DataFrame:
        """Ranks, with the week's change, the record, the last ten games and any odds."""
        with self._lookup() as lookup:
            snapshot = lookup.snapshot(model, _day(date), season)
            return _frame(power_ranking(lookup, snapshot, conference).table)

    def matrix(
        self, date: Day = None, *, season: int | None = None, conference: str | None = None
    ) -> pl.DataFrame:
        with self._lookup() as lookup:
            snapshot = lookup.snapshot(ROLES.ratings, _day(date), season)
            return _frame(lookup.matrix(snapshot, conference))

    def standings(
        self,
        date: Day = None,
        *,
        season: int | None = None,
        all_teams: bool = False,
        conference: str | None = None,
    ) -> pl.DataFrame:
        with self._lookup() as lookup:
            snapshot = lookup.snapshot(ROLES.ratings, _day(date), season)
            return _frame(lookup.standings(snapshot, all_teams=all_teams, conference=conference))

    def resumes(
        self, date: Day = None, *, season: int | None = None, conference: str | None = None
    ) -> pl.DataFrame:
        """Each member's wins above bubble and strength of record."""
        with self._lookup() as lookup:
            return _frame(resumes_on(lookup, _day(date), season, conference)[1])

    def odds(
        self,
        date: Day = None,
        *,
        season: int | None = None,
        by: By = "team",
        conference: str | None = None,
        known_at: Time = None,
    ) -> pl.DataFrame:
        """One row a team, or one for each of its seeds or rounds."""
        with self._lookup(known_at) as lookup:
            stored, rows = lookup.odds(_day(date), season, _by(by))
            return _frame(lookup.in_conference(rows, stored.season, conference))

    def players(
        self,
        date: Day = None,
        team: str | None = None,
        *,
        season: int | None = None,
        known_at: Time = None,
    ) -> pl.DataFrame:
        """Each player's value, expected minutes and chance of playing the next game."""
        with self._lookup(known_at) as lookup:
            snapshot = players_snapshot(lookup, _day(date), season)
            rows = _frame(player_ratings(lookup, snapshot))
            return rows.filter(team=lookup.team(team, snapshot.season)) if team else rows

    def next_games(
        self,
        date: Day = None,
        model: str | None = None,
        *,
        adjust: Texts = (),
        out: Texts = (),
        trade: Texts = (),
        known_at: Time = None,
    ) -> pl.DataFrame:
        """Forecasts of the games left on that date, and of the next day's."""
        with self._lookup(known_at) as lookup:
            snapshot = lookup.snapshot(model, _day(date))
            supposed = Suppositions.of(adjust=adjust, out=out, trade=trade)
            return _frame(next_games(lookup, snapshot, supposing(lookup, snapshot, supposed)))

    def predict(
        self,
        home: str,
        away: str,
        date: Day = None,
        model: str | None = None,
        *,
        neutral: bool = False,
        adjust: Texts = (),
        out: Texts = (),
        trade: Texts = (),
        known_at: Time = None,
    ) -> pl.DataFrame:
        """One row: the home side's win chance, its margin, and its chance in a series."""
        with self._lookup(known_at) as lookup:
            snapshot = lookup.snapshot(model, _day(date))
            supposed = Suppositions.of(adjust=adjust, out=out, trade=trade)
            return _frame(matchup(lookup, snapshot, home, away, neutral=neutral, supposed=supposed))

    def simulate(
        self,
        date: Day = None,
        model: str | None = None,
        *,
        runs: int | None = None,
        seed: int | None = None,
        assume: Texts = (),
        adjust: Texts = (),
        out: Texts = (),
        trade: Texts = (),
        by: By = "team",
    ) -> pl.DataFrame:
        """Fresh odds. `assume=["BOS>NYK"]` fixes the winner of their next game, and
        `adjust=["BOS=-3:14"]` makes Boston 3 points worse for 14 days. `out=["Tatum:14"]` leaves a
        player out for as long, and `trade=["Tatum>NYK"]` moves one.
        """
        from courtrank.reading import what_if
        from courtrank.reading.scenario import Scenario

        with self._lookup() as lookup:
            supposed = Suppositions.of(assume=assume, adjust=adjust, out=out, trade=trade)
            scenario = Scenario(lookup, lookup.snapshot(model, _day(date)), supposed)
            return what_if.odds(scenario, runs, seed, _by(by))

    def samples(
        self,
        date: Day = None,
        model: str = ROLES.talent,
        *,
        count: int = 1000,
        seed: int | None = None,
    ) -> pl.DataFrame:
        """Joint draws from the posterior: one row for each sample and team."""
        from courtrank.reading import what_if
        from courtrank.reading.scenario import Scenario

        with self._lookup() as lookup:
            return what_if.samples(
                Scenario(lookup, lookup.snapshot(model, _day(date))), count, seed
            )

    def evaluate(
        self,
        seasons: Sequence[int] | None = None,
        *,
        by_season: bool = False,
        published: bool = False,
        models: Texts = (),
    ) -> pl.DataFrame:
        """Out-of-sample scores for each model and imported forecast, on the games that all have."""
        from courtrank.reading.scores import scores

        names = [models] if isinstance(models, str) else models
        with self._lookup() as lookup:
            return scores(lookup, seasons, names, by_season=by_season, published=published).table

    def _lookup(self, known_at: Time = None) -> AbstractContextManager[Lookup]:
        return looking_up(self._settings, self.league, parse_time(known_at) if known_at else None)


def _by(by: By) -> By:
    if by not in get_args(By):
        raise InputError(f"Odds are by team, seed or round, not by {by!r}.")
    return by


def _day(day: Day) -> datetime.date | None:
    try:
        return None if day is None else datetime.date.fromisoformat(str(day)[:10])
    except ValueError:
        raise InputError(f"{day!r} is not a date. Write it as 2010-01-12.") from None


def _frame(result: Rows) -> pl.DataFrame:
    return pl.DataFrame(result.rows, result.columns, orient="row", infer_schema_length=None)
