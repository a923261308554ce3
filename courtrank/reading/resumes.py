"""The stored résumés of a date, or why there are none."""

from datetime import date

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.warehouse.reader import Rows


def resumes_on(
    lookup: Lookup, day: date | None, season: int | None, conference: str | None
) -> tuple[Snapshot, Rows]:
    snapshot = lookup.snapshot(ROLES.reference, day, season)
    result = lookup.rows("resumes", day=snapshot.as_of, season=snapshot.season)
    if result.rows:
        return snapshot, lookup.in_conference(result, snapshot.season, conference)
    league = lookup.config
    if league.resumes is None:
        raise InputError(
            f"The league {league.key} has no bubble to measure records against. Use --league ncaam "
            f"or ncaaw, or add `resumes = {{ bubble = 45, contender = 25 }}` to {league.user_file} "
            "in the data folder, with your own ranks, and load the league again."
        )
    raise InputError(
        f"There are no résumés for {snapshot.as_of}. They need a result and "
        f"{max(league.resumes.bubble, league.resumes.contender)} rated members, and are written "
        "when the league is next loaded."
    )
