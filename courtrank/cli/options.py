"""Options that several commands share, and how dates and seasons are typed."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, TypeVar

import click

from courtrank.config.settings import Settings, load_settings
from courtrank.reading.lookup import parse_time
from courtrank.roles import ROLES

F = TypeVar("F", bound=Callable[..., Any])
MOST_SEASONS = 1_000


def parse_date(text: str) -> date:
    days_back = {"today": 0, "yesterday": 1}.get(text.lower())
    if days_back is not None:
        return date.today() - timedelta(days_back)
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)", text.strip()):
        return date(*(int(part) for part in match.groups() if part))
    raise ValueError(f"{text!r} is not a date. Write it year first, as 2010-01-12.")


def parse_season(text: str) -> int:
    match = re.fullmatch(r"(\d{4})(?:[-–/](\d\d|\d{4}))?", text.strip())
    if match and not match[2]:
        return int(match[1])
    if match and str(int(match[1]) + 1).endswith(match[2]):
        return int(match[1]) + 1
    raise ValueError(f"{text!r} is not a season. Write 2010 or 2009-10, and a range as 2016..2018.")


def parse_seasons(words: tuple[str, ...]) -> list[int] | None:
    """None stands for all of them."""
    seasons: set[int] = set()
    for word in " ".join(words).replace(",", " ").split():
        if word.lower() == "all":
            return None
        try:
            first, last = sorted(map(parse_season, (word.split("..", 1) * 2)[:2]))
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        seasons.update(range(first, last + 1))
    if len(seasons) > MOST_SEASONS:
        raise click.UsageError(f"That is {len(seasons):,} seasons; the limit is {MOST_SEASONS:,}.")
    return sorted(seasons) or None


def chosen_home(context: click.Context, value: str | None) -> str | None:
    """--home may come before the command's name or after it."""
    return value or context.find_root().params.get("home")


def _settings(context: click.Context, _: click.Parameter, value: str | None) -> Settings | None:
    return None if context.resilient_parsing else load_settings(chosen_home(context, value))


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def date_option(flag: str, name: str, help: str) -> Callable[[F], F]:
    return click.option(flag, name, type=parse_date, metavar="DATE", help=help)


def season_option(help: str) -> Callable[[F], F]:
    return click.option("--season", type=parse_season, metavar="SEASON", help=help)


home = click.option(
    "--home",
    "settings",
    metavar="DIR",
    callback=_settings,
    help="The data folder.  [default: $COURTRANK_HOME, else your user data folder]",
)
league = click.option("--league", metavar="NAME", help="The league.  [default: nba]")
output_format = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "markdown", "csv", "json"], case_sensitive=False),
    default="table",
    help="How to print the rows.",
)
ratings_model = click.option(
    "--model", default=ROLES.ratings, help=f"The model.  [default: {ROLES.ratings}]"
)
forecast_model = click.option(
    "--model", help=f"The model.  [default: {', or else '.join(ROLES.forecasts)}]"
)
known_at = click.option(
    "--known-at",
    type=parse_time,
    metavar="TIME",
    help="Show what had been published by then, such as 2026-01-15T09:30.",
)
adjust = click.option(
    "--adjust",
    multiple=True,
    metavar="TEAM=POINTS[:DAYS]",
    help="Make a team this many points better, for good or for some days. Repeatable.",
)
players = together(
    click.option(
        "--out",
        multiple=True,
        metavar="PLAYER[:DAYS]",
        help="Leave a player out, for the season or for some days. Repeatable.",
    ),
    click.option(
        "--trade",
        multiple=True,
        metavar='"PLAYER>TEAM"',
        help="Move a player to a team. Repeatable.",
    ),
)
when = together(
    date_option("--date", "day", "Use results through this date.  [default: the latest]"),
    season_option("Use that regular season's last day."),
)
reading = together(league, output_format, home)
team = click.option("--team", "teams", multiple=True, help="Show only this team. Repeatable.")
conference = click.option(
    "--conference", metavar="NAME", help="Show only this conference's teams, such as SEC or East."
)
top = click.option("--top", type=click.IntRange(1), metavar="N", help="Show only the first N.")
all_teams = click.option("--all-teams", is_flag=True, help="Include outside opponents, in college.")
no_odds = click.option("--no-odds", is_flag=True, help="Skip the playoff simulations.")
