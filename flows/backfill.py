"""The flow that loads past seasons, or rebuilds them from the archive."""

import math
from tempfile import TemporaryFile

from prefect import flow

from courtrank.config.league_files import load_league
from courtrank.config.settings import Settings, load_settings, today_in
from courtrank.flows import tasks
from courtrank.flows.orchestration.flow_run import flow_run, for_each
from courtrank.flows.orchestration.workers import Workers, as_finished
from courtrank.flows.runs.access import league_lock, reading
from courtrank.flows.runs.log import RunLog
from courtrank.flows.sources.archive import Archive
from courtrank.flows.steps.batches import PUBLISH_SECONDS, in_batches
from courtrank.flows.steps.box_scores import BoxScoreFetcher
from courtrank.flows.steps.fetch import Fetcher, FetchOptions
from courtrank.flows.steps.plans import (
    leagues_to_rebuild,
    plan_backfill,
    plan_rebuild,
    stored_seasons,
)
from courtrank.transforms.league import League
from courtrank.transforms.wording import season_ranges


@flow(name="backfill", task_runner=Workers(), persist_result=False)
def backfill(
    seasons: list[int] | None = None,
    league: str | None = None,
    source: str | None = None,
    refresh: bool = False,
    offline: bool = False,
    force: bool = False,
    odds: bool = True,
    home: str | None = None,
) -> str:
    """Load seasons (default: all) and write every date's snapshots."""
    settings, options = load_settings(home), FetchOptions(source, refresh, offline, force)
    keys = [settings.league_key(league)]
    arguments = f"{keys[0]} {season_ranges(seasons) if seasons else 'all'}"
    with flow_run(settings, "backfill", arguments, today=None) as log:
        if offline and not seasons:
            keys = leagues_to_rebuild(settings.home, league and keys[0])
        for key in keys:
            with log.deferring_faults():
                _fill(settings, log, load_league(key, settings.home), seasons, options, odds)
    return log.run.tally


def _fill(
    settings: Settings,
    log: RunLog,
    league: League,
    years: list[int] | None,
    options: FetchOptions,
    odds: bool,
) -> None:
    today, archive = today_in(league.time_zone), Archive(settings.home, league.key)
    plan = plan_rebuild(archive, years) if options.offline else plan_backfill(league, years, today)
    with reading(settings, log) as reader:
        fetcher = Fetcher(settings, log, league, options, stored_seasons(reader, league), today)
    wanted = years or (archive.seasons() if options.offline else [season.year for season in plan])
    box_fetcher = BoxScoreFetcher(settings, log, league, options, wanted, today)

    fetching = for_each(log, fetcher.while_sources_answer(plan), tasks.fetch_season, fetcher)
    # A rebuild is loaded at once, since a correction may name a game from any page or file.
    for fetched in in_batches(fetching, math.inf if options.offline else PUBLISH_SECONDS):
        box_scores = tasks.fetch_box_scores(fetched, box_fetcher)
        with league_lock(settings, log, league.key), TemporaryFile(dir=settings.home) as waiting:
            checked = list(
                for_each(log, fetched, tasks.check_season, settings, log, league, options)
            )
            loaded = tasks.load_seasons(
                settings, log, league, checked, box_scores, restore=options.offline
            )
            matrices = [tasks.build_win_matrix(loaded, year) for year in loaded.changed]
            fits = []
            for fit in as_finished(tasks.fit_season.map(matrices)):
                fit.result().move_to(waiting)
                fits.append(fit)
            history = tasks.publish_ratings(settings, log, loaded, fits, is_backfill=True)
    if odds:
        jobs = tasks.plan_odds(settings, log, history, years or list(history.seasons))
        for drawn in in_batches(as_finished(tasks.simulate_dates.map(jobs))):
            history = tasks.publish_odds(settings, log, history, drawn)
    if log.run.snapshots_written or log.run.odds_written:
        tasks.write_report(settings, history)
