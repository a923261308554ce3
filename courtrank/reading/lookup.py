"""Answer questions about one league from the warehouse. The commands and the API share this."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from courtrank.config.league_files import load_league
from courtrank.config.settings import Settings
from courtrank.reading.freshness import staleness
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League, Team
from courtrank.transforms.wording import season_ranges
from courtrank.warehouse.errors import OutdatedError
from courtrank.warehouse.reader import Reader, Rows
from courtrank.warehouse.statements import MOST_DAYS_BACK

if TYPE_CHECKING:
    from courtrank.reading.history import History

By = Literal["team", "seed", "round"]


class Snapshot(NamedTuple):
    snapshot_id: int
    season: int
    as_of: date
    model: str
    version: int
    unit: str
    home_advantage: float
    is_regularized: bool
    has_margins: bool


class OddsSnapshot(NamedTuple):
    odds_id: int
    season: int
    as_of: date
    model: str
    version: int
    runs: int
    is_outdated: bool
    has_earlier_season: bool
    rules_hash: str


def parse_time(given: str | date) -> datetime:
    """As in SQL, a time with no zone is this machine's, and a date alone is its first moment."""
    try:
        moment = datetime.fromisoformat(re.sub(r"\s*(UTC|GMT|z)$", "Z", str(given).strip()))
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError):
        raise InputError(
            f"{given!r} is not a time. Write it as 2026-01-15T09:30, with Z or -05:00 for a zone."
        ) from None


def open_reader(settings: Settings) -> Reader:
    """An older warehouse is upgraded first, which any publish does."""
    try:
        return Reader.open(settings.warehouse)
    except OutdatedError:
        from courtrank.warehouse.publish import publishing

        with publishing(settings.warehouse, "", settings.lock_wait_seconds):
            pass
        return Reader.open(settings.warehouse)


@contextmanager
def looking_up(
    settings: Settings, league: str | None, known_at: datetime | None = None
) -> Iterator["Lookup"]:
    with open_reader(settings) as reader:
        yield Lookup(reader, settings, settings.league_key(league), known_at)


class Lookup:
    """With `known_at`, ratings, odds and forecasts are those that had been published by then."""

    def __init__(
        self, reader: Reader, settings: Settings, league: str, known_at: datetime | None = None
    ) -> None:
        self.reader, self.settings, self.league, self.known_at = reader, settings, league, known_at
        self._histories: dict[int, History] = {}

    def rows(self, name: str, **parameters: object) -> Rows:
        return self.reader.rows(f"read.{name}", league=self.league, **parameters)

    def snapshot(
        self, model: str | None = None, day: date | None = None, season: int | None = None
    ) -> Snapshot:
        """The latest on or before a day. A season alone means its regular season's last day.

        With no model, it is that of the season's forecasts.
        """
        asked, latest = [model.lower()] if model else self._forecast_models(), day
        if season is not None and day is None:
            ends = self.rows("regular_season_end", season=season).rows
            if not ends:
                raise self._not_loaded(f"Season {season} is not loaded", season)
            latest = ends[0][0]
        found = self.rows(
            "snapshot", models=asked, day=latest or date.max, season=season, known_at=self.known_at
        ).rows
        if found and (day is None or (day - found[0][2]).days <= MOST_DAYS_BACK):
            return Snapshot(*found[0])
        models = [name for (name,) in self.reader.rows("read.models").rows]
        if models and asked[-1] not in models:
            raise InputError(f"There is no model {asked[-1]!r}. Use one of {', '.join(models)}.")
        wanted = f"{asked[-1]} snapshot" + f" for {latest}" * bool(latest)
        if self.known_at:
            raise InputError(
                f"No {self.league} {wanted} had been published by {self.known_at}. The table "
                "`snapshots` has the time of each, as `created_at`."
            )
        raise self._not_loaded(f"There is no {wanted}", season, latest)

    def ratings(self, snapshot: Snapshot, *, all_teams: bool = False) -> Rows:
        return self.reader.rows(
            "read.ratings", snapshot_id=snapshot.snapshot_id, all_teams=all_teams
        )

    def standings(
        self, snapshot: Snapshot, *, all_teams: bool = False, conference: str | None = None
    ) -> Rows:
        """One conference's go by its own games, unless its teams have seeds."""
        when = {"season": snapshot.season, "day": snapshot.as_of}
        rows = self.rows("standings", **when, all_teams=all_teams, by_conference=bool(conference))
        return self.in_conference(rows, snapshot.season, conference)

    def matrix(self, snapshot: Snapshot, conference: str | None = None) -> Rows:
        pairs = self.rows("matrix", day=snapshot.as_of)
        return self.in_conference(pairs, snapshot.season, conference, ("winner", "loser"))

    def week_before(self, snapshot: Snapshot) -> Snapshot:
        """Or the season's first snapshot, in its first week."""
        for days in range(7, 0, -1):
            with suppress(InputError):
                day = snapshot.as_of - timedelta(days)
                return self.snapshot(snapshot.model, day, snapshot.season)
        return snapshot

    def odds(
        self, day: date | None, season: int | None, by: By = "team"
    ) -> tuple[OddsSnapshot, Rows]:
        rated = self.snapshot(None, day, season)
        if stored := self.stored_odds(rated):
            return stored, self.odds_rows(stored, by)
        if self.known_at:
            raise InputError(f"No odds for {rated.as_of} had been published by {self.known_at}.")
        self.require_odds(rated)
        raise InputError(
            f"No odds are stored for {rated.as_of}. Fill them in by loading season "
            f"{rated.season} again without --no-odds, or use `courtrank simulate`."
        )

    def stored_odds(self, rated: Snapshot) -> OddsSnapshot | None:
        """Those of the snapshot's date, whichever model drew them."""
        when = {"season": rated.season, "day": rated.as_of, "known_at": self.known_at}
        found = self.rows("odds_snapshot", **when).rows
        return OddsSnapshot(*found[0]) if found else None

    def odds_rows(self, stored: OddsSnapshot, by: By) -> Rows:
        return self.reader.rows(
            f"read.odds_by_{by}", odds_id=stored.odds_id, is_outdated=stored.is_outdated
        )

    @cached_property
    def config(self) -> League:
        """For what needs no model, and so should not wait for them to be imported."""
        return load_league(self.league, self.settings.home, check_models=False)

    def history(self, season: int) -> "History":
        """All that is needed to fit one season."""
        from courtrank.reading.history import History

        if season not in self._histories:
            league = load_league(self.league, self.settings.home)
            self._histories[season] = History.read(self.reader, league, season)
        return self._histories[season]

    def why_no_odds(self, snapshot: Snapshot) -> str | None:
        from courtrank.transforms.arrays import day_number
        from courtrank.transforms.simulation.eligibility import why_no_odds

        history = self.history(snapshot.season)
        return why_no_odds(
            history.seasons[snapshot.season], history.league, day_number(snapshot.as_of)
        )

    def require_odds(self, snapshot: Snapshot) -> None:
        if reason := self.why_no_odds(snapshot):
            raise InputError(f"There are no odds for {snapshot.as_of}. {reason}")

    def team(self, typed: str, season: int) -> str:
        from courtrank.transforms.games.names import playing_index, team_index

        names = dict(self.rows("teams", season=season, known_at=self.known_at).rows)
        if typed in names:
            return typed
        former = self._former_codes(season)
        if (league := self.config).lists_all_teams:
            others = (Team(code, name) for code, name in names.items())
            index = team_index(league, season, others=others)
        else:
            codes = {*names, *former}
            aliases = (pair for pair in self.rows("aliases").rows if pair[1] in codes)
            index = playing_index(league, names, aliases)
        code = index.find(typed) or ""
        if (code := former.get(code, code)) not in names:
            hint = "" if code else index.hint(typed)
            raise InputError(f"No {self.league} team is called {typed!r} in {season}.{hint}")
        return code

    def in_conference(
        self, result: Rows, season: int, typed: str | None, columns: Sequence[str] = ("team",)
    ) -> Rows:
        """The rows whose teams are all in that conference, or every row if none is typed."""
        if typed is None:
            return result
        from courtrank.transforms.games.names import find_conference

        if not (conferences := dict(self.rows("conferences", season=season).rows)):
            raise InputError(
                f"No conferences are known for {self.league} {season}. Load them with "
                "`courtrank import --teams FILE`."
            )
        former, found = self._former_codes(season), find_conference(self.config, conferences, typed)
        teams = {former.get(code, code) for code in conferences[found]}
        places = list(map(result.columns.index, columns))
        return Rows(result.columns, [r for r in result.rows if teams >= {r[n] for n in places}])

    def staleness(self, shown_season: int) -> str | None:
        return staleness(self.reader, self.config, shown_season=shown_season)

    def coverage(self) -> str:
        seasons: dict[str, list[int]] = {}
        for league, season, *_ in self.reader.rows("read.seasons").rows:
            seasons.setdefault(league, []).append(season)
        loaded = "; ".join(f"{league} {season_ranges(years)}" for league, years in seasons.items())
        return f"Loaded: {loaded or 'nothing'}."

    def _former_codes(self, season: int) -> dict[str, str]:
        if not self.known_at:
            return {}
        return dict(self.rows("former_codes", season=season, known_at=self.known_at).rows)

    def _forecast_models(self) -> list[str]:
        if not self.known_at:
            return self.settings.forecast_models
        (setting,) = self.reader.rows("read.odds_model", known_at=self.known_at).rows[0]
        return [setting] if setting else ROLES.forecasts

    def _not_loaded(self, problem: str, season: int | None, day: date | None = None) -> InputError:
        league = self.config
        season = season or (league.season_on(day) if day else None)
        flag = f" --league {self.league!r}" * (self.league != self.settings.league_key())
        command = f"backfill {season}" if season else "nightly"
        step = f"Load more with `courtrank {command if league.sources else 'import FILE'}{flag}`"
        for row in self.reader.rows("read.seasons").dicts():
            if (row["league"], row["season"]) == (self.league, season):
                last = row["last_result"]
                step = f"Season {season} starts on {row['first_game']}, and has results "
                step += f"through {last}" if last else "for no game yet"
        return InputError(f"{problem} in {self.league}. {self.coverage()} {step}.")
