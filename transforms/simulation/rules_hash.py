"""The hash of the rules that odds were drawn under. With no NumPy, a reader checks it at once."""

from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import blake2b

import msgspec

from courtrank.transforms.league import BracketEntry, League
from courtrank.transforms.simulation.rules import rules_on

# Raise it when the same inputs would give other odds.
REVISION = 5
Alignment = tuple[str, str | None, str | None]  # a team, its conference and its division


def rules_hash(
    league: League,
    year: int,
    day: date,
    alignments: Iterable[Alignment] = (),
    bracket: Sequence[BracketEntry] = (),
) -> str:
    """Of a bracket's odds if one is given, else of the league's.

    `alignments` serve for the teams that `league` does not place.
    """
    if bracket:
        # A semifinal's number means nothing, so it goes by its first region.
        in_order = sorted(bracket, key=lambda entry: (entry.region or "", entry.team))
        firsts = {entry.semifinal: entry.region for entry in reversed(in_order)}
        entries = [(e.team, e.region, e.seed, firsts[e.semifinal]) for e in in_order]
        facts: list[object] = [rules_on(league.formats, year, league.last_day(year)), entries]
        facts += league.play_in_names.items()
    else:
        own = [(code, t.conference, t.division) for code, t in league.teams_in(year).items()]
        placed = {code: names for code, *names in (*alignments, *own) if any(names)}
        facts = [rules_on(league.formats, year, day), placed]
    encoded = msgspec.json.encode([REVISION, facts], order="deterministic")
    return blake2b(encoded, digest_size=12).hexdigest()
