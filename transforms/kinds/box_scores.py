"""Players' lines, joined to our games and checked against them one side at a time."""

import polars as pl

from courtrank.transforms.frames import looked_up, row_hash
from courtrank.transforms.kinds.kind import Kind
from courtrank.transforms.kinds.known import AWAITED, REPEATED, Known
from courtrank.transforms.kinds.player_ids import with_player_ids
from courtrank.transforms.league import League
from courtrank.transforms.parsers.files.box_scores import TYPED_BOX_SCORES, read_box_scores
from courtrank.transforms.players.schemas import BOX_SCORES, COUNTS
from courtrank.transforms.schemas import FILE, conform

# As an `import_number`, so that an import overrides the source, and its newest file an older one.
CARRIED, SCRAPED = -1, 0
FAILED = "for failing a check against the game"
ON_THE_FLOOR = 5
# A side's minutes, as a share of regulation's. Rounding loses a little, and overtime adds much.
LEAST_MINUTES, MOST_MINUTES = 0.93, 1.75
ROUNDING_MINUTES = 2
MOST_GUEST_GAMES = 3  # an unknown team with more is a team of the league, misspelt

_SIDE = ["import_number", "season", "game_date", "team", "provider_id"]
_minutes, _plus_minus = pl.col("minutes"), pl.col("plus_minus")


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows = known.with_codes(rows, "team", "team_name")
    line = row_hash("side", "player_id", "player", "minutes", *COUNTS)
    rows = rows.with_columns(side=row_hash(*_SIDE))
    rows = rows.with_columns(is_repeat=~line.is_first_distinct())
    rows = looked_up(rows, _judged(_sides(rows.filter(~pl.col("is_repeat"))), known), ["side"])
    rows = with_player_ids(rows.with_columns(_plus_minus * pl.when("has_plus_minus").then(1)))
    # A player who changed teams may still be listed, with no minutes, for the old one.
    is_spare = (_minutes == 0) & row_hash("import_number", "game_id", "player_id").is_duplicated()
    is_repeat = pl.col("is_repeat") | (is_spare & pl.col("left_out").is_null())
    left_out = pl.when(is_repeat).then(pl.lit(REPEATED)).otherwise("left_out")
    spent = [
        "team_name",
        "player",
        "unknown",
        "side",
        "origin",
        "career",
        "local_time",
        "starts_at",
    ]
    return rows.with_columns(left_out=left_out).drop(spent)  # these rows are held while fitting


def _sides(rows: pl.DataFrame) -> pl.DataFrame:
    played = row_hash("player_id", "player").filter(_minutes > 0)
    return rows.group_by("side", maintain_order=True).agg(
        pl.first(*_SIDE, "unknown"),
        pl.sum("points"),
        _minutes.sum().round(2),
        longest=_minutes.max(),
        has_twins=played.n_unique() < played.len(),
        has_plus_minus=(_plus_minus != 0).any(),  # some files have 0 where they mean unknown
    )


def _judged(sides: pl.DataFrame, known: Known) -> pl.DataFrame:
    """Each side's game, and why it does not count. On a doubleheader's day the points decide."""
    games = pl.concat(
        known.games.select("game_id", "game_date", "has_margin", team=s, score=f"{s}_score")
        for s in ("home", "away")
    )
    is_guest = pl.col("unknown").is_not_null()
    is_misspelt = (pl.len().over("import_number", "season", "team") > MOST_GUEST_GAMES) & (
        known.league.lists_all_teams
    )
    sides = sides.with_columns(problem=pl.when(is_misspelt).then("unknown"))
    sides = (
        sides.join(games, ["game_date", "team"], "left")
        .sort((pl.col("points") - pl.col("score")).abs(), "game_id", "provider_id", nulls_last=True)
        .unique("side", keep="first", maintain_order=True)
    )
    fault, where = _fault(known.league), pl.format("{} on {}", "team", "game_date")
    return sides.select(
        "side",
        "game_id",
        "problem",
        "has_plus_minus",
        left_out=pl.when(is_guest)
        .then(pl.lit("for a team that is not in the league"))
        .when(pl.col("game_id").is_null())
        .then(known.why_no_game())
        .when(pl.col("score").is_null())
        .then(pl.lit(AWAITED))
        .when(fault.is_not_null())
        .then(pl.lit(FAILED)),
        detail=pl.coalesce(
            "unknown",
            pl.when(pl.col("score").is_not_null()).then(pl.format("{}: {}", where, fault)),
            where,
        ),
    )


def _fault(league: League) -> pl.Expr:
    regulation = ON_THE_FLOOR * (league.game_minutes or 0)
    is_plausible = _minutes > 0
    if regulation:
        is_plausible = _minutes.is_between(LEAST_MINUTES * regulation, MOST_MINUTES * regulation)
    is_too_long = pl.col("longest") > _minutes / ON_THE_FLOOR + ROUNDING_MINUTES
    return (
        pl.when(pl.col("has_margin") & (pl.col("points") != pl.col("score")))
        .then(pl.format("the players have {} points, but the team {}", "points", "score"))
        .when(~is_plausible)
        .then(pl.format("the minutes add up to {}", _minutes))
        .when(is_too_long & bool(regulation))
        .then(pl.format("one player has {} of the {} minutes", "longest", _minutes))
        .when("has_twins")
        .then(pl.lit("one player has two lines"))
        .when(~pl.struct("import_number", "game_id", "team").is_first_distinct())
        .then(pl.lit("it has two box scores"))
    )


def ids_of_games(settled: pl.DataFrame) -> pl.DataFrame:
    """Box scores tell providers' ids too, as rows of `game_ids`."""
    named = settled.lazy().filter(pl.col("left_out").is_null(), pl.col("provider") != FILE)
    ids = named.select("season", "game_id", "provider", "provider_id").drop_nulls().unique()
    return ids.sort("provider_id").collect()


def numbered(scraped: pl.DataFrame) -> pl.DataFrame:
    """A source's lines as stored rows of this kind. Those of an older file have no `row`."""
    number = pl.when(pl.col("row").is_null()).then(CARRIED).otherwise(SCRAPED)
    return conform(scraped.with_columns(import_number=number), KIND.stored)


def carried_lines(old: pl.DataFrame, new: pl.DataFrame, known: Known) -> pl.DataFrame:
    """The old sides for which a source's new file has no box score that passes the checks.

    They are stored beside the new file's lines, and count wherever those do not.
    """
    side, copy = pl.col("source_side"), ["import_number", "source_side"]
    content = pl.struct(pl.exclude("row", "import_number")).hash().sum().over(copy)
    old, new = (
        numbered(lines)
        .with_columns(source_side=pl.struct("provider_id", "game_date", "team").hash())
        .with_columns(content=content)
        for lines in (old, new)
    )
    old = old.filter((_minutes > 0).any().over(copy))
    changed = old.join(new, "content", "anti", maintain_order="left")
    replaced = _passing(new.join(changed, "source_side", "semi"), known)
    changed = changed.join(replaced, "source_side", "anti", maintain_order="left")
    # Of a side's two old copies, the later is kept only if it passes.
    passing = _passing(changed, known).filter(import_number=SCRAPED)["source_side"]
    number = pl.col("import_number")
    kept = pl.when(side.is_in(passing.implode())).then(SCRAPED).otherwise(number.min().over(side))
    return conform(changed.filter(number == kept).drop("row"), TYPED_BOX_SCORES)


def _passing(lines: pl.DataFrame, known: Known) -> pl.DataFrame:
    settled = KIND.settled(lines, known).filter(pl.col("left_out").is_null())
    return settled.select("import_number", "source_side")


def missing_box_scores(results: pl.DataFrame, settled: pl.DataFrame) -> list[str]:
    """A line for each result that lacks a side's box score, oldest first."""
    sides = settled.filter("counts").group_by("game_id").agg(pl.n_unique("team"))
    faults = settled.filter(left_out=FAILED).group_by("game_id").agg(pl.min("detail"))
    missing = results.join(sides.filter(team=2), "game_id", "anti").join(faults, "game_id", "left")
    cause = pl.coalesce("detail", pl.lit("none was given"))
    line = pl.format("{} ({})", "game_id", cause)
    return missing.sort("game_id").select(line).to_series().to_list()


KIND = Kind(
    name="box_scores",
    noun="box-score line",
    read=read_box_scores,
    typed=TYPED_BOX_SCORES,
    typed_table="store.box_score_listings",
    settle=_settle,
    replaces=("game_id", "team"),
    table="player_games",
    columns=pl.Schema({"season": pl.Int32(), "game_date": pl.Date(), **BOX_SCORES}),
    dated_by="game_date",
)
