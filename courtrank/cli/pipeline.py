"""nightly, backfill and serve: the commands that run Prefect flows."""

from datetime import date
from importlib import import_module
from typing import Any

import click

from courtrank.cli import options
from courtrank.cli.output import say
from courtrank.cli.watching import watching
from courtrank.config.settings import Settings

_verbose = click.option("--verbose", "-v", is_flag=True, help="Show Prefect's log.")
_loading = options.together(
    click.option(
        "--source",
        type=click.Choice(["basketball-reference", "sportsdataverse"], case_sensitive=False),
        help="Use only this source.  [default: the league's, in order]",
    ),
    click.option("--force", is_flag=True, help="Load a season even if it fails a check."),
    options.no_odds,
    _verbose,
)


def run_flow(name: str, settings: Settings, verbose: bool, **parameters: Any) -> None:
    from courtrank.flows.orchestration.server import ServerError, prefect_api
    from courtrank.flows.orchestration.stopping import stoppable

    with stoppable(say), watching(verbose=verbose):
        try:
            with prefect_api(settings.home, verbose=verbose) as api:
                flow = getattr(import_module(f"courtrank.flows.{name}"), name)
                rehearsal = import_module("courtrank.flows.steps.rehearsal")
                with rehearsal.compiling_forecasters_aside(settings.cores):
                    if api.is_being_set_up():
                        rehearsal.compile_other_models()
                    api.wait()
                    tally = flow(home=str(settings.home), **parameters)
        except ServerError:  # `status` and the webhook must hear of this failure too
            with import_module("courtrank.flows.runs.recording").recorded_run(settings, name, ""):
                raise
    say(tally)


@click.command(epilog="Example: courtrank nightly")
@options.date_option("--today", "today", "Act as if it were this date.")
@_loading
@click.option("--league", metavar="NAME", help="Only this league.  [default: all in the config]")
@options.home
def nightly(no_odds: bool, verbose: bool, settings: Settings, **chosen: date | str | None) -> None:
    """Bring the current season up to date, however many nights were missed."""
    run_flow("nightly", settings, verbose, odds=not no_odds, **chosen)


@click.command(epilog="Example: courtrank backfill 2010 2016..2018")
@click.argument("seasons", nargs=-1)
@click.option("--refresh", is_flag=True, help="Download again what the archive already has.")
@click.option("--offline", is_flag=True, help="Rebuild from the archive, with no request.")
@_loading
@options.league
@options.home
def backfill(
    seasons: tuple[str, ...], no_odds: bool, verbose: bool, settings: Settings, **chosen: object
) -> None:
    """Load seasons, such as 2010, 2009-10, 2016..2018 or all, with every date's snapshots."""
    if not seasons and not chosen["offline"]:
        raise click.UsageError("Name the seasons: 2010, 2009-10, 2016..2018 or all.")
    if chosen["offline"] and chosen["refresh"]:
        raise click.UsageError("--refresh downloads and --offline does not. Pass one of them.")
    years = options.parse_seasons(seasons)
    run_flow("backfill", settings, verbose, seasons=years, odds=not no_odds, **chosen)


@click.command(epilog='Example: courtrank serve --cron "30 5 * * *"')
@click.option("--cron", help="When nightly runs.  [default: 0 9 * * *, US Eastern]")
@click.option("--port", type=click.IntRange(0, 65535), help="For Prefect's UI.  [default: 4200]")
@_verbose
@options.home
def serve(cron: str | None, port: int | None, verbose: bool, settings: Settings) -> None:
    """Run nightly on a schedule, with Prefect's UI, until stopped."""
    from courtrank.flows.orchestration.serve import serve_forever

    port = settings.port if port is None else port
    serve_forever(settings, cron or settings.cron, port, verbose=verbose, say=say)
