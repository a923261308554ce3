"""Each team's talent, how hard its road has been, and how lucky."""

from courtrank.report.league_day import LeagueDay, Row
from courtrank.roles import ROLES


def talent(league_day: LeagueDay) -> list[Row]:
    asked = {"model": ROLES.talent, "in_points": league_day.in_points, **league_day.key}
    return [
        {name: round(value, 4) + 0.0 for name, value in row.items() if name != "team"}
        | {"team": league_day.numbers[row["team"]]}
        for row in league_day.member_rows("talent", **asked)
    ]


def luck(league_day: LeagueDay) -> list[Row]:
    """Luckiest first. It compares wins with margins, so it needs both."""
    if ROLES.margins not in league_day.today or not league_day.progress.with_margins:
        return []
    rows = league_day.member_rows("luck", day=league_day.day)
    return sorted(rows, key=lambda row: -round(row["luck"], 6))


def schedule_model(league_day: LeagueDay) -> str:
    return league_day.once_determined(ROLES.margins if league_day.in_points else ROLES.ratings)


def schedule(league_day: LeagueDay) -> list[Row]:
    """Hardest first: by the games left, or by those played once there are none."""
    model = schedule_model(league_day)
    scale = 1 if league_day.in_points else league_day.today[model]["points_per_unit"]
    rows = [
        {"team": row["team"]}
        | {
            part: None if (value := row[f"{part}_strength"]) is None else round(value / scale, 6)
            for part in ("played", "remaining")
        }
        for row in league_day.member_rows("schedule", day=league_day.day, model=model)
    ]
    part = "remaining" if any(row["remaining"] is not None for row in rows) else "played"
    return sorted(rows, key=lambda row: (row[part] is None, -(row[part] or 0)))
