"""ratings, matrix and standings."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from operator import ne

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import DATA_FORMATS, Layout, Row, number, print_table, say, show
from courtrank.config.settings import Settings
from courtrank.reading.lookup import Lookup, Snapshot, looking_up
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.transforms.wording import record
from courtrank.warehouse.reader import Rows

MOST_TEAMS_IN_A_GRID = 40


def only_teams(lookup: Lookup, season: int, result: Rows, typed: Sequence[str]) -> Rows:
    if not typed:
        return result
    codes, column = {lookup.team(name, season) for name in typed}, result.columns.index("team")
    rows = [row for row in result.rows if row[column] in codes]
    if absent := sorted(codes - {row[column] for row in rows}):
        say(f"This table has no row for {', '.join(absent)}.")
    return Rows(result.columns, rows)


def first_rows(result: Rows, count: int | None) -> Rows:
    return Rows(result.columns, result.rows[:count])


def first_teams(result: Rows, count: int | None) -> Rows:
    """For a table with several rows a team."""
    column = result.columns.index("team")
    teams = {*list(dict.fromkeys(row[column] for row in result.rows))[:count]}
    return Rows(result.columns, [row for row in result.rows if row[column] in teams])


def labels(names: Mapping[str, str | None]) -> dict[str, str]:
    """By code: its name where most codes are names, as in college. A code may be a former name."""
    named = {code: name or code for code, name in names.items()}
    return named if 2 * sum(map(ne, named, named.values())) <= len(named) else {}


def labels_in(result: Rows) -> dict[str, str]:
    return labels({row["team"]: row["name"] for row in result.dicts()})


def team_columns(result: Rows) -> Layout:
    if (shown := labels_in(result)) or not result.rows:
        return {"team": lambda row: shown[row["team"]]}
    return {"team": "team", "name": "name"}


def record_of(games: str) -> Callable[[Row], str]:
    """From columns such as `last_ten_wins`."""

    def cell(row: Row) -> str:
        counts = {name: row[f"{games}_{name}"] for name in ("wins", "losses", "draws")}
        return "" if counts["wins"] is None else record(counts)

    return cell


@click.command(epilog="Example: courtrank ratings --date 2010-01-12 --model bayes")
@options.when
@options.known_at
@options.ratings_model
@options.team
@options.all_teams
@click.option(
    "--home-points",
    type=click.FloatRange(0, 1000, min_open=True),
    metavar="P",
    help="Convert to points by taking the home advantage to be worth P.",
)
@click.option(
    "--samples", type=int, metavar="N", help="Print N joint draws of the ratings instead."
)
@options.conference
@options.top
@options.reading
def ratings(
    day: date | None,
    season: int | None,
    known_at: datetime | None,
    model: str,
    teams: tuple[str, ...],
    all_teams: bool,
    home_points: float | None,
    samples: int | None,
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """The ratings table on a date."""
    with looking_up(settings, league, known_at) as lookup:
        snapshot = lookup.snapshot(model, day, season)
        if samples is not None:
            from courtrank.reading import what_if
            from courtrank.reading.scenario import Scenario

            drawn = what_if.samples(Scenario(lookup, snapshot), samples, seed=None)
            result, layout = Rows(drawn.columns, drawn.rows()), None
        else:
            result = lookup.ratings(snapshot, all_teams=all_teams or bool(teams))
            result = _in_home_points(result, snapshot, home_points) if home_points else result
            layout = _ratings_layout(result, snapshot, snapshot.has_margins or bool(home_points))
        result = only_teams(lookup, snapshot.season, result, teams)
        result = first_teams(lookup.in_conference(result, snapshot.season, conference), top)
        edge = f"home advantage {snapshot.home_advantage:.5f}"
        what = f"{snapshot.model} ratings in {snapshot.unit}, version {snapshot.version}; {edge}"
        caption(lookup, snapshot, day, what)
    show(*result, form, layout)


def _ratings_layout(result: Rows, snapshot: Snapshot, has_points: bool) -> Layout:
    digits = 5 if "log" in snapshot.unit else 2
    has_errors = any(row["std_error"] is not None for row in result.dicts())
    has_sides = any(row["offence"] is not None for row in result.dicts())
    return {
        "rank": "rank",
        **team_columns(result),
        "rating": number("rating", f"+.{digits}f"),
        **({"std_error": number("std_error", f".{digits}f")} if has_errors else {}),
        **({"points": number("points", "+.2f")} if has_points else {}),
        **{side: number(side, "+.2f") for side in ("offence", "defence") if has_sides},
        "record": record,
    }


def _in_home_points(result: Rows, snapshot: Snapshot, home_points: float) -> Rows:
    if snapshot.home_advantage <= 0:
        raise InputError(
            f"--home-points needs a home advantage above 0, and {snapshot.model} has "
            f"{snapshot.home_advantage:.3f} on {snapshot.as_of}. Leave the flag out."
        )
    scale = home_points / snapshot.home_advantage
    rows = (row | {"points": row["rating"] * scale} for row in result.dicts())
    return Rows(result.columns, [tuple(row.values()) for row in rows])


@click.command(epilog="Example: courtrank matrix --date 2010-01-12 --team celtics")
@options.when
@options.team
@options.conference
@options.top
@options.reading
def matrix(
    day: date | None,
    season: int | None,
    teams: tuple[str, ...],
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Who has beaten whom, and how often."""
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(ROLES.ratings, day, season)
        columns, pairs = lookup.matrix(snapshot, conference)
        chosen = {lookup.team(name, snapshot.season) for name in teams}
        rated = lookup.ratings(snapshot, all_teams=top is None)
        rated = lookup.in_conference(rated, snapshot.season, conference)
        order = [row["team"] for row in rated.dicts()][:top]
        caption(lookup, snapshot, day, "the win matrix")
    wins = {
        (winner, loser): int(count) if count.is_integer() else count
        for winner, loser, count in pairs
        if (not chosen or chosen & {winner, loser}) and (not top or {winner, loser} <= {*order})
    }
    if form in DATA_FORMATS or chosen or len(order) > MOST_TEAMS_IN_A_GRID:
        return show(columns, [(*pair, count) for pair, count in wins.items()], form)
    say("Winners down the side and losers across, best first.")
    grid = [[w, *("-" if w == o else str(wins.get((w, o), 0)) for o in order)] for w in order]
    return print_table(["winner", *order], grid, form)


@click.command(epilog="Example: courtrank standings --season 2018")
@options.when
@options.team
@options.all_teams
@options.conference
@options.top
@options.reading
def standings(
    day: date | None,
    season: int | None,
    teams: tuple[str, ...],
    all_teams: bool,
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Records, form, seeds with the rule that broke each tie, and magic numbers."""
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(ROLES.ratings, day, season)
        result = lookup.standings(
            snapshot, all_teams=all_teams or bool(teams), conference=conference
        )
        layout = _standings_layout(result, is_one_conference=bool(conference))
        what = "standings" if "seed" in layout else "records only, as no seeding rules apply"
        result = only_teams(lookup, snapshot.season, result, teams)
        caption(lookup, snapshot, day, what)
    show(*first_rows(result, top), form, layout)


def _standings_layout(result: Rows, *, is_one_conference: bool) -> Layout:
    """Without the columns that are empty for the whole league."""
    rows = result.dicts()
    known = {name for name in result.columns if any(row[name] is not None for row in rows)}
    seeds = [(row["conference"], row["seed"]) for row in rows if row["seed"]]
    groups = ["conference", "division"][is_one_conference : 1 + (len(set(seeds)) < len(seeds))]
    if is_one_conference and not seeds:  # it is counted from the best of the whole league
        known.discard("games_behind")

    def optional(heading: str, column: str, text: Callable[[Row], str] | None = None) -> Layout:
        return {heading: text or column} if column in known else {}

    return {
        **{name: name for name in (*groups, "seed") if name in known},
        **team_columns(result),
        "record": record,
        **optional("in_conference", "conference_wins", record_of("conference")),
        **optional("points", "table_points"),
        **optional("behind", "games_behind", number("games_behind", ".1f")),
        **optional("for", "points_for"),
        **optional("against", "points_against"),
        **optional("last_ten", "last_ten_wins", record_of("last_ten")),
        **optional("streak", "streak"),
        **optional("magic", "magic_playoffs"),
        **({"tiebreak": "tiebreak"} if seeds else {}),
    }
