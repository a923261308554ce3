"""power."""

from collections.abc import Callable
from datetime import date

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import Layout, Row, number, percent, show
from courtrank.cli.tables import first_rows, record_of, team_columns
from courtrank.config.settings import Settings
from courtrank.reading.lookup import looking_up
from courtrank.reading.power import power_ranking
from courtrank.transforms.wording import record


@click.command(epilog="Example: courtrank power --top 10 --format markdown")
@options.when
@options.ratings_model
@options.conference
@options.top
@options.reading
def power(
    day: date | None,
    season: int | None,
    model: str,
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """A power ranking: rank, the week's change, record, last ten and odds."""
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(model, day, season)
        table, since, odds = power_ranking(lookup, snapshot, conference)
        what = f"{snapshot.model} power ranking, with movement since {since.as_of}"
        if odds:
            what += f" and {odds.model} odds" + ", which are outdated" * odds.is_outdated
        caption(lookup, snapshot, day, what)
    unit, spec = ("points", "+z.2f") if snapshot.has_margins else ("rating", "+z.3f")
    layout: Layout = {
        "rank": "rank",
        "places": lambda row: f"{row['rank_change']:+d}" if row["rank_change"] else "",
        **team_columns(table),
        unit: number(unit, spec),
        "change": number(f"{unit}_change", spec),
        "record": record,
        "last ten": record_of("last_ten"),
        **{stage: _chance(stage) for stage in ("playoffs", "title") if odds},
    }
    show(*first_rows(table, top), form, layout)


def _chance(stage: str) -> Callable[[Row], str]:
    def cell(row: Row) -> str:
        chance = row[f"p_{stage}"]
        return "" if chance is None else percent(chance, is_settled=row[f"is_{stage}_settled"])

    return cell
