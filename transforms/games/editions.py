"""Keep the editions of one file as listings, and tell what a new edition means for the last.

Nothing that is stored depends on config, so the same imports always give the same listings.
"""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any

import msgspec
import polars as pl

from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.games.changes import result_lines
from courtrank.transforms.games.identity import KEY, SCORES, UNREPEATABLE_POINTS, is_played
from courtrank.transforms.games.settle import identify
from courtrank.transforms.league import League
from courtrank.transforms.schemas import (
    COLLEGE_FACTS,
    FILE,
    LISTING,
    PROVIDER_IDS,
    STORED_LISTING,
    conform,
)
from courtrank.transforms.wording import counted

GAMES = "games"  # the usual kind of import; transforms/kinds/ has the others
_FACTS = [name for name in LISTING if name not in ("row", *PROVIDER_IDS, *COLLEGE_FACTS)]
_day, _last_import = pl.col("game_date"), pl.col("last_import")


class Import(msgspec.Struct, frozen=True):
    import_id: str
    kind: str
    file_name: str
    file_key: str
    sha256: str
    imported_at: datetime
    options: dict[str, Any]  # the flags that it was read with
    seasons: list[int] = []
    number: int = 0  # its place in the league's order of imports
    withdraws: list[int] = []  # the earlier editions that it takes back
    reading: str | None = None  # the checksum of its rows, which format 1 did not archive
    forgotten_days: list[date] = []  # format 1 marked forgotten seasons this way

    @property
    def source(self) -> tuple[object, ...]:
        """The same for a file that has come again. One file may hold several names' forecasts."""
        return self.file_key, self.sha256, self.kind, self.options.get("name")


def is_in_edition(number: int) -> pl.Expr:
    """For the rows of one file."""
    return (pl.col("first_import") <= number) & (_last_import >= number)


def with_edition(
    earlier: pl.DataFrame, rows: pl.DataFrame, number: int, follows: int, withdraws: Collection[int]
) -> pl.DataFrame:
    """A file's listings after import `number`, which `follows` one and `withdraws` any others.

    A row that has not changed keeps its `first_import`, so it does not override what another
    file has said since.
    """
    is_latest = _last_import == follows
    latest, key = _numbered(earlier.filter(is_latest)), [*_FACTS, "copy"]
    edition = rows.with_columns(first_import=number)
    if not latest.is_empty():
        rows = _numbered(rows)
        edition = rows.join(latest.select(*key, "first_import"), key, "left", nulls_equal=True)
        latest = latest.join(rows, key, "anti", nulls_equal=True)
    ended = pl.concat([earlier.filter(~is_latest), latest.drop("copy")])
    edition = edition.with_columns(
        pl.col("first_import").fill_null(number),
        source=pl.lit(FILE),
        last_import=number,
        is_withdrawn=False,
    )
    is_withdrawn = pl.col("is_withdrawn") | _last_import.is_in(list(withdraws))
    return pl.concat([ended.with_columns(is_withdrawn), conform(edition, STORED_LISTING)])


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(copy=pl.int_range(pl.len()).over(_FACTS))


def same_bytes(new: Import, earlier: Sequence[Import]) -> Import | None:
    """The latest import of the same bytes and sheet. One at the same path comes first."""
    facts = {e.number: (e.sha256, e.options.get("sheet")) for e in (*earlier, new)}
    same = [entry for entry in earlier if facts[entry.number] == facts[new.number]]
    return max(same, key=lambda e: (e.file_key == new.file_key, e.number), default=None)


def is_same_reading(old: pl.DataFrame, new: pl.DataFrame) -> bool:
    facts = [name for name in new.columns if name != "row"]
    return old.select(facts).sort(facts).equals(new.select(facts).sort(facts))


def withdrawn_by_default(
    listings: pl.DataFrame, last: int, number: int, league: League
) -> list[int]:
    """The imports that a file's new edition takes back when no flag says. It loses no result."""
    rows = identify(listings, league).filter(~pl.col("is_withdrawn"))
    old, new = (rows.filter(is_in_edition(n)) for n in (last, number))
    if _is_another_stretch(old, new):
        return []
    lacked = _lacking(old, new)
    if lacked.is_empty():
        return [last]
    message = (
        f"{new['file_name'][0]} lacks {counted(len(lacked), 'result')} that its last edition had:"
        f"{bulleted(result_lines(lacked))}\nNothing was loaded. Pass --replace to remove what it "
        "lacks, or --add to keep it."
    )
    if older := len(_lacking(rows, new)) - len(lacked):
        message += (
            f" --replace would also remove {counted(older, 'result')} of earlier editions. To keep "
            "those, undo the last import with `courtrank forget --file`, and then import this one."
        )
    raise InputError(message)


def _lacking(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Of two identified editions: the old one's results that the new one does not give."""
    is_winner_only = ~pl.col("has_margin") & (pl.max_horizontal(SCORES) <= 1)
    unscored = old.filter(is_played).join(new.filter(is_played, ~is_winner_only), KEY, "anti")
    still_bare = unscored.filter(is_winner_only).join(new.filter(is_played), KEY, "semi")
    return unscored.join(still_bare, KEY, "anti").unique(KEY).sort(KEY)


def _is_redated(left_out: pl.DataFrame, new: pl.DataFrame) -> bool:
    """Whether the same games have come back on other dates. A few low scores may just recur."""
    back = left_out.join(new, ["home", "away", *SCORES], "semi", nulls_equal=True)
    telling = back.filter(pl.sum_horizontal(SCORES) >= UNREPEATABLE_POINTS)
    return 2 * len(telling) >= len(left_out) or len(back) == len(left_out) > 2


def _is_another_stretch(old: pl.DataFrame, new: pl.DataFrame) -> bool:
    """Whether a new edition moves on to other dates, as next month's download does.

    It must reach beyond the old one, and leave out most of it but nothing within its own dates.
    Results decide this where some are left out, and otherwise fixtures do.
    """
    left_out = _lacking(old, new)
    if left_out.is_empty():
        left_out = old.join(new, KEY, "anti")
    else:
        old = old.filter(is_played)
    if left_out.is_empty() or new.is_empty() or _is_redated(left_out, new):
        return new.is_empty()
    (old_first, old_last), (first, last) = (
        rows.select(_day.min(), last=_day.max()).row(0) for rows in (old, new)
    )
    # Two downloads may each have part of the one day that they share.
    is_outside = ~_day.is_between(
        first, last, "none" if first == old_last or last == old_first else "both"
    )
    return bool(
        (last > old_last or first < old_first)
        and left_out.select(is_outside.all()).item()
        and 2 * len(left_out) > len(old)
    )
