"""Conference standings, where the tables of odds do not already give them."""

from statistics import fmean

from courtrank.report.league_day import LeagueDay, Row


def conferences(league_day: LeagueDay, table: list[Row], odds: Row | None) -> list[Row]:
    """The strongest first, by its teams' mean rating. Each lists them by conference record."""
    if odds and not league_day.is_large:
        return []
    rated = {row["team"]: row for row in table}
    teams: dict[str, list[Row]] = {}
    for row in league_day.rows("conference_records", **league_day.key):
        if row["team"] in rated:
            teams.setdefault(row["conference"], []).append(rated[row["team"]] | row)
    found: list[Row] = [
        {
            "name": name,
            "mean": fmean(row["value"] for row in rows),
            "best": min(rows, key=lambda row: row["rank"])["team"],
            "teams": rows,
        }
        for name, rows in teams.items()
    ]
    return sorted(found, key=lambda row: (-round(row["mean"], 6), row["name"]))
