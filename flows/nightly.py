"""The flow that keeps the current season up to date."""

from datetime import date

from prefect import flow

from courtrank.config.league_files import load_league
from courtrank.config.settings import Settings, load_settings, today_in
from courtrank.flows import tasks
from courtrank.flows.orchestration.flow_run import flow_run, for_each
from courtrank.flows.orchestration.workers import Workers, as_finished
from courtrank.flows.runs.access import league_lock, reading, run_lock
from courtrank.flows.runs.log import RunLog
from courtrank.flows.steps.batches import in_batches
from courtrank.flows.steps.box_scores import BoxScoreFetcher
from courtrank.flows.steps.fetch import Fetcher, FetchOptions
from courtrank.flows.steps.plans import plan_nightly, recent_seasons, stored_seasons
from courtrank.reading.freshness import staleness
from courtrank.transforms.league import League


@flow(name="nightly", task_runner=Workers(), persist_result=False)
def nightly(
    league: str | None = None,
    today: date | None = None,
    source: str | None = None,
    force: bool = False,
    odds: bool = True,
    home: str | None = None,
) -> str:
    """Bring each league's current season up to date, however many nights were missed."""
    settings = load_settings(home)
    names = [league] if league else settings.leagues or [settings.league]
    keys = [settings.league_key(name) for name in names]
    with (
        flow_run(settings, "nightly", " ".join(keys), today) as log,
        # Cron, `serve` and a person may each start one, and the older pages must not land last.
        run_lock(settings, log, "nightly", "Another nightly is running"),
    ):
        for key in keys:
            with log.deferring_faults():
                config = load_league(key, settings.home)
                options = FetchOptions(source, force=force)
                _update(settings, log, config, options, today or today_in(config.time_zone), odds)
    return log.run.tally


def _update(
    settings: Settings, log: RunLog, league: League, options: FetchOptions, today: date, odds: bool
) -> None:
    with reading(settings, log) as reader:
        stored = stored_seasons(reader, league)
    plan = plan_nightly(league, stored, today)
    fetcher = Fetcher(settings, log, league, options, stored, today)
    years = recent_seasons(plan)
    box_fetcher = BoxScoreFetcher(settings, log, league, options, years, today)

    fetched = list(for_each(log, fetcher.while_sources_answer(plan), tasks.fetch_season, fetcher))
    box_scores = tasks.fetch_box_scores(fetched, box_fetcher)
    with league_lock(settings, log, league.key):
        checked = list(for_each(log, fetched, tasks.check_season, settings, log, league, options))
        loaded = tasks.load_seasons(settings, log, league, checked, box_scores)
        matrices = [tasks.build_win_matrix(loaded, year) for year in loaded.changed]
        fits = list(as_finished(tasks.fit_season.map(matrices)))
        history = tasks.publish_ratings(settings, log, loaded, fits)
    if odds:
        jobs = tasks.plan_odds(settings, log, history, [s.year for s in plan if s.needs_odds])
        for drawn in in_batches(as_finished(tasks.simulate_dates.map(jobs))):
            history = tasks.publish_odds(settings, log, history, drawn)
    tasks.write_report(settings, history)

    with reading(settings, log) as reader:
        if reason := staleness(reader, league, today):
            log.note(f"{league.key} is {reason}.", needs_attention=True)
