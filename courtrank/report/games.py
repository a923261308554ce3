"""Who beat whom, who plays next, and how hard the road has been."""

from datetime import date

from courtrank.reading.forecasts import next_games as forecasts
from courtrank.report.league_day import LeagueDay, Row
from courtrank.roles import ROLES


def matrix(league_day: LeagueDay) -> list[tuple[int, int, float]]:
    """Winner, loser and wins. With no result yet, the macro would answer for last season."""
    rows = (
        league_day.rows("matrix", day=league_day.day) if ROLES.ratings in league_day.today else []
    )
    numbers = league_day.numbers
    return [
        (numbers[row["winner"]], numbers[row["loser"]], row["wins"])
        for row in rows
        if row["winner"] in numbers and row["loser"] in numbers
    ]


def luck(league_day: LeagueDay) -> list[Row]:
    """Luckiest first. It compares wins with margins, so it needs both."""
    if ROLES.margins not in league_day.today or not league_day.progress.with_margins:
        return []
    return sorted(league_day.by_team("luck", day=league_day.day), key=lambda row: -row["luck"])


def schedule(league_day: LeagueDay, model: str) -> list[Row]:
    """Hardest first: by the games left, or by those played once there are none."""
    rows = league_day.by_team("schedule", day=league_day.day, model=model)
    has_more = any(row["remaining_strength"] is not None for row in rows)
    column = "remaining_strength" if has_more else "played_strength"
    return sorted(rows, key=lambda row: (row[column] is None, -(row[column] or 0)))


def next_games(league_day: LeagueDay) -> list[Row]:
    """By day, the closest first, and those with an outside opponent last."""

    def place(game: Row) -> tuple[date, bool, float]:
        is_outside = (
            game["home"] not in league_day.numbers or game["away"] not in league_day.numbers
        )
        share = game["home_win_probability"] + (game["draw_probability"] or 0) / 2
        return game["game_date"], is_outside, abs(share - 0.5)

    return sorted(forecasts(league_day.lookup, league_day.snapshot).dicts(), key=place)
