"""The errors that transforms raise for input they cannot use."""

from collections.abc import Sequence

MOST_PROBLEMS_SHOWN = 20


class InputError(ValueError):
    """Bad input. The message names the cause and is shown to the user as it is."""


class ModelError(InputError):
    """A model cannot be fitted."""


def bulleted(problems: Sequence[str], most: int = MOST_PROBLEMS_SHOWN) -> str:
    lines = list(problems[:most])
    if len(problems) > len(lines):
        lines.append(f"and {len(problems) - len(lines):,} more")
    return "".join(f"\n  - {line}" for line in lines)
