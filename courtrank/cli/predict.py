"""predict."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial

import click

from courtrank.cli import options
from courtrank.cli.caption import caption
from courtrank.cli.output import Layout, Row, number, percent, say, show
from courtrank.cli.stakes import STAKES
from courtrank.cli.tables import first_rows, labels
from courtrank.config.settings import Settings
from courtrank.reading.forecasts import game_between, matchup, next_games, supposing, with_stakes
from courtrank.reading.lookup import Lookup, Snapshot, looking_up
from courtrank.reading.suppositions import Suppositions
from courtrank.transforms.errors import InputError, ModelError
from courtrank.warehouse.reader import Rows


@click.command(epilog="Example: courtrank predict celtics NYK")
@click.argument("teams", nargs=-1, metavar="[HOME AWAY]")
@options.when
@options.known_at
@options.forecast_model
@click.option("--neutral", is_flag=True, help="Give neither team the home floor.")
@options.adjust
@options.players
@options.top
@options.reading
def predict(
    teams: tuple[str, ...],
    day: date | None,
    season: int | None,
    known_at: datetime | None,
    model: str | None,
    neutral: bool,
    adjust: tuple[str, ...],
    out: tuple[str, ...],
    trade: tuple[str, ...],
    top: int | None,
    league: str | None,
    form: str,
    settings: Settings,
) -> None:
    """Game and series chances; with no teams, the next day's games."""
    if len(teams) not in (0, 2):
        raise click.UsageError("Name two teams, home first, or none. Quote a name with spaces.")
    supposed = Suppositions(adjust=adjust, out=out, trade=trade)
    with looking_up(settings, league, known_at) as lookup:
        snapshot = lookup.snapshot(model, day, season)
        if teams:
            result = matchup(lookup, snapshot, *teams, neutral=neutral, supposed=supposed)
            layout: Layout = {**_game_layout(result), **_series_layout(result.dicts()[0])}
        else:
            result, layout = _next_games(lookup, snapshot, supposed)
        shown = labels(dict(lookup.rows("teams", season=snapshot.season, known_at=None).rows))
        sides = {side: partial(_team, shown, side) for side in ("home", "away")}
        what = f"{snapshot.model} forecast" + f", supposing {supposed}" * bool(supposed)
        caption(lookup, snapshot, day, what)
        if teams:
            _mention_outsiders(lookup, snapshot, result.dicts()[0])
        if teams and not neutral and not supposed:
            _mention_other_floor(lookup, snapshot, result.dicts()[0])
    show(*first_rows(result, top), form, {**layout, **sides})


def _team(shown: dict[str, str], side: str, row: Row) -> str:
    return shown.get(row[side]) or str(row[side])


def _game_layout(games: Rows) -> Layout:
    """Only the columns that these games have."""
    columns: dict[str, tuple[str, str | Callable[[Row], str]]] = {
        "game_date": ("date", "game_date"),
        "home": ("home", "home"),
        "away": ("away", "away"),
        "home_win_probability": ("home wins", lambda row: percent(row["home_win_probability"])),
        "draw_probability": ("draw", number("draw_probability", ".1%")),
        "home_margin": ("margin", number("home_margin", "+z.1f")),
        "margin_sd": ("±", number("margin_sd", ".1f")),
        "total_points": ("total", number("total_points", ".1f")),
    }
    rows = games.dicts()
    return dict(cell for name, cell in columns.items() if any(r[name] is not None for r in rows))


def _series_layout(pair: Row) -> Layout:
    if pair["best_of"] == 1:  # that is the game itself
        return {}
    score = f", at {pair['home_series_wins']}-{pair['away_series_wins']}"
    heading = f"best of {pair['best_of']}" + score * (pair["home_series_wins"] is not None)
    return {heading: lambda row: percent(row["series_probability"])}


def _mention_outsiders(lookup: Lookup, snapshot: Snapshot, asked: Row) -> None:
    """An outsider's code can look like a member's initials."""
    outsiders = {team for (team,) in lookup.rows("outsiders", season=snapshot.season).rows}
    for team in outsiders & {asked["home"], asked["away"]}:
        say(f"{team} is an opponent from outside {lookup.league}, and not one of its members.")


def _mention_other_floor(lookup: Lookup, snapshot: Snapshot, asked: Row) -> None:
    if asked["game_id"]:
        return
    game = game_between(lookup, snapshot, asked["away"], asked["home"], neutral=False)
    if game["game_id"]:
        say(
            f"Their next game, on {game['game_date']}, is at {game['home']}, who win it with "
            f"{percent(game['home_win_probability'])}."
        )


def _next_games(lookup: Lookup, snapshot: Snapshot, supposed: Suppositions) -> tuple[Rows, Layout]:
    scenario = supposing(lookup, snapshot, supposed)
    games = next_games(lookup, snapshot, scenario)
    if not games.rows:
        lack = "had no published forecast of a" if lookup.known_at else "has no"
        raise InputError(
            f"Season {snapshot.season} {lack} game after {snapshot.as_of}. Name two teams, or pass "
            "an earlier --date."
        )
    layout = _game_layout(games)
    try:
        if staked := with_stakes(lookup, snapshot, games, scenario):
            return staked, {**layout, **STAKES}
    except ModelError as error:
        say(f"There are no stakes. {error}")
    return games, layout
