"""The line on standard error that says what a table is."""

from datetime import date

from courtrank.cli.output import say
from courtrank.reading.lookup import Lookup, OddsSnapshot, Snapshot


def caption(
    lookup: Lookup, snapshot: Snapshot | OddsSnapshot, asked: date | None, what: str
) -> None:
    parts = [f"{lookup.league} {snapshot.season}, as of {snapshot.as_of}: {what}"]
    if isinstance(snapshot, Snapshot) and snapshot.is_regularized and snapshot.model in what:
        parts.append("regularized, since the games so far do not determine the ratings")
    if isinstance(snapshot, OddsSnapshot) and snapshot.is_outdated:
        parts.append("outdated by newer ratings or rules, until a run without --no-odds")
    if lookup.known_at:
        parts.append(f"as known at {lookup.known_at.isoformat(' ', 'seconds')}")
    elif asked != snapshot.as_of and (staleness := lookup.staleness(snapshot.season)):
        parts.append(staleness)
    say("; ".join(parts))
    if asked and not lookup.known_at and asked != snapshot.as_of:
        say(
            f"That is the latest snapshot before {asked}. {lookup.coverage()} Load more with "
            "`courtrank nightly` or `courtrank backfill`."
        )
