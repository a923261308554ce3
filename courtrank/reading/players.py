"""Players' ratings, and the part that they play in a team's."""

from datetime import date

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.warehouse.reader import Rows

NEEDS_BOX_SCORES = "Players are rated only in a season with box scores"
# A player is named as a cause only for a change of this many minutes, in a team moved this far.
LEAST_MINUTES, LEAST_POINTS = 5, 0.25


def players_snapshot(lookup: Lookup, day: date | None, season: int | None) -> Snapshot:
    """That of the date that any other command would show, so never an older season's instead."""
    rated = lookup.snapshot(None, day, season)
    asked = {"day": rated.as_of, "season": rated.season, "known_at": lookup.known_at}
    if found := lookup.rows("snapshot", models=[ROLES.players], **asked).rows:
        return Snapshot(*found[0])
    raise InputError(
        f"{NEEDS_BOX_SCORES}, and {lookup.league} {rated.season} has none. Load them with "
        "`courtrank backfill` or `courtrank import --box-scores FILE`, or pass another --season."
    )


def player_ratings(lookup: Lookup, snapshot: Snapshot) -> Rows:
    key = {"snapshot_id": snapshot.snapshot_id, "day": snapshot.as_of}
    return lookup.reader.rows("players.ratings", league=lookup.league, **key)


def with_lineup_changes(lookup: Lookup, changes: Rows, before: int, after: int) -> Rows:
    """Add how much of each team's change is from who is playing. Both are of one season."""
    asked = {"before": before, "after": after, "least_minutes": LEAST_MINUTES}
    causes = lookup.reader.rows("players.lineup_changes", league=lookup.league, **asked)
    if not causes.rows:
        return changes
    by_team = {
        team: (points, *(who if abs(points) >= LEAST_POINTS else (None, None)))
        for team, points, *who in causes.rows
    }
    rows = [(*row, *by_team.get(row[0], (None,) * 3)) for row in changes.rows]
    return Rows(changes.columns + causes.columns[1:], rows)
