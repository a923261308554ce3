"""demo: the whole pipeline, offline, on a made-up league."""

import os
import shlex
from datetime import date

import click

from courtrank.cli.options import chosen_home
from courtrank.cli.output import Layout, number, say, show
from courtrank.cli.pipeline import run_flow
from courtrank.config.settings import Settings, load_settings
from courtrank.reading.lookup import looking_up
from courtrank.roles import ROLES
from courtrank.transforms.wording import record

LEAGUE, SEASONS, TODAY = "demo", (2024, 2025, 2026), date(2026, 2, 15)


@click.command(epilog="Example: courtrank demo")
@click.option("--home", metavar="DIR", help="Where to put it.  [default: ./courtrank-demo]")
@click.pass_context
def demo(context: click.Context, home: str | None) -> None:
    """Scrape a made-up league from a built-in local site, through the real flow."""
    from courtrank.config.league_files import load_league
    from courtrank.demo.box_scores import box_score_file
    from courtrank.demo.league import make_seasons
    from courtrank.demo.pages import season_pages
    from courtrank.demo.players import News
    from courtrank.demo.site import serving

    home = chosen_home(context, home) or "courtrank-demo"
    settings = load_settings(home)
    _make_default_league(settings)
    say(f"Everything here is made up. Today is {TODAY}, in the league's third season.")
    news = News("ALD", date(2026, 1, 25), "BRI", "PEL", date(2026, 2, 5))
    seasons, pages = make_seasons(load_league(LEAGUE), SEASONS, news=news), dict[str, bytes]()
    for season in (each.before(TODAY) for each in seasons.values()):
        pages |= season_pages(season) | box_score_file(season)
    injured, traded = (season.rosters.star(team).name for team in (news.injured, news.seller))
    say(
        f"{news.injured}'s {injured} has been out since {news.injury_day}, and {news.seller} "
        f"traded {traded} to {news.buyer} on {news.trade_day}."
    )
    with serving(pages) as address:
        for name in ("COURTRANK_DASK_ADDRESS", "COURTRANK_WEBHOOK_URL"):
            os.environ.pop(name, None)  # the demo talks to nothing but itself
        os.environ.update(COURTRANK_BBREF_URL=address, COURTRANK_SPORTSDATAVERSE_URL=address)
        os.environ.update(PREFECT_API_URL="")  # over any profile
        run_flow("nightly", settings, verbose=False, league=LEAGUE, today=TODAY)
    _show_beside_truth(settings, {team: season.strength(team, TODAY) for team in season.strengths})
    _suggest(settings, home)


def _make_default_league(settings: Settings) -> None:
    config = settings.home / "config.toml"
    if not config.exists() and not settings.warehouse.exists():  # never in a folder already in use
        settings.home.mkdir(parents=True, exist_ok=True)
        config.write_text(f'league = "{LEAGUE}"\n')


def _show_beside_truth(settings: Settings, strengths: dict[str, float]) -> None:
    with looking_up(settings, LEAGUE) as lookup:
        snapshot, plain = lookup.snapshot(), lookup.snapshot(ROLES.ratings)
        forecast = lookup.ratings(snapshot)
        by_wins = {r["team"]: r["points"] for r in lookup.ratings(plain).dicts()}
    say("\nPoints better than an average team: two models' ratings, beside the true strength.")
    layout: Layout = {
        "team": "team",
        "name": "name",
        "record": record,
        plain.model: lambda row: f"{by_wins[row['team']]:+.1f}",
        snapshot.model: number("points", "+.1f"),
        "±95%": lambda row: f"{1.96 * row['std_error']:.1f}",
        "true": lambda row: f"{strengths[row['team']]:+.1f}",
    }
    show(*forecast, "table", layout)


def _suggest(settings: Settings, home: str) -> None:
    from courtrank.report.page import report_path

    report = report_path(settings, LEAGUE)
    where = f"--home {shlex.quote(home)}"
    league = f" --league {LEAGUE}" * (load_settings(home).league != LEAGUE)
    query = f"SELECT team, rank, points FROM ratings_as_of('2025-12-25', league := '{LEAGUE}')"
    commands = [
        f"{name} {where}{league}" for name in ("odds", "predict", "ratings --date 2025-12-25")
    ]
    commands += [f'sql {where} "{query}"', "backfill 2010    # a real season"]
    say(f"\nOpen {report} in a browser. Then try:")
    say("\n".join(f"  {_program()} {command}" for command in commands))


def _program() -> str:
    """How to call courtrank from this shell, where `make demo` has not put it on the path."""
    import shutil
    import sys

    if shutil.which("courtrank"):
        return "courtrank"
    if sys.argv[0].endswith("__main__.py"):
        return f"{shlex.quote(sys.executable)} -m courtrank"
    return shlex.quote(os.path.relpath(sys.argv[0]))
