"""From listings to games. With the league's config, listings decide everything."""

import polars as pl

from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.games.corrections import corrected
from courtrank.transforms.games.identity import KEY, is_imported, with_occurrences
from courtrank.transforms.games.merge import merge
from courtrank.transforms.games.seasons import with_local_dates, with_seasons
from courtrank.transforms.games.stages import with_stages_and_floors
from courtrank.transforms.games.teams import with_teams
from courtrank.transforms.league import League
from courtrank.transforms.schemas import GAMES, MOST_TEAMS, SEEDS_ONLY, conform

MOST_SEASON_DAYS = 550
NO_STANDINGS = pl.DataFrame(schema={"season": pl.Int32})

_day = pl.col("game_date")


def identify(
    listings: pl.DataFrame, league: League, standings: pl.DataFrame = NO_STANDINGS
) -> pl.DataFrame:
    """Each listing with its date, season, team codes and occurrence, and any `problem`."""
    rows = listings.filter(pl.col("stage").ne_missing(SEEDS_ONLY)).with_columns(
        pl.col("is_withdrawn", "is_carried").fill_null(False),
        pl.col("has_margin", "has_host").fill_null(True),
        problem=pl.lit(None, pl.String),
    )
    rows = with_seasons(with_local_dates(rows, league), league)
    # Files seldom mark the preseason, but a source lists only what counts.
    openings = {year: calendar.opening_day for year, calendar in league.seasons.items()}
    opening = pl.col("season").replace_strict(openings, default=None, return_dtype=pl.Date)
    rows = rows.filter(~(is_imported & (_day < opening)).fill_null(False))
    return with_occurrences(with_teams(rows, league, standings))


def settle(identified: pl.DataFrame, league: League) -> pl.DataFrame:
    """The GAMES that a league's listings add up to, each with its `source` and `last_import`."""
    rows = identified.filter(~pl.col("is_withdrawn"))
    _refuse_problems(rows, league)
    games = with_stages_and_floors(corrected(_with_starts(merge(rows), rows), league), league)
    _refuse_oversized_seasons(games)
    if league.allows_draws is False:  # in basketball, a side with no points forfeited
        is_forfeit = (pl.min_horizontal("home_score", "away_score") == 0).fill_null(False)
        games = games.with_columns(has_margin=pl.col("has_margin") & ~is_forfeit)
    games = games.with_columns(game_id=game_id(league)).sort(KEY)
    return conform(games, GAMES).with_columns(games["source"], games["last_import"])


def _with_starts(games: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """A game's tip-off may come from another listing than its score does."""
    timed = rows.drop_nulls("starts_at").sort("last_import", "starts_at", nulls_last=True)
    starts = timed.unique(KEY, keep="last").select(*KEY, listed_start="starts_at")
    games = games.join(starts, KEY, "left")
    return games.with_columns(pl.coalesce("starts_at", "listed_start")).drop("listed_start")


def _refuse_problems(rows: pl.DataFrame, league: League) -> None:
    bad = (
        rows.drop_nulls("problem")
        .sort("last_import", "row")
        .unique("problem", keep="first", maintain_order=True)
    )
    if bad.is_empty():
        return
    lines = [
        f"{name}{f', row {row}' if row else ''}: {problem}"
        for name, row, problem in bad.select("file_name", "row", "problem").iter_rows()
    ]
    advice = (
        "Correct the file and import it again, or undo an import with `courtrank forget --file`."
    )
    if bad["problem"].str.starts_with("no team").any():
        advice += (
            " For another league, pass --league NAME. For a new team or spelling, add this to "
            f"{league.user_file} in the data folder:\n"
            '  [[teams]]\n  code = "CODE"\n  aliases = ["As typed"]\n'
            f'  # For a new team: name = "Its Name" and first_season = {bad["season"][0]}\n'
            '  # For one that has moved, also: franchise = "ITS OLD CODE"'
        )
    raise InputError(f"these rows do not fit the {league.name}:{bulleted(lines)}\n{advice}")


def _refuse_oversized_seasons(games: pl.DataFrame) -> None:
    spans = games.group_by("season").agg(first=_day.min(), last=_day.max())
    for season, first, last in spans.iter_rows():
        if (last - first).days > MOST_SEASON_DAYS:
            raise InputError(
                f"season {season} would run from {first} to {last}, and the limit is "
                f"{MOST_SEASON_DAYS} days. Look for a mistyped date or season."
            )
    teams = pl.concat(games.select("season", team=side) for side in ("home", "away"))
    for season, count in teams.group_by("season").n_unique().iter_rows():
        if count > MOST_TEAMS:
            raise InputError(
                f"season {season} would have {count:,} teams, and the limit is {MOST_TEAMS:,}. "
                "Check the team columns, or split the games into several leagues."
            )


def game_id(league: League) -> pl.Expr:
    """For identified rows."""
    teams = (pl.col(s).str.replace_many(["%", "/"], ["%25", "%2F"]) for s in ("first", "second"))
    repeat = pl.when(pl.col("occurrence") > 1).then("occurrence")
    parts = pl.lit(league.key), _day.cast(pl.String), *teams, repeat
    return pl.concat_str(*parts, separator="/", ignore_nulls=True)
