"""The teams that belong to a league in a season, with their conferences."""

import polars as pl

from courtrank.transforms.games.names import conference_key
from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import REPEATED, Known
from courtrank.transforms.parsers.files.members import MEMBERS, TYPED_MEMBERS, read_members
from courtrank.transforms.schemas import SIDES
from courtrank.transforms.wording import counted

# A team with this share of the members' usual number of games has a member's schedule.
FULL_SHARE = 0.5
TELLING_GAMES = 3
MOST_SLIPS = 0.1  # the share of a list's names that may be misspelt
MOST_NAMES_SHOWN = 8

_TEAM = ["season", "team"]
may_be_misspelt = pl.col("is_idle") & pl.col("unlisted").is_not_null()


def games_listed(games: pl.DataFrame) -> pl.DataFrame:
    """By season and team, as `games`."""
    sides = pl.concat(games.select("season", team=side) for side in SIDES)
    return sides.group_by(_TEAM).len("games")


def unlisted_regulars(members: pl.DataFrame, counts: pl.DataFrame) -> pl.DataFrame:
    """Of `games_listed`: the teams that play about as much as the members, but are not members."""
    usual = counts.join(members, _TEAM, "semi").group_by("season").agg(usual=pl.median("games"))
    others = counts.join(members, _TEAM, "anti").join(usual, "season")
    return others.filter(pl.col("games") >= FULL_SHARE * pl.col("usual")).sort(_TEAM)


def misspelt(rows: pl.DataFrame) -> list[str]:
    """Of settled rows: a line for each season in which a name may stand for a team left out."""
    return [
        f"in {part['season'][0]} the list of teams has {_listed(part['team'])}, with no game, and "
        f"lacks {_listed(part['unlisted'][0])}"
        for part in rows.filter(may_be_misspelt).sort("season", "row").partition_by("season")
    ]


def cut_short(rows: pl.DataFrame) -> list[str]:
    """Of settled rows: a line for each season whose list leaves out more regulars than it has."""
    return [
        f"in {part['season'][0]} the list has {counted(len(part), 'team')}, which makes outsiders "
        f"of {len(left_out):,} that play as much: {_listed(left_out)}"
        for part in rows.filter(pl.col("left_out").is_null()).sort("season").partition_by("season")
        if (left_out := part["unlisted"][0]) is not None and len(left_out) > len(part)
    ]


def _listed(names: pl.Series) -> str:
    more = len(names) - MOST_NAMES_SHOWN
    return ", ".join(names.head(MOST_NAMES_SHOWN)) + f" and {more:,} more" * (more > 0)


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """`is_idle` marks a name with no game in its season, and `unlisted` has whom it may mean."""
    rows, same = known.with_codes(rows, "team"), ["import_number", *_TEAM]
    rows = _with_usual_conferences(rows, known)
    is_new = pl.struct(*same, "conference", "division").is_first_distinct()
    is_twice = ~pl.struct(same).is_first_distinct()
    twice = pl.format("{} is already in another conference or division in {}.", "team", "season")
    unknown = pl.when(known.league.lists_all_teams).then("unknown")
    counts = games_listed(known.games)
    rows = rows.join(counts, _TEAM, "left", maintain_order="left").with_columns(
        problem=pl.coalesce(unknown, pl.when(is_twice & is_new).then(twice)),
        left_out=pl.when(is_twice).then(pl.lit(REPEATED)),
        is_idle=pl.col("games").is_null() & pl.col("season").is_in(counts["season"].implode()),
    )
    counts = counts.filter(not known.league.lists_all_teams)  # such a league has no outsiders
    unlisted = pl.concat(_unlisted(part, counts) for part in rows.partition_by("import_number"))
    return rows.join(unlisted, same[:2], "left", maintain_order="left")


def _with_usual_conferences(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """Each under the spelling that its season's rows use most, or else the fullest."""
    typed, key = pl.col("conference"), conference_key(known.league)
    keys = {name: key(name) for name in rows["conference"].drop_nulls()}
    alike = typed.replace_strict(keys, default=None, return_dtype=pl.String)
    rows = rows.with_columns(uses=pl.len().over("import_number", "season", typed))
    usual = typed.sort_by("uses", typed.str.len_chars(), typed).last()
    return rows.with_columns(usual.over("import_number", "season", alike)).drop("uses")


def _unlisted(rows: pl.DataFrame, counts: pl.DataFrame) -> pl.DataFrame:
    """In a season's first days guests play as much as members, and many members not at all.

    A team with few games is then suspected only if a few idle names could account for all such.
    """
    seasons = rows.group_by("import_number", "season").agg(idle=pl.sum("is_idle"), size=pl.len())
    regulars, idle = unlisted_regulars(rows, counts).join(seasons, "season"), pl.col("idle")
    is_few = idle.is_between(pl.len().over("season"), (MOST_SLIPS * pl.col("size")).clip(2))
    regulars = regulars.filter((pl.col("games") >= TELLING_GAMES) | is_few).sort(_TEAM)
    return regulars.group_by("import_number", "season").agg(unlisted="team")


def _review(rows: pl.DataFrame) -> Review:
    notes, doubts = [], cut_short(rows) or misspelt(rows)
    if len(idle := rows.filter("is_idle")["team"].unique(maintain_order=True)):
        notes.append(f"No game of the season is loaded for {_listed(idle)}.")
    left_out = rows["unlisted"].drop_nulls().explode().unique().sort()
    if len(left_out) and not doubts:
        notes.append(f"These play as much as its teams, but are outsiders: {_listed(left_out)}.")
    return Review(tuple(notes), tuple(doubts))


KIND = Kind(
    name="teams",
    noun="team",
    read=read_members,
    typed=TYPED_MEMBERS,
    typed_table="store.member_listings",
    settle=_settle,
    replaces=("season",),
    table="store.season_teams",
    columns=MEMBERS,
    review=_review,
)
