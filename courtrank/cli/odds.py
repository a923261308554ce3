"""odds and simulate."""

from collections.abc import Callable
from datetime import date, datetime

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import DATA_FORMATS, Layout, Row, percent, print_table, show
from courtrank.cli.tables import first_rows, first_teams, labels_in, only_teams, team_columns
from courtrank.config.settings import Settings
from courtrank.reading.lookup import By, looking_up
from courtrank.reading.stored_odds import comparable_odds
from courtrank.reading.suppositions import Suppositions
from courtrank.transforms.wording import counted
from courtrank.warehouse.reader import Rows

_NO_PRIOR = "; with no earlier season loaded, so every team began as average"
_by = click.option(
    "--by",
    type=click.Choice(["team", "seed", "round"], case_sensitive=False),
    default="team",
    help="Give each team's chance of every seed, or of every round.",
)


@click.command(epilog="Example: courtrank odds --date 2017-04-12")
@options.when
@options.known_at
@_by
@options.team
@options.conference
@options.top
@options.reading
def odds(
    day: date | None,
    season: int | None,
    known_at: datetime | None,
    by: By,
    teams: tuple[str, ...],
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """The stored playoff odds on a date."""
    with looking_up(settings, league, known_at) as lookup:
        snapshot, result = lookup.odds(day, season, by)
        shown = only_teams(lookup, snapshot.season, result, teams)
        shown = first_teams(lookup.in_conference(shown, snapshot.season, conference), top)
        what = f"{snapshot.model} odds from {snapshot.runs:,} runs, version {snapshot.version}"
        caption(lookup, snapshot, day, what + _NO_PRIOR * (not snapshot.has_earlier_season))
    _show(shown, result, by, form)


@click.command(epilog='Example: courtrank simulate --date 2017-04-12 --assume "POR>GSW"')
@options.when
@options.forecast_model
@click.option("--runs", type=int, metavar="N", help="Seasons to simulate.  [default: 10,000]")
@click.option("--seed", type=click.IntRange(0, 2**62), metavar="S", help="Other random numbers.")
@click.option(
    "--assume",
    multiple=True,
    metavar="WINNER[>LOSER]",
    help="Fix the winner of a team's next game, or of a pair's. Repeat it for later games.",
)
@options.adjust
@options.players
@_by
@click.option("--bracket", is_flag=True, help="Print one drawn postseason instead.")
@options.conference
@options.top
@options.reading
def simulate(
    day: date | None,
    season: int | None,
    model: str | None,
    runs: int | None,
    seed: int | None,
    assume: tuple[str, ...],
    adjust: tuple[str, ...],
    out: tuple[str, ...],
    trade: tuple[str, ...],
    by: By,
    bracket: bool,
    conference: str | None,
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """A what-if run of the rest of a season, with each change from the stored odds."""
    from courtrank.reading import what_if
    from courtrank.reading.scenario import Scenario

    supposed = Suppositions(assume=assume, adjust=adjust, out=out, trade=trade)
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(model, day, season)
        scenario = Scenario(lookup, snapshot, supposed)
        frame = (
            what_if.bracket(scenario, seed) if bracket else what_if.odds(scenario, runs, seed, by)
        )
        drawn = "one drawn postseason" if bracket else counted(runs or settings.odds_runs, "run")
        what = f"{drawn} with {snapshot.model}" + f", assuming {supposed}" * bool(supposed)
        if supposed and not bracket:
            what += "; changes are from " + (
                "the stored odds"
                if comparable_odds(lookup, snapshot)
                else "the same runs without that"
            )
        caption(lookup, snapshot, day, what + _NO_PRIOR * (not scenario.has_earlier_season))
        result = Rows(frame.columns, frame.rows())
        sides = ("high_team", "low_team") if bracket else ("team",)
        shown = lookup.in_conference(result, snapshot.season, conference, sides)
    if bracket:
        return show(*first_rows(shown, top), form, _BRACKET)
    return _show(first_teams(shown, top), result, by, form)


def _show(shown: Rows, whole: Rows, by: By, form: str) -> None:
    if by == "team" or form in DATA_FORMATS:
        return show(*shown, form, _team_layout(whole) if by == "team" else None)
    heading, grid = "round_name" if by == "round" else "seed", dict[str, dict[str, str]]()
    for row in shown.dicts():
        chance = percent(row["probability"], is_settled=row["is_settled"])
        chance += _change(row, "probability", 100)
        grid.setdefault(row["team"], {})[str(row[heading])] = chance
    headings = list(dict.fromkeys(name for cells in grid.values() for name in cells))
    label = labels_in(whole).get
    lines = [
        [label(team, team), *(cells.get(name, "") for name in headings)]
        for team, cells in grid.items()
    ]
    return print_table(["team", *headings], lines, form)


def _team_layout(result: Rows) -> Layout:
    def chance(stage: str) -> Callable[[Row], str]:
        def cell(row: Row) -> str:
            shown = percent(row[f"p_{stage}"], is_settled=row[f"is_{stage}_settled"])
            return shown + _change(row, f"p_{stage}", 100)

        return cell

    def applies(stage: str) -> bool:
        return any(row[f"p_{stage}"] for row in result.dicts())

    stages = [
        *filter(applies, ["division", "avoid_play_in", "play_in"]),
        "playoffs",
        "finals",
        "title",
    ]
    return {
        **team_columns(result),
        "wins": lambda row: f"{row['expected_wins']:.1f}" + _change(row, "expected_wins", 1),
        "90% range": lambda row: f"{row['wins_low']}-{row['wins_high']}",
        **{stage.replace("_in", "-in").replace("_", " "): chance(stage) for stage in stages},
    }


def _change(row: Row, column: str, scale: float) -> str:
    change = round((row.get(f"{column}_change") or 0) * scale, 1)
    return f" ({change:+.1f})" if change else ""


_BRACKET: Layout = {
    "round": "round_name",
    "conference": "conference",
    "higher seed": lambda row: f"({row['high_seed']}) {row['high_team']}",
    "series": lambda row: f"{row['high_wins']}-{row['low_wins']}",
    "lower seed": lambda row: f"({row['low_seed']}) {row['low_team']}",
    "winner": "winner",
}
