"""The schedule files that sportsdataverse derives from ESPN."""

from datetime import timedelta

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.games.names import fold
from courtrank.transforms.league import League
from courtrank.transforms.parsers import college
from courtrank.transforms.parsers.files.parquet import read_parquet
from courtrank.transforms.schemas import ESPN, LISTING, SEEDS_ONLY, conform

_SIDES = ("home", "away")
_REQUIRED = (
    *("game_id", "season_type", "status_type_name", "neutral_site"),
    *(f"{s}_{part}" for s in _SIDES for part in ("id", "abbreviation", "display_name", "score")),
)
_OPTIONAL = (
    *("season", "date", "game_date", "type_abbreviation", "notes_headline", "venue_full_name"),
    "time_valid",
    *(f"{side}_{part}" for side in _SIDES for part in ("location", "winner")),
    *college.COLUMNS,
)
_STAGES = {2: "regular", 3: "playoff", 5: "play_in"}  # 1 is the preseason
_CUP_FINAL_NOTE = r"(?i)(cup|in-season tournament)\W+(championship|final)\b"
_CALLED_OFF = r"POSTPONED|CANCEL|ABANDONED|UNCONTESTED"
_PLACEHOLDER = r"(?i)^(tb[ad]\b.*)?$"
# A game that is still unplayed this long before the latest result never will be.
_STALE_AFTER = timedelta(days=7)
# Beyond both of these, unusable rows are a fault of the whole file.
_MOST_JUNK_ROWS, _MOST_JUNK_SHARE = 5, 0.05
# A side that the config lacks is a new franchise, not a guest, if it has a schedule this full.
_FRANCHISE_SHARE = 0.5

_day, _is_final = pl.col("game_date"), pl.col("is_final")
_is_forfeit = pl.col("status_type_name") == "STATUS_FORFEIT"


def parse_schedule(content: bytes, league: League, season: int) -> pl.DataFrame:
    try:
        rows = _typed(_text_columns(content), league)
        _require_season(rows, season)
        rows = rows.with_columns(stage=_stage(league))
        games = _once_each(_usable(_with_forfeits(rows.filter(_is_wanted()))))
        is_listed = league.lists_all_teams
        rows = _league_games(games, league) if is_listed else _school_games(games, rows)
    except InputError as error:
        raise InputError(f"the {season} schedule from sportsdataverse: {error}") from None
    listing = rows.with_columns(
        *(pl.when(_is_final).then(f"{side}_score").name.keep() for side in _SIDES),
        season=season,
        provider=pl.when(pl.col("game_id").is_not_null()).then(pl.lit(ESPN)),
        provider_id="game_id",
        has_margin=~_is_forfeit,
        note=pl.col("notes_headline").replace("", None),
        arena=pl.col("venue_full_name").replace("", None),
    )
    return conform(listing.sort("game_date", "date", "game_id"), LISTING)


def _text_columns(content: bytes) -> pl.DataFrame:
    """Everything as text first, because the columns' types differ between seasons."""
    table = read_parquet(content, (*_REQUIRED, *_OPTIONAL))
    missing = [name for name in _REQUIRED if name not in table.columns]
    if {"date", "game_date"}.isdisjoint(table.columns):
        missing.append("game_date")
    if missing:
        raise InputError(f"it lacks the columns {', '.join(missing)}. Try another --source.")
    if table.is_empty():
        raise InputError("it has no rows. Try again later.")
    text = conform(table, pl.Schema(dict.fromkeys((*_REQUIRED, *_OPTIONAL), pl.String())))
    return text.select(pl.all().str.strip_chars().fill_null("")).with_row_index("row", offset=1)


def _typed(rows: pl.DataFrame, league: League) -> pl.DataFrame:
    numbers = pl.col("game_id", "season", "season_type", "^(home|away)_(id|score)$")
    utc = pl.col("date").str.replace("T", " ").str.head(16)
    start = utc.str.to_datetime("%Y-%m-%d %H:%M", time_zone="UTC", strict=False)
    day = _day.str.head(10).str.to_date("%Y-%m-%d", strict=False)
    is_set = _is_true("time_valid") | (pl.col("time_valid") == "")  # else it is a stand-in
    return rows.with_columns(
        numbers.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False),
        game_date=pl.coalesce(day, start.dt.convert_time_zone(league.time_zone).dt.date()),
        local_time=pl.when(day.is_null()).then(start.dt.time()),  # else the file's own date stands
        starts_at=pl.when(is_set).then(start),
        is_final=(pl.col("status_type_name") == "STATUS_FINAL") | _is_forfeit,
        is_neutral=_is_true("neutral_site"),
    )


def _is_true(column: str) -> pl.Expr:
    return pl.col(column).str.to_lowercase().is_in(["true", "t", "1", "1.0"])


def _require_season(rows: pl.DataFrame, season: int) -> None:
    named = rows["season"].drop_nulls()
    if len(named) and season not in named:
        raise InputError(f"it holds season {named[0]} instead. Try again later.")
    for column in ("season_type", "game_date", "home_id", "away_id"):
        if rows[column].is_null().all():
            raise InputError(f"its {column} column is unreadable. Try another --source.")


def _is_wanted() -> pl.Expr:
    is_team = (
        (pl.col(f"{side}_id") > 0) & ~pl.col(f"{side}_display_name").str.contains(_PLACEHOLDER)
        for side in _SIDES
    )
    return pl.all_horizontal(
        *is_team,
        pl.col("season_type").is_in(list(_STAGES)),
        pl.col("type_abbreviation") != "ALLSTAR",
        ~pl.col("status_type_name").str.contains(_CALLED_OFF),
    ).fill_null(False)


def _with_forfeits(rows: pl.DataFrame) -> pl.DataFrame:
    """A game forfeited after it was played keeps the floor's score, so its note decides."""
    note = pl.col("notes_headline")
    home_won = pl.coalesce(
        *(
            pl.when(note.str.starts_with(pl.col(f"{s}_location") + " wins ")).then(s == "home")
            for s in _SIDES
        ),
        pl.when(_is_true("home_winner") != _is_true("away_winner")).then(_is_true("home_winner")),
    )
    lead = (pl.col("home_score") - pl.col("away_score")).fill_null(0)
    is_unrecorded = _is_forfeit & ((lead == 0) | ((lead > 0) != home_won))
    return rows.with_columns(
        home_score=pl.when(is_unrecorded).then(home_won.cast(pl.Int64)).otherwise("home_score"),
        away_score=pl.when(is_unrecorded).then((~home_won).cast(pl.Int64)).otherwise("away_score"),
    )


def _usable(rows: pl.DataFrame) -> pl.DataFrame:
    scores = pl.col("home_score", "away_score")
    is_result = pl.all_horizontal(scores.is_between(0, 300)) & (
        pl.col("home_score") != pl.col("away_score")
    )
    usable = rows.filter(
        _day.is_not_null(), pl.col("home_id") != pl.col("away_id"), ~_is_final | is_result
    )
    junk = len(rows) - len(usable)
    if _is_many(junk, len(rows)) or (junk and usable.is_empty()):
        raise InputError(
            f"{junk:,} of its {len(rows):,} games have no usable date, teams or final score. "
            "Try again later, or try another --source."
        )
    return usable


def _is_many(count: int, total: int) -> bool:
    return count > max(_MOST_JUNK_ROWS, _MOST_JUNK_SHARE * total)


def _once_each(rows: pl.DataFrame) -> pl.DataFrame:
    """A game can repeat under its own id or a second one. Its result outlasts its fixture."""
    rows = rows.sort("is_final", "game_date", "row")
    rows = rows.filter(pl.col("game_id").is_last_distinct() | pl.col("game_id").is_null())
    ids, scores = pl.col("home_id", "away_id"), pl.col("home_score", "away_score")
    meeting = [_day, pl.min_horizontal(ids).alias("low"), pl.max_horizontal(ids).alias("high")]
    result = [pl.min_horizontal(scores).alias("lost"), pl.max_horizontal(scores).alias("won")]
    return rows.filter(
        pl.when(_is_final)
        .then(pl.struct(*meeting, *result).is_last_distinct())
        .otherwise(pl.struct(meeting).is_last_distinct())
    )


def _appearances(rows: pl.DataFrame) -> pl.DataFrame:
    """Each team once, by id, under its latest names and with its count of games."""
    parts = ("id", "abbreviation", "display_name", "location")
    sides = (rows.select(_day, **{part: f"{side}_{part}" for part in parts}) for side in _SIDES)
    latest = pl.concat(sides).sort("game_date", maintain_order=True).group_by("id")
    return latest.agg(pl.col(parts[1:]).last(), games=pl.len())


def _league_games(rows: pl.DataFrame, league: League) -> pl.DataFrame:
    teams = _appearances(rows)
    spellings = {fold(s) for team in league.teams for s in (team.code, team.name, *team.aliases)}
    is_listed = pl.col("abbreviation", "display_name").str.to_lowercase().is_in(list(spellings))
    is_regular = pl.col("games") >= (_FRANCHISE_SHARE * pl.col("games").max()).clip(10)
    members = teams.filter(pl.any_horizontal(is_listed) | is_regular)["id"].implode()
    return (
        rows.filter(pl.col(f"{side}_id").is_in(members) for side in _SIDES)
        .with_columns(
            pl.col(f"{side}_abbreviation")
            .replace("", None)
            .fill_null(pl.col(f"{side}_display_name"))
            .alias(side)
            for side in _SIDES
        )
        .with_columns(home_name="home_display_name", away_name="away_display_name")
    )


def _school_games(games: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Of the other `rows`, those stay that give a seed."""
    games, others = _without_strays(games), rows.filter(~_is_wanted(), _day.is_not_null())
    others = others.with_columns(stage=pl.lit(SEEDS_ONLY), is_final=False)
    rows = pl.concat([games, others])
    name = pl.col("location").replace("", None).fill_null(pl.col("display_name"))
    names = _appearances(rows).drop_nulls("id").select("id", name)
    rows = rows.with_columns(
        *(pl.col(f"{s}_id").replace_strict(*names, default="").alias(s) for s in _SIDES),
        home_name="home_display_name",
        away_name="away_display_name",
    )
    rows = rows.with_columns(college.college_facts(rows.select(pl.col(college.COLUMNS).cast(str))))
    return rows.filter((pl.col("stage") != SEEDS_ONLY) | college.has_seed)


def _without_strays(rows: pl.DataFrame) -> pl.DataFrame:
    """A few long-past games are never played. Many mean that results are missing, so they stay."""
    is_past = (_day < _day.filter(_is_final).max() - _STALE_AFTER).fill_null(False)
    past = rows.filter(is_past)
    is_faulty = _is_many(len(past.filter(~_is_final)), len(past))
    return rows if is_faulty else rows.filter(_is_final | ~is_past)


def _stage(league: League) -> pl.Expr:
    stage = pl.col("season_type").replace_strict(_STAGES, default=None, return_dtype=pl.String)
    if not league.lists_all_teams:  # college's November cups count like any other game
        return stage
    note = pl.col("notes_headline")
    is_cup_final = (pl.col("type_abbreviation") == "CC") | note.str.contains(_CUP_FINAL_NOTE)
    return pl.when(is_cup_final & (stage == "regular")).then(pl.lit("cup_final")).otherwise(stage)
