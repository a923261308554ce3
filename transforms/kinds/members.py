"""The teams that belong to a league in a season, with their conferences."""

import polars as pl

from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import REPEATED, Known
from courtrank.transforms.parsers.files.members import MEMBERS, TYPED_MEMBERS, read_members
from courtrank.transforms.schemas import SIDES
from courtrank.transforms.wording import counted

# A team with this share of the members' usual number of games has a member's schedule.
FULL_SHARE = 0.5
MOST_NAMES_SHOWN = 8


def unlisted_regulars(members: pl.DataFrame, games: pl.DataFrame, fewest: int) -> pl.DataFrame:
    """By season: the teams that play about as much as the members, but are not among them."""
    counts = pl.concat(games.select("season", team=side) for side in SIDES)
    counts = counts.group_by("season", "team").len()
    listed = counts.join(members, ["season", "team"], "semi")
    usual = listed.group_by("season").agg(usual=pl.col("len").median())
    others = counts.join(members, ["season", "team"], "anti").join(usual, "season")
    is_regular = pl.col("len") >= (FULL_SHARE * pl.col("usual")).clip(fewest)
    return others.filter(is_regular).select("season", "team").sort("season", "team")


def misspelt(rows: pl.DataFrame) -> list[str]:
    """Of settled rows: a line for each season in which a name may stand for a team left out."""
    lines = []
    for (season,), suspects in (
        rows.drop_nulls("may_be").sort("season").group_by("season", maintain_order=True)
    ):
        names, teams = _listed(suspects["team"].to_list()), _listed(suspects["may_be"][0].to_list())
        lines.append(f"in {season} the list of teams has {names}, with no game, and lacks {teams}")
    return lines


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMES_SHOWN
    return ", ".join(names[:MOST_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A name with no game in its season `may_be` any team that plays like a member."""
    rows, same = known.with_codes(rows, "team"), ["import_number", "season", "team"]
    is_new = pl.struct(*same, "conference", "division").is_first_distinct()
    is_twice = ~pl.struct(same).is_first_distinct()
    twice = pl.format("{} is already in another conference or division in {}.", "team", "season")
    unknown = pl.when(known.league.lists_all_teams).then("unknown")
    rows = rows.with_columns(
        problem=pl.coalesce(unknown, pl.when(is_twice & is_new).then(twice)),
        left_out=pl.when(is_twice).then(pl.lit(REPEATED)),
    )
    playing = pl.concat(known.games.select("season", team=side) for side in SIDES).unique()
    regulars = pl.concat(
        unlisted_regulars(part, known.games, 1).with_columns(import_number=pl.lit(number, pl.Int32))
        for (number,), part in rows.group_by("import_number")
    )
    regulars = regulars.group_by("import_number", "season").agg(may_be="team")
    idle = rows.select(same).unique().join(playing, ["season", "team"], "anti")
    idle = idle.filter(pl.col("season").is_in(playing["season"].unique().implode()))
    idle = idle.join(regulars, same[:2], "left").with_columns(is_idle=True)
    return rows.join(idle, same, "left", maintain_order="left")


def _review(rows: pl.DataFrame) -> Review:
    idle = rows.filter("is_idle")["team"].unique(maintain_order=True).to_list()
    note = f"No game is loaded for {counted(len(idle), 'team')} of its seasons: {_listed(idle)}."
    return Review((note,) * bool(idle), tuple(misspelt(rows)))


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
