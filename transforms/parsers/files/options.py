"""What a user can say about a file, and how large a file may be."""

from typing import Literal
from zoneinfo import available_timezones

from msgspec import Struct

from courtrank.transforms.errors import InputError

MOST_BYTES = 64_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 20_000_000
MOST_SHEET_CELLS = 10_000_000  # a workbook takes twice the memory for each


class ReadOptions(Struct, frozen=True, forbid_unknown_fields=True):
    columns: dict[str, str] = {}  # our name -> their header, "#3" by position, "" to ignore
    date_order: Literal["dmy", "mdy"] | None = None
    allows_draws: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    time_zone: str | None = None  # of times that name none
    name: str | None = None  # of forecasts
    season: int | None = None  # of a bracket, or of a list of teams

    def __post_init__(self) -> None:
        if self.time_zone is not None and self.time_zone not in available_timezones():
            raise InputError(f"--time-zone {self.time_zone} is not like UTC or Europe/Paris.")


def require_at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"it has more than {limit:,} {what}, which is the limit. "
            "Remove what is not needed, or split it into several files."
        )


def require_unpacked(size: int, what: str = "bytes unpacked") -> None:
    require_at_most(MOST_UNPACKED_BYTES, size, what)


def require_shape(rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    require_at_most(MOST_ROWS, rows, "rows")
    require_at_most(MOST_COLUMNS, columns, "columns")
    require_at_most(most_cells, rows * columns, "cells")
