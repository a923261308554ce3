"""How the report writes its numbers and dates."""

from datetime import UTC, date, datetime
from typing import NamedTuple

from courtrank.report.league_day import Row
from courtrank.transforms import wording


class Chance(NamedTuple):
    value: float
    is_settled: bool = False

    def __str__(self) -> str:
        """Only a certainty is shown as 0% or 100%."""
        if self.is_settled or 0.01 <= self.value <= 0.99:
            return f"{round(round(100 * self.value, 6))}%"  # to even, so two sides add up to 100
        return "<1%" if self.value < 0.5 else ">99%"


def sides(forecast: Row) -> tuple[Chance, Chance]:
    """The home side's chance of winning, and the visitors'."""
    home = forecast["home_win_probability"]
    return Chance(home), Chance(1 - home - (forecast["draw_probability"] or 0))


def signed(value: float, digits: int = 1) -> str:
    text = f"{value:+.{digits}f}"
    return text.replace("-", "−") if float(text) else text[1:]


def record(row: Row) -> str:
    return wording.record(row).replace("-", "–")


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
