"""What a user asks a forecast or a simulation to take as true."""

import math
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from courtrank.transforms.errors import InputError

MOST_POINTS = 1_000
_ADJUSTMENT = re.compile(r"(.+)=\s*([-+−]?\d*[.,]?\d+)\s*(?::\s*(\d{1,6})\s*)?", re.DOTALL)


class Suppositions(NamedTuple):
    """Each as it was typed."""

    assume: Sequence[str] = ()
    adjust: Sequence[str] = ()
    out: Sequence[str] = ()
    trade: Sequence[str] = ()

    @classmethod
    def of(cls, **given: str | Sequence[str]) -> "Suppositions":
        return cls(**{name: [v] if isinstance(v, str) else v for name, v in given.items()})

    def __bool__(self) -> bool:
        return any(self)

    def __str__(self) -> str:
        shown = self._replace(out=[f"{text} out" for text in self.out])
        return ", ".join(text for texts in shown for text in texts)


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


class Out(NamedTuple):
    player: str  # as typed
    days: float

    @classmethod
    def parse(cls, text: str, player_ids: Container[str]) -> "Out":
        """An id may have a colon and digits of its own."""
        from courtrank.transforms.schemas import ESPN, NBA  # Polars, which plain reading avoids

        player, colon, days = (part.strip() for part in text.rpartition(":"))
        if (days and not colon) or text.strip() in player_ids or player in (NBA, ESPN):
            return cls(text.strip(), math.inf)
        if player and re.fullmatch(r"0*[1-9]\d{0,5}", days):
            return cls(player, int(days))
        raise InputError(
            f"--out {text!r} must be PLAYER or PLAYER:DAYS, such as Tatum:14, with a day or more."
        )


class Trade(NamedTuple):
    """Both as typed."""

    player: str
    team: str

    @classmethod
    def parse(cls, text: str) -> "Trade":
        player, _, team = (part.strip() for part in text.replace("->", ">").rpartition(">"))
        if player and team:
            return cls(player, team)
        raise InputError(
            f'--trade {text!r} must be PLAYER>TEAM, such as "Tatum>NYK". Keep the quotes, or the '
            "shell takes the > for itself."
        )
