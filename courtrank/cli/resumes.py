"""resumes."""

from datetime import date

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import Layout, number, percent, show
from courtrank.cli.tables import first_rows, only_teams, team_columns
from courtrank.config.settings import Settings
from courtrank.reading.lookup import looking_up
from courtrank.reading.resumes import resumes_on


@click.command(epilog="Example: courtrank resumes --league ncaam --date 2024-03-17")
@options.when
@options.team
@options.conference
@options.top
@options.reading
def resumes(
    day: date | None,
    season: int | None,
    teams: tuple[str, ...],
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Wins above bubble and strength of record."""
    with looking_up(settings, league) as lookup:
        snapshot, result = resumes_on(lookup, day, season, conference)
        has_conferences = any(row["conference"] for row in result.dicts())
        layout: Layout = {
            "rank": "rank",
            **team_columns(result),
            **({"conference": "conference"} if has_conferences else {}),
            "record": lambda row: f"{row['wins']}-{row['losses']}",
            "wins_above_bubble": number("wins_above_bubble", "+.2f"),
            "strength_of_record": lambda row: percent(row["strength_of_record"]),
        }
        result = first_rows(only_teams(lookup, snapshot.season, result, teams), top)
        caption(lookup, snapshot, day, "résumés")
    show(*result, form, layout)
