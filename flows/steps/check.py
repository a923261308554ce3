"""Check a scraped season before it is loaded, and carry over results that its source dropped."""

import polars as pl
from msgspec.structs import replace

from courtrank.config.settings import Settings
from courtrank.errors import PipelineError
from courtrank.flows.runs.access import reading
from courtrank.flows.runs.journal import CheckRow
from courtrank.flows.runs.log import RunLog
from courtrank.flows.sources.archive import Archive
from courtrank.flows.steps.fetch import FetchOptions, Scrape
from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.games.checks import check_scrape
from courtrank.transforms.league import League
from courtrank.transforms.schemas import SEEDS_ONLY, STORED_LISTING, conform


def check(
    settings: Settings, log: RunLog, league: League, scrape: Scrape, options: FetchOptions
) -> Scrape:
    """Gives the season as it is to be stored, or raises if it is held back."""
    archive, year = Archive(settings.home, league.key), scrape.year
    name, earlier = f"{league.key} {year}", archive.index(year).accepted
    with reading(settings, log) as reader:
        stored = reader.frame("state.scraped_season", league=league.key, season=year)
        games = reader.frame("state.season_games", league=league.key, season=year)
    stored = conform(stored, STORED_LISTING)
    if earlier and earlier.carried:  # a rebuild has them nowhere else
        archived = conform(archive.get_rows(earlier.carried), STORED_LISTING)
        stored = pl.concat([stored, archived.join(stored, ["game_date", "home", "away"], "anti")])
    today = scrape.accepted.fetched_on
    try:
        listing, checks = check_scrape(
            scrape.listing, scrape.standings, stored, games, league, today, drop=options.force
        )
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    force = options.force
    if earlier and earlier.checksums == scrape.accepted.checksums:  # these were let in before
        force = force or earlier.is_forced or options.offline
    for kind, outcome, problems in checks:
        outcome = "forced" if outcome == "failed" and force else outcome
        log.run.checks.append(CheckRow(league.key, year, kind, outcome, "\n".join(problems)))
    failed = "".join(bulleted(c.problems, 100) for c in checks if c.outcome == "failed")
    with archive.editing_index(year) as index:
        index.is_held_back = bool(failed) and not force
        if not index.is_held_back:
            carried = listing.filter("is_carried")
            checksum = archive.put_rows(carried) if len(carried) else None
            index.accepted = accepted = replace(
                scrape.accepted, is_forced=bool(failed), carried=checksum
            )
    if index.is_held_back:
        log.failed_seasons.add((league.key, year))
        raise PipelineError(
            f"{name}: held back, because it fails a check:{failed}\nRun it again later, try "
            "another --source, add a correction (docs/configuration.md), or load it as it is "
            "with --force."
        )
    if failed:
        log.note(f"{name} was forced in despite:{failed}")
    for dropped in (check.problems for check in checks if check.outcome == "kept"):
        log.note(
            f"{name} keeps results that its source no longer lists:{bulleted(dropped)}\nA "
            "correction confirms or drops each one, and --force drops them all.",
            needs_attention=True,
        )
    scores = listing.filter(pl.col("stage").ne_missing(SEEDS_ONLY))["home_score"]
    played, to_come = scores.count(), f", {scores.null_count():,} to come" * scores.has_nulls()
    checked = "checked against the standings" if scrape.standings else "no standings to check"
    log.say(f"{name}: {played:,} results{to_come}; {checked}.")
    return Scrape(year, listing, scrape.standings, accepted)
