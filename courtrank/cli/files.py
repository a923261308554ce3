"""import, imports and forget."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from courtrank.cli import options
from courtrank.cli.output import Layout, Row, say, show
from courtrank.cli.watching import watching
from courtrank.config.settings import Settings, today_in
from courtrank.flows.orchestration.stopping import stoppable
from courtrank.reading.lookup import looking_up, open_reader
from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.wording import counted, season_ranges

# What a file may hold other than games, by the name of its kind and flag.
_KINDS = {
    "forecasts": "The files hold someone else's forecasts, for `evaluate`. Needs --name.",
    "teams": "The files list each season's members, with their conferences.",
    "bracket": "The files list the seeds of a cup or a tournament.",
    "box_scores": "The files have a line for each player and game.",
    "absences": "The files say who is out, from when and until when.",
    "roster_moves": "The files list player moves, for bayes's prior.",
}


def _kind_flags(command: Callable[..., None]) -> Callable[..., None]:
    for kind, text in reversed(_KINDS.items()):
        command = click.option(f"--{kind.replace('_', '-')}", is_flag=True, help=text)(command)
    return command


@click.command("import", epilog="Example: courtrank import results.xlsx --league office")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
@_kind_flags
@click.option("--name", help="What `evaluate` is to call the forecasts.")
@options.season_option("Of a bracket or teams.  [default: the file's, or else the latest]")
@click.option("--column", "columns", multiple=True, metavar="NAME=HEADER", help="Map a column.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 03/04/2024.")
@click.option("--allow-draws", is_flag=True, help="Count a tied score as half a win each.")
@click.option("--encoding", help="The text encoding, if it is misread.")
@click.option("--sheet", help="The workbook's sheet.")
@click.option("--time-zone", metavar="ZONE", help="The zone of times that name none, such as UTC.")
@click.option(
    "--replace", is_flag=True, help="Remove what this file's earlier editions had and it lacks."
)
@click.option("--add", is_flag=True, help="Keep all that this file's earlier editions had.")
@click.option("--force", is_flag=True, help="Load games that fail the plausibility check.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and load nothing.")
@options.no_odds
@options.league
@options.home
def import_(
    paths: tuple[Path, ...],
    columns: tuple[str, ...],
    allow_draws: bool,
    replace: bool,
    add: bool,
    force: bool,
    dry_run: bool,
    no_odds: bool,
    league: str | None,
    settings: Settings,
    **reading: Any,
) -> None:
    """Load games and more from CSV, Excel, Parquet or saved pages, for any league."""
    import msgspec

    from courtrank.config.league_files import load_league
    from courtrank.flows.imports.add import ImportOptions, import_files
    from courtrank.flows.imports.file import read_file
    from courtrank.transforms.parsers.files.options import ReadOptions

    kind = _kind_chosen([kind for kind in _KINDS if reading.pop(kind)], reading)
    if unmapped := [text for text in columns if "=" not in text]:
        raise click.UsageError(f"--column {unmapped[0]!r} needs the form home=Host.")
    if replace and add:
        raise click.UsageError("--replace removes games and --add does not. Pass one of them.")
    if zone := reading["time_zone"]:
        today_in(zone)  # refuses an unknown zone
    config = load_league(settings.league_key(league), settings.home)
    if allow_draws and config.allows_draws is False:
        raise click.UsageError(
            f"{config.key} has no draws. Fix the score, or use another --league."
        )
    choices = {
        "columns": dict(text.split("=", 1) for text in columns),
        "allows_draws": allow_draws or config.allows_draws,
    }
    how = msgspec.convert(choices | reading, ReadOptions)
    files = [read_file(path, kind, how) for path in paths]
    with stoppable(say), watching():
        report = import_files(
            settings, config, files, ImportOptions(replace, add, force, dry_run, not no_odds)
        )
    say("\n".join(report))


def _kind_chosen(kinds: list[str], reading: dict[str, Any]) -> str:
    from courtrank.transforms.games.editions import GAMES

    if len(kinds) > 1:
        raise click.UsageError("One import loads one kind of file. Run it once for each kind.")
    for flag, owners in (("name", ["forecasts"]), ("season", ["bracket", "teams"])):
        if reading[flag] is not None and {*kinds}.isdisjoint(owners):
            raise click.UsageError(f"--{flag} goes only with --{' or --'.join(owners)}.")
    if kinds == ["forecasts"]:
        reading["name"] = _forecasts_name(reading["name"])
    return kinds[0] if kinds else GAMES


def _forecasts_name(typed: str | None) -> str:
    from courtrank.transforms.models.evaluation import BASELINE
    from courtrank.transforms.models.registry import MODELS

    name = " ".join((typed or "").lower().split())
    if not 0 < len(name) <= 60 or not name.isprintable():
        raise click.UsageError("--forecasts needs a name of 1 to 60 characters, as in --name line.")
    if name in (*MODELS, BASELINE):
        raise click.UsageError(
            f"{name} is one of courtrank's models. Choose another, such as --name their_{name}."
        )
    return name


_IMPORTS: Layout = {
    "id": "import_id",
    "league": "league",
    "file": "file_name",
    "kind": lambda row: " ".join(filter(None, (row["kind"], row["name"]))),
    "seasons": lambda row: season_ranges(row["seasons"]) if row["seasons"] else "",
    "imported": lambda row: f"{row['imported_at'].astimezone():%Y-%m-%d %H:%M}",
}


@click.command(epilog="Example: courtrank imports --league office")
@click.option("--league", metavar="NAME", help="Only this league.  [default: all]")
@options.output_format
@options.home
def imports(league: str | None, form: str, settings: Settings) -> None:
    """List the imported files, oldest first."""
    with open_reader(settings) as reader:
        found = reader.rows("read.imports", league=league and settings.league_key(league))
    show(*found, form, _IMPORTS)


@click.command(epilog="Example: courtrank forget --file results.xlsx")
@click.option(
    "--file",
    "name",
    metavar="NAME",
    help="Undo this file's latest import, or the import with this id.",
)
@click.option("--league", metavar="NAME", help="The league. Alone, it removes all of it.")
@options.season_option("Only this season of the league.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@options.home
def forget(
    name: str | None, league: str | None, season: int | None, yes: bool, settings: Settings
) -> None:
    """Undo an import, or remove a season or a league with its history, after asking."""
    if (name is None and league is None) or (name is not None and season):
        raise click.UsageError("Pass --file NAME, or --league NAME and perhaps --season.")
    if name is None:
        _forget_seasons(settings, settings.league_key(league), season, yes)
    else:
        _forget_import(settings, _import_named(settings, name, league), yes)


def _forget_seasons(settings: Settings, key: str, season: int | None, yes: bool) -> None:
    from courtrank.config.league_files import load_league
    from courtrank.flows.imports.forget import forget_seasons
    from courtrank.flows.runs.recording import recorded_run

    with looking_up(settings, key) as lookup:
        found = lookup.rows("held_seasons", season=season).rows
        if not found:
            asked = f"{key} {season or ''}".strip()
            raise InputError(f"There is nothing to forget for {asked}. {lookup.coverage()}")
    what = f"{key} {season_ranges(year for year, _ in found)}"
    games = counted(sum(count for _, count in found), "game")
    _confirm(f"This removes {what}: {games}, and every version of their ratings and odds.", yes)
    with stoppable(say), watching(), recorded_run(settings, "forget", what) as log:
        forget_seasons(settings, log, load_league(key, settings.home), season)
    say(f"Removed {what} ({games}).")


def _forget_import(settings: Settings, entry: Row, yes: bool) -> None:
    from courtrank.config.league_files import load_league
    from courtrank.flows.imports.forget import forget_import
    from courtrank.flows.runs.recording import recorded_run

    when = f"{entry['imported_at'].astimezone():%Y-%m-%d %H:%M}"
    what = f"the import of {entry['file_name']} into {entry['league']} on {when}"
    _confirm(f"This undoes {what}. The file's other editions stay.", yes)
    league = load_league(entry["league"], settings.home)
    with stoppable(say), watching(), recorded_run(settings, "forget", entry["file_name"]) as log:
        forget_import(settings, log, league, entry["import_id"])
    say(f"Undid {what}.")


def _import_named(settings: Settings, name: str, league: str | None) -> Row:
    """By its id, else by its path, else by its name where only one file has that."""
    from courtrank.flows.imports.file import file_key

    with open_reader(settings) as reader:
        known = reader.rows("read.imports", league=league and settings.league_key(league)).dicts()
    found = (
        [row for row in known if row["import_id"] == name]
        or [row for row in known if row["file_key"] == file_key(Path(name), None)]
        or [row for row in known if row["file_name"] == Path(name).name]
    )
    if not found:
        raise InputError(f"No import is called {name!r}. `courtrank imports` lists them.")
    if any(len({row[part] for row in found if row[part]}) > 1 for part in ("league", "file_key")):
        lines = [
            f"{r['import_id']}: {r['league']}, {r['imported_at']:%Y-%m-%d %H:%M}" for r in found
        ]
        raise InputError(f"Several files are called {name!r}. Give --file an id:{bulleted(lines)}")
    return found[-1]


def _confirm(warning: str, yes: bool) -> None:
    if not yes:
        say(warning)
        if not sys.stdin.isatty():
            say("Pass --yes to skip this question.")
        click.confirm("Go on?", abort=True, err=True)
