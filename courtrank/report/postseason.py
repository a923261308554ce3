"""The stored bracket, laid out as a tree."""

from courtrank.report.league_day import Row


def in_rounds(series: list[Row]) -> list[list[Row | None]]:
    """Without the play-in, and each series level with the two that feed it. None is a bye."""
    rounds: list[list[Row | None]] = []
    teams: list[str | None] = []  # from top to bottom, those that go on from this round
    for number in sorted({row["round"] for row in series} - {0}, reverse=True):
        rows = [row for row in series if row["round"] == number]
        won_by = {row["winner"]: row for row in rows}
        slots = [won_by.get(team) for team in teams]
        if not teams:  # the final; a match for third place has no branch of its own
            slots, teams = [rows[0]], [None]
        teams = [
            side
            for row, team in zip(slots, teams, strict=True)
            for side in ((row["high_team"], row["low_team"]) if row else (team, None))
        ]
        rounds.insert(0, slots + [row for row in rows if row not in slots])
    return rounds
