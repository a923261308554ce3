"""A file with a line for each player and game, from a user or from sportsdataverse."""

import re
from functools import partial

import polars as pl

from courtrank.transforms.parsers.files import layouts, values
from courtrank.transforms.parsers.files.headers import key
from courtrank.transforms.parsers.files.named_rows import (
    STARTS,
    is_filled,
    needing,
    read_named_rows,
    require_rows,
    with_day,
    with_starts,
)
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.problems import flag, parse, refuse_bad_rows, shown
from courtrank.transforms.parsers.files.table import Reading, naming
from courtrank.transforms.players.schemas import COUNTS
from courtrank.transforms.schemas import ESPN, FILE, NBA, conform

TYPED_BOX_SCORES = pl.Schema(
    {
        "row": pl.Int32(),
        **STARTS,
        "provider": pl.String(),  # of both ids
        "provider_id": pl.String(),  # the game's
        "team": pl.String(),
        "team_name": pl.String(),
        "player_id": pl.String(),
        "player": pl.String(),
        "minutes": pl.Float64(),
        **dict.fromkeys(COUNTS, pl.Int16()),
    }
)
NAMES = {
    "date": layouts.NAMES["date"],
    "game_id": (),
    "team": ("tm teamabbreviation teamabbr teamtricode teamcode",),
    "team_name": ("teamdisplayname", "teamname"),
    "player_id": ("athleteid personid",),
    "player": ("playername athletedisplayname athletename", "name"),
    "minutes": ("min mins mp minutesplayed",),
    "points": ("pts",),
    "field_goals_made": ("fgm fg",),
    "field_goals_attempted": ("fga",),
    "threes_made": ("fg3m 3pm 3p tpm threepointfieldgoalsmade threepointersmade",),
    "threes_attempted": ("fg3a 3pa tpa threepointfieldgoalsattempted threepointersattempted",),
    "free_throws_made": ("ftm ft",),
    "free_throws_attempted": ("fta",),
    "offensive_rebounds": ("oreb orb reboundsoffensive",),
    "defensive_rebounds": ("dreb drb reboundsdefensive",),
    "assists": ("ast",),
    "steals": ("stl",),
    "blocks": ("blk",),
    "turnovers": ("tov to",),
    "fouls": ("pf personalfouls foulspersonal",),
    "plus_minus": ("plusminuspoints +/-",),
}
_NEEDS = needing(["date"], ["team", "team_name"], ["player"], ["minutes"], ["points"])
_SAT_OUT = re.compile(r"dn[pd]|nwt|did ?not|not with|inactive|(player )?suspended")
_CLOCK = re.compile(r"(?:pt)?(\d+)(?:\.0+)?[:m](\d\d?(?:\.\d+)?)(?:s|:00)?")  # Excel adds :00
_MOST_COUNTED = 999


def read_box_scores(content: bytes, name: str, options: ReadOptions) -> Reading:
    with naming(name):
        rows, summary = _read(content, options)
        refuse_bad_rows(rows)
        return Reading(conform(rows, TYPED_BOX_SCORES), summary)


def parse_box_scores(content: bytes) -> pl.DataFrame:
    """A source's file, which nobody here can correct. A bad line costs only its own game."""
    rows, _ = _read(content, ReadOptions())
    return conform(rows.filter(pl.col("problem").is_null()), TYPED_BOX_SCORES)


def _read(content: bytes, options: ReadOptions) -> tuple[pl.DataFrame, str]:
    named = read_named_rows(content, options, NAMES, _NEEDS)
    rows = with_day(named.rows, options.date_order)
    has_team, has_player = pl.any_horizontal(is_filled("team", "team_name")), is_filled("player")
    is_total = pl.col("player").str.contains(rf"{values.TOTAL}|^team( totals?)?$")
    has_played = pl.col("minutes").str.contains("[1-9]")
    is_line = (has_team & (has_player | has_played)) | (pl.col("is_dated") & has_player)
    rows = require_rows(rows.filter(is_line, ~is_total), "players' lines")
    rows = flag(flag(rows, ~has_team, "the team is missing"), ~has_player, "the player is missing")
    rows = parse(rows, _minutes, "minutes", minutes=pl.Float64)
    for count in COUNTS:
        rows = parse(rows, partial(_count, count), count, **{count: pl.Int16})
    rows = _with_provider(with_starts(rows, options.time_zone), named.labels.get("player_id", ""))
    team = pl.when(is_filled("team")).then("team").otherwise("team_name")
    return rows.with_columns(team=team), named.summary


def _with_provider(rows: pl.DataFrame, id_header: str) -> pl.DataFrame:
    ids = pl.col("game_id", "player_id")
    rows = rows.with_columns(
        ids.str.strip_suffix(".0").str.replace(values.BLANK, "").replace("", None)
    )
    games = rows["game_id"].unique().drop_nulls()
    is_nba = len(games) and games.str.contains(r"^(00|10)?[1-6]\d\d0\d{4}$").all()
    provider = ESPN if key(id_header) == "athleteid" else NBA if is_nba else FILE
    game_id = pl.col("game_id").str.zfill(10 if provider == NBA else 0)
    return rows.with_columns(provider=pl.lit(provider), provider_id=game_id)


def _minutes(text: str) -> float:
    written = values.plain(text)
    if values.is_blank(text) or _SAT_OUT.match(written):
        return 0.0
    clock = _CLOCK.fullmatch(written)
    minutes = int(clock[1]) + float(clock[2]) / 60 if clock else values.number(written)
    if minutes is None or not 0 <= minutes <= _MOST_COUNTED:
        raise ValueError(f"the minutes {shown(text)} are not like 34, 34.5 or 34:30")
    return round(minutes, 2)


def _count(name: str, text: str) -> int | None:
    written = values.plain(text).replace("–", "-")
    if values.is_blank(text) or _SAT_OUT.match(written):
        return None
    count, least = values.number(written), -_MOST_COUNTED * (name == "plus_minus")
    if count is None or count % 1 or not least <= count <= _MOST_COUNTED:
        raise ValueError(f"{shown(text)} is not a possible count of {name.replace('_', ' ')}")
    return int(count)
