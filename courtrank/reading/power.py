"""A power ranking: one model's table, beside the week's movement, recent form and the odds."""

from typing import NamedTuple

from courtrank.reading.lookup import Lookup, OddsSnapshot, Snapshot
from courtrank.warehouse.reader import Rows

_COLUMNS = [
    *("league", "season", "as_of", "model", "rank", "rank_change", "team", "name", "conference"),
    *("rating", "rating_change", "points", "points_change", "wins", "losses", "draws"),
    *("last_ten_wins", "last_ten_losses", "last_ten_draws"),
    *("p_playoffs", "is_playoffs_settled", "p_title", "is_title_settled"),
]


class Power(NamedTuple):
    table: Rows
    since: Snapshot
    odds: OddsSnapshot | None


def power_ranking(lookup: Lookup, snapshot: Snapshot, conference: str | None) -> Power:
    since, odds = lookup.week_before(snapshot), lookup.stored_odds(snapshot)
    pair = {"before": since.snapshot_id, "after": snapshot.snapshot_id}
    beside = [
        lookup.rows(
            "differences", **pair, season=snapshot.season, all_teams=False, are_versions=False
        ),
        lookup.rows("last_ten", season=snapshot.season, day=snapshot.as_of),
        *([lookup.odds_rows(odds, "team")] if odds else []),
    ]
    facts: dict[str, dict[str, object]] = {}
    for row in (row for part in beside for row in part.dicts()):
        facts.setdefault(row["team"], {}).update(row)
    rated = lookup.in_conference(lookup.ratings(snapshot), snapshot.season, conference)
    rows = (facts.get(row["team"], {}) | row for row in rated.dicts())
    return Power(Rows(_COLUMNS, [tuple(map(row.get, _COLUMNS)) for row in rows]), since, odds)
