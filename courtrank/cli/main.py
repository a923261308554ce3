"""The entry point: find the command, and turn an expected failure into a message."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from courtrank.cli.output import say
from courtrank.errors import PipelineError
from courtrank.transforms.errors import InputError
from courtrank.version import VERSION
from courtrank.warehouse.errors import WarehouseError

# Each command's module, imported only when it is called for.
COMMANDS = {
    "demo": "demo",
    **dict.fromkeys(["nightly", "backfill", "serve"], "pipeline"),
    **dict.fromkeys(["import", "imports", "forget"], "files"),
    **dict.fromkeys(["ratings", "matrix", "standings"], "tables"),
    **dict.fromkeys(["odds", "simulate"], "odds"),
    "resumes": "resumes",
    "players": "players",
    "predict": "predict",
    "evaluate": "evaluate",
    "changes": "changes",
    "power": "power",
    "report": "report",
    **dict.fromkeys(["sql", "export"], "sql"),
    "status": "status",
    "completion": "completion",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = vars(import_module(f"courtrank.cli.{COMMANDS[cmd_name]}"))
        return next(
            c for c in module.values() if isinstance(c, click.Command) and c.name == cmd_name
        )


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: courtrank backfill 2010, then courtrank ratings --date 2010-01-12",
)
@click.version_option(VERSION, prog_name="courtrank", message="%(prog)s %(version)s")
@click.option("--home", metavar="DIR", help="The data folder. Every command takes it too.")
def courtrank(home: str | None) -> None:
    """Basketball ratings and playoff odds for every date, in a DuckDB warehouse."""


def main() -> None:
    # Seasons and simulations fill the cores; idle BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage; collecting them, at the exit too, is a waste.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a team's name is data, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        courtrank(prog_name="courtrank")
    except (PipelineError, InputError, WarehouseError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
