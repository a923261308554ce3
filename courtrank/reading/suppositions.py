"""What a user asks a forecast or a simulation to take as true."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from courtrank.transforms.errors import InputError

MOST_POINTS = 1_000
_ADJUSTMENT = re.compile(r"(.+)=\s*([-+−]?\d*[.,]?\d+)\s*(?::\s*(\d{1,6})\s*)?", re.DOTALL)


class Suppositions(NamedTuple):
    """Each as it was typed."""

    assume: Sequence[str] = ()
    adjust: Sequence[str] = ()

    @classmethod
    def of(cls, **given: str | Sequence[str]) -> "Suppositions":
        return cls(**{name: [v] if isinstance(v, str) else v for name, v in given.items()})

    def __bool__(self) -> bool:
        return any(self)

    def __str__(self) -> str:
        return ", ".join(text for texts in self for text in texts)


class Adjustment(NamedTuple):
    team: str  # as typed
    points: float
    days: float

    @classmethod
    def parse(cls, text: str) -> "Adjustment":
        if match := _ADJUSTMENT.fullmatch(text):
            points = float(match[2].replace("−", "-").replace(",", "."))
            days = int(match[3]) if match[3] else math.inf
            if abs(points) <= MOST_POINTS and days:
                return cls(match[1].strip(), points, days)
        raise InputError(
            f"--adjust {text!r} must be TEAM=POINTS or TEAM=POINTS:DAYS, such as BOS=-3:14, with "
            f"at most {MOST_POINTS:,} points and at least one day."
        )
