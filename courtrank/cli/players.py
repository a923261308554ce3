"""players."""

from datetime import date, datetime

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import Layout, number, percent, show
from courtrank.cli.tables import first_rows, only_teams
from courtrank.config.settings import Settings
from courtrank.reading.lookup import looking_up
from courtrank.reading.players import player_ratings, players_snapshot

_LAYOUT: Layout = {
    "player": "name",
    "team": "team",
    "value": number("value", "+z.1f"),
    "minutes": number("minutes", ".1f"),
    "usual": number("usual_minutes", ".1f"),
    "plays": lambda row: percent(row["p_plays"], is_settled=row["p_plays"] == 0),
}


@click.command(epilog="Example: courtrank players --date 2017-03-01 --team GSW")
@options.when
@options.known_at
@options.team
@options.top
@options.reading
def players(
    day: date | None,
    season: int | None,
    known_at: datetime | None,
    teams: tuple[str, ...],
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Each player's value, expected minutes and chance of playing the next game."""
    with looking_up(settings, league, known_at) as lookup:
        snapshot = players_snapshot(lookup, day, season)
        result = only_teams(lookup, snapshot.season, player_ratings(lookup, snapshot), teams)
        caption(lookup, snapshot, day, "players, in points a full game against an average one")
    show(*first_rows(result, top), form, _LAYOUT)
