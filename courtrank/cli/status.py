"""status: the health check."""

import sys
from collections import Counter
from datetime import date

import click

from courtrank.cli import options
from courtrank.cli.output import Layout, print_json, printable, show
from courtrank.config.settings import Settings
from courtrank.health import Health, examine

_RUNS: Layout = {
    "started": lambda run: f"{run['started_at'].astimezone():%Y-%m-%d %H:%M}",
    "run": lambda run: f"{run['command']} {run['arguments']}"[:60],
    "outcome": "outcome",
    "requests": "requests",
    "snapshots": "snapshots_written",
    "odds": "odds_written",
}


@click.command(epilog="Example: courtrank status || echo 'needs attention'")
@options.date_option("--today", "today", "Judge freshness as if it were this date.")
@click.option("--league", metavar="NAME", help="Only this league.  [default: all]")
@options.output_format
@options.home
def status(today: date | None, league: str | None, form: str, settings: Settings) -> None:
    """Coverage, freshness, runs and checks. Exits 1 when stale or failed."""
    health = examine(settings, league and settings.league_key(league), today)
    if form == "json":
        print_json({"is_healthy": not health.problems, **vars(health)})
    elif form != "table":
        lines = [*(("problem", p) for p in health.problems), *(("note", n) for n in health.notes)]
        show(["kind", "message"], lines, form)
    else:
        _print(health)
    sys.exit(1 if health.problems else 0)


def _print(health: Health) -> None:
    print(printable(f"Warehouse: {health.warehouse}"))
    _table(health.leagues)
    _table(health.runs, _RUNS)
    outcomes = Counter(check["outcome"].replace("_", " ") for check in health.checks)
    checks = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    lines = [
        f"Checks: {checks or 'none'}.",
        *(f"Note: {note}" for note in health.notes),
        *(f"Problem: {problem}" for problem in health.problems),
        "Needs attention." if health.problems else "Healthy.",
    ]
    print(printable("\n" + "\n".join(lines)))


def _table(rows: list[dict[str, object]], layout: Layout | None = None) -> None:
    if rows:
        print()
        show(list(rows[0]), [[row[name] for name in rows[0]] for row in rows], "table", layout)
