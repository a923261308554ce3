"""The error that transforms raise for input they cannot use."""

from collections.abc import Sequence

MOST_PROBLEMS_SHOWN = 20


class InputError(ValueError):
    """Bad input. The message names the cause and is shown to the user as it is."""


def bulleted(problems: Sequence[str]) -> str:
    lines = list(problems[:MOST_PROBLEMS_SHOWN])
    if len(problems) > len(lines):
        lines.append(f"and {len(problems) - len(lines):,} more")
    return "".join(f"\n  - {line}" for line in lines)
