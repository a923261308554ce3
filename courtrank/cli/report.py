"""report: one self-contained page, or a site with every season."""

from datetime import date
from pathlib import Path

import click

from courtrank.cli import options
from courtrank.cli.output import say
from courtrank.config.settings import Settings
from courtrank.transforms.wording import counted


@click.command(epilog="Example: courtrank report --date 2017-04-12 --out 2017.html")
@options.when
@click.option(
    "--all", "is_site", is_flag=True, help="Write every season's page, and an index. Needs --out."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The file or, with --all, the folder.  [default: reports/LEAGUE.html in the data folder]",
)
@options.league
@options.home
def report(
    day: date | None,
    season: int | None,
    is_site: bool,
    out: Path | None,
    league: str | None,
    settings: Settings,
) -> None:
    """Write one self-contained HTML page, or a site with every season."""
    if is_site and (day or season):
        raise click.UsageError("--all writes every season, so it takes no --date or --season.")
    if not is_site:
        from courtrank.report.page import write_report

        say(f"Wrote {write_report(settings, league, day, season, out)}")
    elif out:
        from courtrank.report.site import INDEX, write_site

        changed, unchanged, removed = write_site(settings, league, out)
        gone = f", and removed {counted(removed, 'page')} of forgotten seasons" * bool(removed)
        say(f"Wrote {counted(changed, 'file')}, left {unchanged} unchanged{gone}: {out / INDEX}")
    else:
        raise click.UsageError("--all needs a folder to write to, such as --out site.")
