"""Basketball-Reference's schedule pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import polars as pl
from bs4 import Tag
from bs4.filter import SoupStrainer

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers import markup
from courtrank.transforms.schemas import BBREF, BBREF_GAME_ID, LISTING, VOID_NOTE

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_DATE = re.compile(r"([A-Za-z]{3})[a-z]*\.? (\d{1,2}),? (\d{4})")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d) ?([ap])")
_EASTERN = ZoneInfo("America/New_York")  # the site's zone, wherever a game is played
_REQUIRED = ("date_game", "visitor_team_name", "visitor_pts", "home_team_name", "home_pts")
_UNKNOWN_TEAMS = ("", "TBD", "TBA")


@dataclass
class SchedulePage:
    games: list[dict[str, Any]] = field(default_factory=list)
    dividers: list[int] = field(default_factory=list)  # the games before each "Playoffs" row

    def covers(self, path: str) -> bool:
        """Whether this is the month that a link names, such as `...-october-2019.html`."""
        days = {game["game_date"] for game in self.games}
        names = {f"-{MONTHS[d.month - 1]}{year}.html" for d in days for year in ("", f"-{d.year}")}
        return path.endswith(tuple(names))


def month_links(page: bytes, path: str) -> list[str]:
    """The paths of the months that a season's first page links to."""
    stem = re.escape(path.removesuffix(".html"))
    is_month = re.compile(rf"{stem}-({'|'.join(MONTHS)})(-\d{{4}})?\.html").fullmatch
    filters = markup.soup(page, SoupStrainer("div", class_=re.compile(r"\bfilter\b")))
    paths = (urlsplit(str(link.get("href"))).path for link in filters.find_all("a"))
    return list(dict.fromkeys(filter(is_month, paths)))


def is_unannounced(page: bytes) -> bool:
    """Whether this is the site's own page for a season whose games are not set yet."""
    markup.require_whole(page)
    has_games = re.search(rb'id="schedule"|_games-[a-z]+[-\d]*\.html', page)
    return bool(re.search(rb"<title>[^<]*Schedule", page)) and not has_games


def parse_schedule(page: bytes) -> SchedulePage:
    markup.require_whole(page)
    parsed, table = SchedulePage(), markup.tables(page, "schedule").get("schedule")
    if table is None:
        raise InputError("the page has no schedule table: the site may be showing a notice")
    for number, (row, cells) in enumerate(markup.rows(table), 1):
        if len(cells) <= 1 or "thead" in str(row.get("class")):
            if "playoff" in markup.text(row).lower():
                parsed.dividers.append(len(parsed.games))
        elif game := _game(number, cells):
            parsed.games.append(game)
    return parsed


def season_listing(pages: Sequence[SchedulePage], season: int) -> pl.DataFrame:
    """A season's months as one LISTING. Between two dividers, the league's calendar decides."""
    games: list[dict[str, Any]] = []
    dividers: list[int] = []
    for page in sorted((p for p in pages if p.games), key=lambda p: p.games[0]["game_date"]):
        dividers += [len(games) + position for position in page.dividers]
        games += page.games
    listing = pl.DataFrame(games, schema=LISTING).with_columns(season=pl.lit(season, pl.Int32))
    if not dividers:
        return listing
    position = pl.int_range(pl.len())
    stage = pl.when(position < dividers[0]).then(pl.lit("regular"))
    return listing.with_columns(stage=stage.when(position >= dividers[-1]).then(pl.lit("playoff")))


def _game(number: int, cells: dict[str, Tag]) -> dict[str, Any] | None:
    if missing := [name for name in _REQUIRED if name not in cells]:
        raise InputError(f"schedule row {number} has no {missing[0]} cell")
    home, home_name = markup.team(cells["home_team_name"])
    away, away_name = markup.team(cells["visitor_team_name"])
    scores = markup.text(cells["home_pts"]), markup.text(cells["visitor_pts"])
    is_played, written_date = any(scores), markup.text(cells["date_game"])
    if not is_played and (home_name in _UNKNOWN_TEAMS or away_name in _UNKNOWN_TEAMS):
        return None
    note = markup.text(cells.get("game_remarks") or cells.get("notes"))
    if VOID_NOTE in note.lower():
        return None
    where = f"schedule row {number} ({written_date}, {away_name} at {home_name})"
    if not (home_name and away_name) or (home or home_name) == (away or away_name):
        raise InputError(f"{where} does not name two teams")
    is_forfeit = "forfeit" in note.lower()
    if is_forfeit and scores[0] == scores[1]:
        scores = _forfeit_scores(note, home_name, away_name)
        is_played = any(scores)
    if is_played and not all(re.fullmatch("[0-9]{1,3}", score) for score in scores):
        raise InputError(f"{where} has an unreadable score: {scores[1]!r} to {scores[0]!r}")
    if is_played and int(scores[0]) == int(scores[1]):
        raise InputError(f"{where} has a tied final score, {scores[1]}-{scores[0]}")
    day, game_id = _date(written_date, where), cells["date_game"].get("csk")
    game_id = game_id if re.fullmatch(BBREF_GAME_ID, str(game_id)) else None
    return {
        "row": number,
        "game_date": day,
        "starts_at": _start(day, markup.text(cells.get("game_start_time"))),
        "provider": game_id and BBREF,
        "provider_id": game_id,
        "home": home or home_name,
        "away": away or away_name,
        "home_name": home_name,
        "away_name": away_name,
        "home_score": int(scores[0]) if is_played else None,
        "away_score": int(scores[1]) if is_played else None,
        "has_margin": not (is_forfeit and is_played),
        "note": note or None,
        "arena": markup.text(cells.get("arena_name")) or None,
    }


def _forfeit_scores(note: str, home: str, away: str) -> tuple[str, str]:
    """1-0 where a forfeit has no score but its note says who won. Else the game stays open."""

    def says(pattern: str, team: str) -> bool:
        city, _, nickname = map(re.escape, team.rpartition(" "))
        return bool(re.search(pattern.format(team=rf"\b({city}|{nickname})\b"), note, re.I))

    won, lost = (
        r"{team} (won|wins)|forfeit(ed|s)? to {team}",
        r"{team} forfeit|forfeit(ed)? by {team}",
    )
    home_won, away_won = says(won, home) or says(lost, away), says(won, away) or says(lost, home)
    return ("", "") if home_won == away_won else ("1", "0") if home_won else ("0", "1")


def _start(day: date, written: str) -> datetime | None:
    if not (clock := _CLOCK.match(written.lower())):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p")
    return datetime.combine(day, time(hour, int(clock[2])), _EASTERN).astimezone(UTC)


def _date(written: str, where: str) -> date:
    # Not strptime, whose month names follow the machine's locale.
    try:
        month, day, year = _DATE.findall(written)[0]
        return date(int(year), _MONTH_NUMBERS[month.lower()], int(day))
    except (IndexError, KeyError, ValueError):
        raise InputError(f"{where} has an unreadable date") from None
