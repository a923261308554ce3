"""Which seasons `nightly` and `backfill` load, worked out from the warehouse and the clock."""

from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from courtrank.errors import PipelineError
from courtrank.flows.sources.archive import Archive, archived_leagues
from courtrank.transforms.league import League
from courtrank.warehouse.reader import Reader

PRIOR_SEASONS = 2
# A season whose playoffs have been quiet for this long is over.
QUIET_DAYS = 14
# A finished season may still list a few cancelled games. With more, the source was behind.
MOST_LAPSED_FIXTURES = 10


class PlannedSeason(NamedTuple):
    year: int
    is_optional: bool = False  # no fault if the source does not have it
    needs_odds: bool = True


class StoredSeason(NamedTuple):
    """What the warehouse has of a season."""

    fetched_on: date | None = None
    pages_hash: str | None = None
    scraped_fixtures: int = 0
    decided_on: date | None = None

    def is_final(self, fetched_on: date, last_day: date) -> bool:
        """Whether a page fetched on that date can no longer change."""
        quiet_from = self.decided_on + timedelta(QUIET_DAYS) if self.decided_on else last_day
        is_whole = self.scraped_fixtures <= MOST_LAPSED_FIXTURES
        return is_whole and fetched_on > min(quiet_from, last_day)


def stored_seasons(reader: Reader, league: League) -> dict[int, StoredSeason]:
    rows = reader.rows("state.seasons", league=league.key).rows
    return {year: StoredSeason(*facts) for year, *facts in rows}


def plan_nightly(
    league: League, stored: dict[int, StoredSeason], today: date
) -> list[PlannedSeason]:
    _require_source(league)
    current = league.season_on(today)
    absent = [
        PlannedSeason(year, is_optional=True, needs_odds=False)
        for year in range(max(current - PRIOR_SEASONS, league.first_season or 0), current)
        if year not in stored or not (stored[year].fetched_on or stored[year].decided_on)
    ]
    unfinished = [
        PlannedSeason(year)
        for year, facts in stored.items()
        if year < current
        and facts.fetched_on
        and not facts.is_final(facts.fetched_on, league.last_day(year))
    ]
    was_scraped = current in stored and stored[current].fetched_on is not None
    is_early = not was_scraped and not _is_schedule_due(league, today)
    return sorted([*absent, *unfinished, PlannedSeason(current, is_optional=is_early)])


def recent_seasons(plan: Sequence[PlannedSeason]) -> set[int]:
    """A nightly plan's, and the prior ones, whose games may be stored without box scores."""
    return {*(season.year for season in plan), *range(plan[-1].year - PRIOR_SEASONS, plan[-1].year)}


def _is_schedule_due(league: League, today: date) -> bool:
    turn = league.turn_month or 1
    return (today.month - turn) % 12 > ((league.opening_month or turn) - turn) % 12


def plan_backfill(league: League, years: Sequence[int] | None, today: date) -> list[PlannedSeason]:
    """With no years: all that the source has."""
    _require_source(league)
    first, current = league.first_season or 1, league.season_on(today)
    if not years:
        if league.first_season is None:
            raise PipelineError(
                f"Name the seasons: {league.key} has no first_season in its config."
            )
        return [PlannedSeason(year, is_optional=True) for year in range(first, current + 1)]
    if min(years) < first:
        raise PipelineError(f"There is no {league.key} season {min(years)}: the first is {first}.")
    return [PlannedSeason(year) for year in sorted(set(years))]


def plan_rebuild(archive: Archive, years: Sequence[int] | None) -> list[PlannedSeason]:
    """The seasons to read from archived pages. Imports are restored whole, whatever is named."""
    scraped = set(archive.accepted_seasons())
    imported = {year for entry in archive.imports() for year in entry.seasons}
    return [PlannedSeason(year) for year in sorted(set(years or scraped) - (imported - scraped))]


def leagues_to_rebuild(home: Path, chosen: str | None) -> list[str]:
    archives = {key: Archive(home, key) for key in ([chosen] if chosen else archived_leagues(home))}
    if keys := [key for key, held in archives.items() if held.accepted_seasons() or held.imports()]:
        return keys
    raise PipelineError(f"The archive in {home} has nothing to rebuild from.")


def _require_source(league: League) -> None:
    if not league.sources:
        raise PipelineError(
            f"{league.key!r} has no source to scrape. Load its games with `courtrank import FILE "
            "--league NAME`; nba, wnba, ncaam and ncaaw have sources."
        )
