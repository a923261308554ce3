"""evaluate."""

import click

from courtrank.cli import options
from courtrank.cli.output import Layout, number, say, show
from courtrank.config.settings import Settings
from courtrank.reading.lookup import looking_up
from courtrank.transforms.wording import counted, season_ranges


@click.command(epilog="Example: courtrank evaluate 2016..2023 --by-season")
@click.argument("seasons", nargs=-1)
@click.option("--by-season", is_flag=True, help="One row for each model and season.")
@click.option(
    "--published", is_flag=True, help="Score only forecasts that were written before their games."
)
@click.option(
    "--model", "models", multiple=True, help="Score only this model or import. Repeatable."
)
@options.reading
def evaluate(
    seasons: tuple[str, ...],
    by_season: bool,
    published: bool,
    models: tuple[str, ...],
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Score each model's forecasts, made the day before each game."""
    from courtrank.reading.scores import scores

    years = options.parse_seasons(seasons)
    with looking_up(settings, league) as lookup:
        table, left_out, limited_by = scores(
            lookup, years, models, by_season=by_season, published=published
        )
    span = season_ranges(years) if years else "all loaded seasons"
    kind = "as published" if published else "a backtest"
    say(f"{lookup.league}, {span}, {kind}: lower errors are better, and so is a slope near 1")
    if left_out:
        say(
            f"This leaves out {counted(left_out, 'game')} with no forecast from "
            f"{' or '.join(limited_by)}. To score more games, choose forecasters with --model."
        )
    layout: Layout = {
        name: number(name, ".2f" if "rmse" in name else ".4f") if kind.is_float() else name
        for name, kind in table.schema.items()
        if table[name].count()
    }
    show(table.columns, table.rows(), form, layout)
