"""Get one season from the first source that will give it, and check it."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

import polars as pl

from flows.errors import MissingError, PipelineError, RefusedError, SourceError
from flows.journal import CheckRow
from flows.sources.archive import Accepted, Archive, Fetch, SeasonIndex
from flows.sources.client import Client
from flows.sources.pages import Pages
from flows.sources.registry import SOURCES, source_order
from flows.steps.context import Context
from transforms.checks import check_season
from transforms.league import League
from transforms.normalize import settle
from transforms.schemas import STORED_LISTING, Standings, conform
from transforms.teams import with_codes

# A season whose playoffs have been quiet for this long is over.
QUIET_DAYS = 14
SCRAPING = "Scraping"


@dataclass(frozen=True)
class Options:
    source: str | None = None
    refresh: bool = False
    offline: bool = False
    force: bool = False


@dataclass(frozen=True)
class StoredSeason:
    """What the warehouse has of a season."""

    fetched_on: date | None = None
    pages_hash: str | None = None
    scraped_results: int = 0
    decided_on: date | None = None

    def settled_on(self, league: League, season: int) -> date:
        """Pages fetched after this date are final."""
        last_day = league.last_day(season)
        return (
            min(self.decided_on + timedelta(QUIET_DAYS), last_day) if self.decided_on else last_day
        )


@dataclass(frozen=True)
class Scrape:
    season: int
    listing: pl.DataFrame
    standings: Standings | None
    accepted: Accepted


class HeldBackError(PipelineError):
    pass


def stored_seasons(context: Context, league: League) -> dict[int, StoredSeason]:
    with context.read() as reader:
        rows = reader.rows("state.seasons", league=league.key).rows
    return {season: StoredSeason(*facts) for season, *facts in rows}


def _combined(errors: list[SourceError]) -> SourceError:
    """The first source that answered speaks for them all."""
    answers = [error for error in errors if not isinstance(error, RefusedError)]
    return type((answers or errors)[0])(" ".join(map(str, errors)))


class Scraper:
    def __init__(
        self, context: Context, league: League, options: Options, stored: dict[int, StoredSeason]
    ) -> None:
        self._context, self._league, self._options, self._stored = context, league, options, stored
        self._archive = Archive(context.settings.home, league.key)
        self._order = (
            [name for name in league.sources if options.source in (None, name)]
            if options.offline
            else source_order(league, context.settings, options.source)
        )
        self._clients = {
            name: Client(context.settings, s.address(context.settings), is_crawl=s.is_crawl)
            for name, s in SOURCES.items()
        }

    @property
    def gap_seconds(self) -> float:
        """The wait between requests, as far as it is known."""
        is_live = self._order and not self._options.offline
        return self._clients[self._order[0]].queue.gap if is_live else 0.0

    def expected_requests(self, season: int) -> int:
        if self._options.offline or self._archived(season, self._archive.index(season)):
            return 0
        return SOURCES[self._order[0]].usual_requests

    def season(self, season: int) -> Scrape | None:
        """None if the warehouse already has this season's final pages."""
        index = self._archive.index(season)
        if accepted := self._archived(season, index):
            if accepted.pages_hash == self._stored.get(season, StoredSeason()).pages_hash:
                return None
            return self._from(accepted.source, season, index, accepted.pages)
        errors: list[SourceError] = []
        for name in self._order:
            try:
                scrape = self._from(name, season, index, self._reusable(season, index))
            except SourceError as error:
                errors.append(error)
                if isinstance(error, RefusedError | MissingError):
                    continue
                break  # a passing fault is no reason to change sources
            for passed_over in errors:
                self._context.note(f"Used {name} instead. {passed_over}")
            return scrape
        raise _combined(errors or [SourceError("It is not in the archive.")])

    def _archived(self, season: int, index: SeasonIndex) -> Accepted | None:
        """The pages last loaded, if they are what this run should use."""
        accepted, options = index.accepted, self._options
        if not accepted or options.source not in (None, accepted.source):
            return None
        if options.offline and not options.force:
            return accepted
        reusable = self._reusable(season, index)
        is_latest = all(reusable.get(path) == fetch for path, fetch in accepted.pages.items())
        return accepted if is_latest else None

    def _reusable(self, season: int, index: SeasonIndex) -> dict[str, Fetch]:
        latest = {path: fetches[-1] for path, fetches in index.fetches.items()}
        options = self._options
        if options.offline:
            return latest
        if options.refresh or (index.is_held_back and not options.force):
            return {}
        settled = self._stored.get(season, StoredSeason()).settled_on(self._league, season)
        return {path: fetch for path, fetch in latest.items() if fetch.fetched_on > settled}

    def _from(
        self, name: str, season: int, index: SeasonIndex, reusable: dict[str, Fetch]
    ) -> Scrape:
        league = self._league
        download = None if self._options.offline else partial(self._download, name)
        pages = Pages(self._archive, season, self._context.today(league), reusable, download)
        listing, standings = SOURCES[name].read_season(pages, league, season)
        listing = listing.with_columns(season=pl.lit(season, pl.Int32), source=pl.lit(name))
        if league.teams:
            listing = with_codes(listing, league, allow_new=True)
        scrape = Scrape(
            season, conform(listing, STORED_LISTING), standings, Accepted(name, pages.used)
        )
        return self._checked(scrape, index.accepted)

    def _download(self, name: str, path: str) -> bytes:
        client, context = self._clients[name], self._context
        before = client.requests
        try:
            return context.engine.call(f"download {path}", partial(client.get, path), retry=True)
        finally:
            context.run.requests += client.requests - before
            context.progress.advance(SCRAPING)

    def _checked(self, scrape: Scrape, earlier: Accepted | None) -> Scrape:
        league, season, found = self._league, scrape.season, scrape.accepted
        checks = check_season(
            settle(scrape.listing, league),
            scrape.standings,
            found.fetched_on,
            self._stored.get(season, StoredSeason()).scraped_results,
            league.calendar(season).void_teams,
        )
        was_forced = bool(earlier and earlier.is_forced and earlier.checksums == found.checksums)
        force = self._options.force or was_forced
        for name, outcome, problems in checks:
            verdict = "forced" if problems and force else outcome
            row = CheckRow(league.key, season, name, verdict, "\n".join(problems))
            self._context.run.checks.append(row)
        mismatches = "".join(f"\n  - {problem}" for check in checks for problem in check.problems)
        accepted = Accepted(found.source, found.pages, is_forced=bool(mismatches))
        with self._archive.editing_index(season) as index:
            index.is_held_back = bool(mismatches) and not force
            index.accepted = index.accepted if index.is_held_back else accepted
        if index.is_held_back:
            raise HeldBackError(
                f"held back, because it fails a check:{mismatches}\nRun it again later, add a "
                "correction (docs/configuration.md), or load it as it is with --force."
            )
        if mismatches:
            self._context.note(f"{league.key} {season} was forced in despite:{mismatches}")
        return Scrape(season, scrape.listing, scrape.standings, accepted)
