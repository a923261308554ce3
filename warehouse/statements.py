"""Named SQL statements, read from queries/."""

from functools import cache
from pathlib import Path
from string import Template

from courtrank.roles import ROLES

FOLDER = Path(__file__).parent
# A date with no snapshot is answered by an earlier one across a summer, but not across a season.
MOST_DAYS_BACK = 120


@cache
def _statements(file: str) -> dict[str, str]:
    text = (FOLDER / "queries" / f"{file}.sql").read_text(encoding="utf-8")
    blocks = (block.partition("\n") for block in text.split("-- name: ")[1:])
    return {name.strip(): body for name, _, body in blocks}


def statement(name: str) -> str:
    """`file.name` is the statement under `-- name: name` in queries/file.sql."""
    file, _, key = name.partition(".")
    return _statements(file)[key]


def view_scripts() -> list[str]:
    """Applied in order after a migration, so a change to one ships with a new format."""
    values = {
        "ratings": literal(ROLES.ratings),
        "margins": literal(ROLES.margins),
        "players": literal(ROLES.players),
        "reference": literal(ROLES.reference),
        "forecasts": f"[{', '.join(map(literal, ROLES.forecasts))}]",
        "most_days_back": MOST_DAYS_BACK,
    }
    files = sorted((FOLDER / "views").glob("*.sql"))
    return [Template(file.read_text(encoding="utf-8")).substitute(values) for file in files]


def literal(text: object) -> str:
    """For the few places where SQL takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"
