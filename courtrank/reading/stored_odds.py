"""Whether stored odds answer a question, so that nothing need be fitted or simulated."""

from courtrank.reading.lookup import Lookup, OddsSnapshot, Snapshot
from courtrank.transforms.league import BracketEntry
from courtrank.transforms.simulation.rules import rules_on
from courtrank.transforms.simulation.rules_hash import rules_hash


def comparable_odds(lookup: Lookup, snapshot: Snapshot) -> OddsSnapshot | None:
    """The stored odds, if they are from this model, and from today's results and rules.

    With `known_at`, it is enough that they are the model's and stood at that time.
    """
    stored = lookup.stored_odds(snapshot)
    if stored is None or stored.model != snapshot.model:
        return None
    if lookup.known_at:
        return stored
    if stored.is_outdated:
        return None
    season = {"league": lookup.league, "season": snapshot.season}
    alignments = lookup.reader.rows("odds.alignments", **season).rows
    bracket = [BracketEntry(*row) for row in lookup.reader.rows("odds.bracket", **season).rows]
    today = rules_hash(lookup.config, snapshot.season, snapshot.as_of, alignments, bracket)
    return stored if stored.rules_hash.startswith(today) else None


def can_simulate(lookup: Lookup, snapshot: Snapshot) -> bool:
    """A date with neither rules nor a bracket is told at once, without reading the season."""
    if lookup.known_at:
        return False
    season = {"league": lookup.league, "season": snapshot.season}
    first = lookup.reader.rows("odds.rules_from", **season).rows
    rules = rules_on(lookup.config.formats, snapshot.season, snapshot.as_of)
    if any(day and snapshot.as_of < day for (day,) in first) and not (rules and rules.games):
        return False
    return not lookup.why_no_odds(snapshot)
