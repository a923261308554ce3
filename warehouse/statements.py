"""Named SQL statements, read from queries/."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def _statements(file: str) -> dict[str, str]:
    text = (FOLDER / "queries" / f"{file}.sql").read_text(encoding="utf-8")
    blocks = (block.partition("\n") for block in text.split("-- name: ")[1:])
    return {name.strip(): body for name, _, body in blocks}


def statement(name: str) -> str:
    """`file.name` is the statement under `-- name: name` in queries/file.sql."""
    file, _, key = name.partition(".")
    return _statements(file)[key]


def view_scripts() -> list[Path]:
    """Applied in order after a migration, so a change to one ships with a new format."""
    return sorted((FOLDER / "views").glob("*.sql"))


def literal(text: object) -> str:
    """For the few places where SQL takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"
