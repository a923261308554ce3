"""changes: between two dates, or between two versions of one date."""

from datetime import date

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import Layout, Row, number, say, show
from courtrank.cli.tables import first_rows, team_columns
from courtrank.config.settings import Settings
from courtrank.reading.lookup import Lookup, Snapshot, looking_up
from courtrank.reading.players import with_lineup_changes
from courtrank.transforms.errors import InputError, bulleted

_CAUSES = {
    "new": "it was first written",
    "retracted": "a correction left it with no games",
    "results": "a result changed",
    "players": "a box score or an absence changed",
    "prior": "an earlier season, the list of teams or the roster moves changed",
    "parameters": "the model's parameters or revision changed",
}


@click.command(epilog="Example: courtrank changes --date 2010-01-12 --versions 1 2")
@options.when
@options.date_option("--since", "since", "The date to compare with.  [default: a week before]")
@click.option("--versions", type=(int, int), metavar="A B", help="Compare two versions instead.")
@options.ratings_model
@options.all_teams
@options.conference
@options.top
@options.reading
def changes(
    day: date | None,
    season: int | None,
    since: date | None,
    versions: tuple[int, int] | None,
    model: str,
    all_teams: bool,
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Who moved since an earlier date, or what a new version changed and why."""
    if since and versions:
        raise click.UsageError("Pass --since or --versions, not both.")
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(model, day, season)
        if versions:
            caption(lookup, snapshot, day, f"{model} version {min(versions)} to {max(versions)}")
            before, after = _explain_versions(lookup, snapshot, *sorted(versions))
        else:
            earlier = lookup.snapshot(model, since) if since else lookup.week_before(snapshot)
            caption(lookup, snapshot, day, f"{model} movement since {earlier.as_of}")
            before, after = earlier.snapshot_id, snapshot.snapshot_id
            if snapshot.version > 1:
                pair = f"{snapshot.version - 1} {snapshot.version}"
                say(f"This date has been rewritten; see why with --versions {pair}.")
        result = lookup.rows(
            "differences",
            before=before,
            after=after,
            season=snapshot.season,
            all_teams=all_teams,
            are_versions=bool(versions),
        )
        if versions or earlier.season == snapshot.season:
            result = with_lineup_changes(lookup, result, before, after)
        result = first_rows(lookup.in_conference(result, snapshot.season, conference), top)
    layout: Layout = {
        **team_columns(result),
        "rank": "rank",
        "places": number("rank_change", "+d"),
        "rating": number("rating", "+.3f"),
        "change": number("rating_change", "+.3f"),
        **({"in points": number("points_change", "+.2f")} if snapshot.has_margins else {}),
    }
    show(*result, form, {**layout, **_LINEUP} if "lineup_change" in result.columns else layout)


def _cause(row: Row) -> str:
    return f"{row['player']} {row['player_minutes_change']:+.0f} min" if row["player"] else ""


_LINEUP: Layout = {"from who plays": number("lineup_change", "+z.2f"), "mostly": _cause}


def _explain_versions(lookup: Lookup, snapshot: Snapshot, first: int, last: int) -> tuple[int, int]:
    key = {"season": snapshot.season, "day": snapshot.as_of}
    history = lookup.rows("versions", model=snapshot.model, **key).dicts()
    if first < 1 or last > len(history):
        have = f"versions 1 to {len(history)}" if len(history) > 1 else "only version 1"
        raise InputError(f"{snapshot.as_of} has {have} of {snapshot.model}.")
    for version in history[first:last]:
        causes = " and ".join(_CAUSES[cause] for cause in version["reason"].split(", "))
        say(
            f"Version {version['version']}, of {version['created_at']:%Y-%m-%d %H:%M %Z}: {causes}."
        )
    before, after = history[first - 1], history[last - 1]
    games = lookup.rows(
        "changed_results", before=before["created_at"], after=after["created_at"], **key
    )
    lines = [
        f"{on}: {was or 'no result'} became {now or 'no result'}" for on, was, now in games.rows
    ]
    if lines:
        say(f"Results that differ:{bulleted(lines)}")
    elif any("results" in version["reason"] for version in history[first:last]):
        say("No score differs. A team's new code, or a change of members, also changes a result.")
    return before["snapshot_id"], after["snapshot_id"]
