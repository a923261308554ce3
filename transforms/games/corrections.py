"""Apply the corrections in a league's config to its games."""

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.games.identity import MEETING, PAIR
from courtrank.transforms.games.names import TeamIndex, team_index
from courtrank.transforms.league import Correction, League
from courtrank.transforms.schemas import SIDES

_NEAR_DAYS = 60  # a correction's teams are looked for among those playing this near its date
_FIXES = {
    "game_date": pl.Date,
    "first": pl.String,
    "second": pl.String,
    "drop": pl.Boolean,
    "fixed_neutral": pl.Boolean,
    "fixed_stage": pl.String,
    "fixed_first": pl.Int32,
    "fixed_second": pl.Int32,
}


def corrected(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """With scores replaced and games dropped. Stages and floors are left in `fixed_` columns."""
    games = with_fixes(games, league).filter(~pl.col("drop").fill_null(False))
    scores = (
        pl.when(pl.col(side) == pl.col("first"))
        .then("fixed_first")
        .otherwise("fixed_second")
        .fill_null(pl.col(f"{side}_score"))
        .alias(f"{side}_score")
        for side in ("home", "away")
    )
    has_margin = pl.col("has_margin") | pl.col("fixed_first").is_not_null()
    return games.with_columns(*scores, has_margin)


def with_fixes(games: pl.DataFrame, league: League) -> pl.DataFrame:
    rows = []
    for fix in league.corrections:
        codes = _teams_meant(fix, games, league)
        step = 1 if codes[0] < codes[1] else -1
        scores = (fix.scores or (None, None))[::step]
        rows.append((fix.date, *codes[::step], fix.drop or None, fix.neutral, fix.stage, *scores))
    fixes = pl.DataFrame(rows, _FIXES, orient="row")
    return games.join(fixes.group_by(MEETING).agg(pl.all().drop_nulls().last()), MEETING, "left")


def require_matches(identified: pl.DataFrame, league: League) -> None:
    """A user's correction must match a listed game, unless its season is yet to be scraped."""
    seasons = set(identified["season"].unique())
    for fix in league.corrections:
        is_awaited = league.sources and league.season_on(fix.date) not in seasons
        if fix.file and seasons and not is_awaited:
            first, second = sorted(_teams_meant(fix, identified, league))
            meetings = identified.filter(first=first, second=second)["game_date"].to_list()
            if fix.date not in meetings:
                nearest = min(meetings, key=lambda day: abs(day - fix.date), default=None)
                hint = f"They meet on {nearest}." if nearest else "Check the teams' names."
                raise InputError(
                    f"{fix.file}: the entry in `corrections` for {' and '.join(fix.teams)} on "
                    f"{fix.date} matches no game. {hint} Correct or remove the entry."
                )


def _teams_meant(fix: Correction, games: pl.DataFrame, league: League) -> list[str]:
    if not fix.file:  # the packaged ones use codes
        return list(fix.teams)
    playing = games.filter((pl.col("game_date") - fix.date).dt.total_days().abs() < _NEAR_DAYS)
    as_listed = TeamIndex(
        ((name, name) for side in PAIR for name in playing[side].unique()),
        (pair for s in SIDES for pair in playing.select(f"{s}_typed", s).unique().iter_rows()),
    )
    configured = team_index(league, league.season_on(fix.date))
    return [as_listed.find(typed) or configured.find(typed) or typed for typed in fix.teams]
