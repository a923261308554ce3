"""Get seasons' box scores from the archive or from their source. No fault here fails a run."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date

import polars as pl
from msgspec import Struct

from courtrank.config.settings import Settings
from courtrank.errors import MissingError, SourceError, TransientError
from courtrank.flows.runs.access import reading
from courtrank.flows.runs.journal import CheckRow, now
from courtrank.flows.runs.log import RunLog
from courtrank.flows.sources.archive import Accepted, Archive, ArchivedPage
from courtrank.flows.sources.client import Client
from courtrank.flows.sources.registry import may_ask_for_box_scores
from courtrank.flows.sources.sportsdataverse import box_scores_path
from courtrank.flows.steps.fetch import FetchOptions, Scrape
from courtrank.flows.steps.plans import StoredSeason, stored_seasons
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.teams import with_source_teams
from courtrank.transforms.kinds.box_scores import CARRIED, carried_lines, missing_box_scores
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.league import League
from courtrank.transforms.parsers.files.box_scores import TYPED_BOX_SCORES, parse_box_scores
from courtrank.transforms.schemas import conform
from courtrank.transforms.wording import counted, season_ranges


class BoxScrape(Struct, frozen=True, weakref=True):
    year: int
    lines: pl.DataFrame
    pages_hash: str


class BoxScrapes(Struct, frozen=True, weakref=True):
    changed: list[BoxScrape] = []  # those that differ from what is stored
    answered: list[int] = []  # the seasons whose file was read, or does not exist


class BoxScoreFetcher:
    """One league's box scores, for one run. Each of `years` is tried once, when it has games."""

    def __init__(
        self,
        settings: Settings,
        log: RunLog,
        league: League,
        options: FetchOptions,
        years: Iterable[int],
        today: date,
    ) -> None:
        self.league, self._settings, self._log = league, settings, log
        self._options, self._today = options, today
        self._archive = Archive(settings.home, league.key)
        self._client = Client(settings, settings.sportsdataverse_url, is_crawl=False)
        self._years = set(filter(self._is_offered, years))

    def _is_offered(self, year: int) -> bool:
        if self._options.offline:
            return self._archive.index(year).box_scores is not None
        first = self.league.box_scores_from
        return bool(first and year >= first) and may_ask_for_box_scores(self.league, self._settings)

    def seasons(self, scrapes: Collection[Scrape]) -> BoxScrapes:
        found = BoxScrapes()
        if not self._years:
            return found
        with reading(self._settings, self._log) as reader:
            stored = stored_seasons(reader, self.league)
            hashes = dict(reader.rows("kinds.box_score_hashes", league=self.league.key).rows)
        listed = {*stored, *(scrape.year for scrape in scrapes)}
        for year in sorted(self._years if self._options.offline else self._years & listed):
            self._years.remove(year)
            try:
                self._read(year, stored.get(year, StoredSeason()), hashes.get(year), found)
            except MissingError:
                found.answered.append(year)
            except InputError as error:
                self._note([year], f"The source's file is unusable: {error}")
            except SourceError as error:
                untried = set() if self._options.offline else set(self._years)  # it is down
                self._note([year, *untried], str(error))
                self._years -= untried
                if untried:
                    break
        return found

    def _note(self, years: list[int], cause: str) -> None:
        self._log.note(
            f"{self.league.key} {season_ranges(years)}: no new box scores were loaded, so games "
            f"that lack one are rated without it. {cause.rstrip('.')}."
        )

    def _read(self, year: int, stored: StoredSeason, loaded: str | None, found: BoxScrapes) -> None:
        held, options = self._archive.index(year).box_scores, self._options
        last_day = self.league.last_day(year)
        is_final = held and stored.is_final(min(held.fetched_on, self._today), last_day)
        if not held or not (options.offline or (is_final and not options.refresh)):
            scrape = self._downloaded(year, held)
        elif held.pages_hash != loaded:
            scrape = BoxScrape(year, self._archived(held), held.pages_hash)
        else:
            return
        found.answered.append(year)
        if scrape.pages_hash != loaded:
            found.changed.append(scrape)

    def _downloaded(self, year: int, held: Accepted | None) -> BoxScrape:
        content = self._download(path := box_scores_path(self.league, year))
        lines = parse_box_scores(content)
        if year not in {self.league.season_on(day) for day in lines["game_date"].unique()}:
            raise InputError("it has no game of that season")
        carried = lines.clear()
        if held and not self._options.force:
            with suppress(SourceError):  # a damaged copy is replaced
                carried = carried_lines(self._archived(held), lines, self._stored_games())
        pages = {path: ArchivedPage(self._archive.put(content), now(), self._today)}
        checksum = self._archive.put_rows(carried) if len(carried) else None
        accepted = Accepted("sportsdataverse", pages, carried=checksum)
        self._archive.hold_box_scores(year, accepted)
        return BoxScrape(year, pl.concat([lines, carried]), accepted.pages_hash)

    def _archived(self, held: Accepted) -> pl.DataFrame:
        lines = parse_box_scores(self._archive.get(held.checksums[0]))
        carried = self._archive.get_rows(held.carried) if held.carried else lines.clear()
        return pl.concat([lines, conform(carried, TYPED_BOX_SCORES)])

    def _stored_games(self) -> Known:
        with reading(self._settings, self._log) as reader:
            standings, games = (
                reader.frame(f"state.{name}", league=self.league.key)
                for name in ("source_standings", "games")
            )
            aliases = reader.frame("kinds.rows", table="team_aliases", league=self.league.key)
        return Known(with_source_teams(self.league, standings), games, {"team_aliases": aliases})

    def _download(self, path: str) -> bytes:
        """Tried twice at most, since the ratings are waiting."""
        before = self._client.requests
        try:
            for delay in self._settings.retry_seconds[:1]:
                with suppress(TransientError):
                    return self._client.get(path)
                time.sleep(delay)
            return self._client.get(path)
        finally:
            self._log.run.requests += self._client.requests - before


def report_box_scores(
    log: RunLog, league: League, years: Iterable[int], games: pl.DataFrame, settled: pl.DataFrame
) -> None:
    for year in years:
        results = games.filter(pl.col("home_score").is_not_null(), "has_margin", season=year)
        if results.is_empty():
            continue
        missing = missing_box_scores(results, settled.filter(season=year))
        outcome = "partial" if missing else "passed"
        log.run.checks.append(CheckRow(league.key, year, "box_scores", outcome, "\n".join(missing)))
        carried = settled.filter("counts", season=year, import_number=CARRIED)
        if kept := carried["game_id"].n_unique():
            log.note(
                f"{league.key} {year}: the source's file no longer has a sound box score for "
                f"{counted(kept, 'game')}, so what it gave before is kept."
            )
        if missing:
            log.note(
                f"{league.key} {year}: {len(missing):,} of {counted(len(results), 'result')} are "
                f"rated without a whole box score. The latest is {missing[-1]}."
            )
