"""From when a page that shows a league's latest date should tell its reader that it is old."""

from datetime import timedelta

from courtrank.config.settings import today_in
from courtrank.reading.freshness import DUE_DAYS, MOST_QUIET_DAYS, league_today
from courtrank.report.league_day import LeagueDay, Row


def aging(league_day: LeagueDay, sections: Row) -> Row | None:
    """None for a look back, which cannot age. A finished season has no `old_from`."""
    lookup, league, day = league_day.lookup, league_day.league, league_day.day
    if not league_day.progress.is_latest or lookup.snapshot().as_of != day:
        return None
    to_come = [game["game_date"] for game in sections["coming"] if game["game_date"] > day]
    old_from = to_come[0] + timedelta(DUE_DAYS) if to_come else day + timedelta(MOST_QUIET_DAYS + 1)
    return {
        "old_from": None if sections["champion"] else old_from,
        # A made-up league has its own today.
        "days_behind": (today_in(league.time_zone) - league_today(lookup.reader, league)).days,
        "was_stale": bool(lookup.staleness(league_day.season)),
    }
