"""sql and export."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path

import click
import duckdb

from courtrank.cli import options
from courtrank.cli.output import FORMULA_STARTS, say, show
from courtrank.config.settings import Settings
from courtrank.reading.lookup import open_reader, parse_time
from courtrank.warehouse.errors import WarehouseError
from courtrank.warehouse.user_queries import confine

ROWS_PER_FETCH = 10_000


@contextmanager
def _explaining_sql_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise WarehouseError(f"{error}\nSee docs/schema.md, or try SHOW TABLES.") from None


@click.command(epilog="Example: courtrank sql \"FROM ratings_as_of('2010-01-12') LIMIT 5\"")
@click.argument("query")
@options.output_format
@options.home
def sql(query: str, form: str, settings: Settings) -> None:
    """Run read-only SQL. A query of - is read from standard input."""
    query = sys.stdin.read() if query == "-" else query
    with open_reader(settings) as reader, _explaining_sql_errors():
        confine(reader, query)
        result = reader.connection.execute(query)
        first = result.fetchmany(ROWS_PER_FETCH)  # so that a bad query prints nothing
        rest = iter(partial(result.fetchmany, ROWS_PER_FETCH), [])
        columns = [column[0] for column in result.description or ()]
        show(columns, chain(first, chain.from_iterable(rest)), form)


@click.command(epilog="Example: courtrank export ratings --season 2024 --out ratings.parquet")
@click.argument("tables", nargs=-1, metavar="[TABLE]...")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="courtrank-export",
    show_default=True,
    help="A folder, or for one table a .parquet or .csv file.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["parquet", "csv"], case_sensitive=False),
    help="[default: the file's ending, else parquet]",
)
@options.season_option("Only this season.")
@click.option("--league", metavar="NAME", help="Only this league.  [default: all]")
@click.option(
    "--since", type=parse_time, metavar="TIME", help="Only rows that were written after this time."
)
@options.home
def export(
    tables: tuple[str, ...],
    out: Path,
    form: str | None,
    season: int | None,
    league: str | None,
    since: datetime | None,
    settings: Settings,
) -> None:
    """Write tables to Parquet or CSV files. With no table named, all of them."""
    from courtrank.warehouse.export import export_table, public_tables

    ending = out.suffix.lower().lstrip(".")
    is_file = ending in ("parquet", "csv")
    if is_file and (len(tables) != 1 or form not in (None, ending)):
        raise click.UsageError(
            f"{out} can hold one table, as {ending}. Name one, or give a folder."
        )
    form = ending if is_file else form or "parquet"
    keep = {"league": league and settings.league_key(league), "season": season}
    with open_reader(settings) as reader, _explaining_sql_errors():
        for table in public_tables(reader, tables, since):
            path = out if is_file else out / f"{table}.{form}"
            path.parent.mkdir(parents=True, exist_ok=True)
            rows = export_table(
                reader, table, path, keep, since, FORMULA_STARTS if form == "csv" else None
            )
            say(f"{path}: {rows:,} rows")
        if since and (last := reader.rows("export.last_written").rows[0][0]):
            say(f"For what comes after this, pass --since {last.isoformat()}")
