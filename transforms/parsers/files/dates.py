"""Dates and times as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files.problems import parse, shown
from courtrank.transforms.parsers.files.values import TIME, plain

_USUAL_YEARS = range(1850, 2101)
_FIRST_SHORT_YEAR = 1946  # the BAA's first game
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {m[:size]: n for n, m in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_FILLER = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|of|at|the)\b|(?<=\d)(?:st|nd|rd|th)\b|[年月日]"
)
_CLOCK = re.compile(
    r"(?:(?<=\d)t|\b)(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))"
    r" ?(?:(?P<half>[ap])(?:\.?m)?\b\.?)?"
    r" ?(?:(?:utc|gmt)? ?(?P<offset>[+-]\d\d(?::?\d\d)?)|(?P<zone>z|utc|[a-z]{1,3}t)\b)?"
)
_ZONES = {"z": "UTC", "utc": "UTC", "gmt": "UTC"}
_ZONES |= dict.fromkeys(("et", "est", "edt"), "America/New_York")
_MOST_SMALL_HOURS = 0.01  # the share of games that can truly start between midnight and five
_START = {"local_time": pl.Time, "starts_at": pl.Datetime("us", "UTC")}

Parts = tuple[int, int, int]  # two numbers in an unknown order, then the year


def with_days(rows: pl.DataFrame, order: str | None) -> pl.DataFrame:
    """`day`, by one order of day and month for the file, and `is_dated` where text is date-like."""
    days = {text: _day(text) for text in rows["date"].unique(maintain_order=True).to_list()}
    unordered = {text: day for text, day in days.items() if isinstance(day, tuple)}
    if unordered and not order:
        order = _order(unordered)
        _refuse_half_converted(days, unordered)
    years = {day[2] if isinstance(day, tuple) else day.year for day in days.values() if day}

    def read(text: str, days_on: str) -> date:
        day = days[text]
        if isinstance(day, tuple) and not (day := _ordered(day, order)):
            named = "day/month/year" if order == "dmy" else "month/day/year"
            raise ValueError(f"{shown(text)} is not a date in the order {named} (see --date-order)")
        # A far year is a typo, unless the file also has a year beside it, as a simulation may.
        if isinstance(day, date) and (
            day.year in _USUAL_YEARS or {day.year - 1, day.year + 1} & years
        ):
            return day + timedelta(days=float(days_on))
        cause = f"{shown(text)} is not a possible date. Write it like 2024-01-31"
        raise ValueError(cause if text else "the date is missing")

    rows = rows.with_columns(is_dated=pl.col("date").is_in([t for t, d in days.items() if d]))
    return parse(rows, read, "date", "days_on", day=pl.Date)


def _day(text: str) -> date | Parts | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    text = _CLOCK.sub(" ", plain(text[:100])).strip()
    if serial := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text):
        return date(1899, 12, 30) + timedelta(days=int(serial[1]))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)(?:\.0+)?$", r"\1 \2 \3", text)
    words = re.findall(r"\d+|[^\W\d_]+", _FILLER.sub(" ", text))
    with suppress(ValueError, OverflowError):
        if months := [_MONTH_NUMBERS[word] for word in words if word in _MONTH_NUMBERS]:
            (month,), (first, last) = months, (w for w in words if w not in _MONTH_NUMBERS)
            day, year = (last, first) if len(first) == 4 else (first, last)
            return date(_year(year), month, int(day))
        first, second, last = words
        if len(first) == 4:
            return date(int(first), int(second), int(last))
        return int(first), int(second), _year(last)
    return None


def _year(digits: str) -> int:
    year = int(digits)
    return _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100 if len(digits) == 2 else year


def _ordered(parts: Parts, order: str | None) -> date | None:
    first, second, year = parts
    with suppress(ValueError, OverflowError):
        return date(year, second, first) if order == "dmy" else date(year, first, second)
    return None


def _order(unordered: dict[str, Parts]) -> str:
    """The order under which more of the dates are possible."""
    dmy, mdy = ([_ordered(p, order) for p in unordered.values()] for order in ("dmy", "mdy"))
    if dmy == mdy or dmy.count(None) > mdy.count(None):
        return "mdy"
    example = shown(next(text for text, a, b in zip(unordered, dmy, mdy, strict=True) if a != b))
    doubt = f"dates such as {example} could have the day or the"
    if dmy.count(None) == mdy.count(None):
        raise InputError(f"{doubt} month first. Pass --date-order dmy or --date-order mdy.")
    # 24/01/05, 24/01/19 and 24/02/02 are likelier one winter than the 24th of three years.
    firsts, _, years = (max(part) - min(part) for part in zip(*unordered.values(), strict=True))
    if firsts < years > 1 and not any(re.search(r"\d{4}", text) for text in unordered):
        raise InputError(f"{doubt} year first. Write the years in full, or pass --date-order dmy.")
    return "dmy"


def _refuse_half_converted(days: dict[str, date | Parts | None], typed: dict[str, Parts]) -> None:
    """Excel in another locale swaps day and month where it can, and leaves the rest as text."""
    cells = [d for text, d in days.items() if isinstance(d, date) and text.endswith(" 00:00:00")]
    is_split = all(d.day <= 12 for d in cells) and all(max(p[:2]) > 12 for p in typed.values())
    if is_split and any(day.day != day.month for day in cells):
        raise InputError(
            f"dates such as {shown(next(iter(typed)))} are text while those up to the 12th are "
            "date cells, so Excel may have swapped their day and month. Import the original "
            "file, or pass --date-order if the cells are right."
        )


def zone_named(header_keys: str) -> pl.Expr:
    """The `zone` that the headers of a date and a time name, if any."""
    zone = re.search(r"utc|gmt|(?<=date|time|tart)e[sd]?t\b", header_keys)
    return pl.lit(zone[0] if zone else "")


def with_times(rows: pl.DataFrame, time_zone: str | None) -> pl.DataFrame:
    """`local_time` as typed, and `starts_at` where the cell, its header or the user gave a zone."""
    # Databases and spreadsheets stamp midnight on a plain date. The flag says that a zone is meant.
    is_timed = rows["date"].str.contains(TIME)
    is_midnight = rows["date"].str.contains(r"(?i)[ t](0?0:00|12:00(:00)? ?am)(:00|[^:]|$)")
    is_stamp = rows["date"].str.contains(r"00:00[:.0]* ?(Z|UTC|GMT|[+-]\d)") & (rows["time"] == "")
    is_stamp &= ~rows["zone"].str.starts_with("e")  # the NBA puts a Z on its Eastern dates
    is_in_date = (is_timed & ~is_midnight).any() or rows["date"].str.ends_with("T00:00Z").sum() == 1
    is_in_date |= bool(time_zone) and is_stamp.any()
    rows = rows.with_columns(is_stamp=is_stamp & (not is_in_date))
    clock = pl.col("date" if is_in_date else "time")
    rows = rows.with_columns(clock=clock + " " + rows["zone"], on=pl.when(clock != "").then("day"))
    rows = parse(rows, partial(_start, time_zone), "on", "clock", **_START)
    loose = rows.filter(pl.col("starts_at").is_null(), pl.col("local_time") > time())["local_time"]
    is_24_hour = is_in_date or not loose.dt.hour().is_between(1, 12).all()
    if is_24_hour and len(small := loose.filter(loose < time(5))) > _MOST_SMALL_HOURS * len(rows):
        raise InputError(
            f"it has games in the small hours, such as at {small[0]:%H:%M}, so its dates may be "
            "those of another time zone. Name the zone of its times, as in --time-zone UTC."
        )
    return rows


def _start(zone: str | None, day: date, text: str) -> tuple[time | None, datetime | None]:
    if not (found := _CLOCK.search(plain(text[:100]))):
        return None, None
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "p") if found["half"] else found["hour"]
    clock = time.fromisoformat(f"{int(hour):02}:{found['minute'] or '00'}{found['offset'] or ''}")
    zone = _ZONES.get(found["zone"]) if found["zone"] else zone
    start = datetime.combine(day, clock, clock.tzinfo or (ZoneInfo(zone) if zone else None))
    return start.time(), start.astimezone(UTC) if start.tzinfo else None
