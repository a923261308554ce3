"""Turn format 1's imports into editions. It stored only the rows that were left standing."""

import polars as pl
from msgspec.structs import replace

from courtrank.transforms.games.editions import GAMES, Import, is_in_edition, with_edition
from courtrank.transforms.games.identity import KEY, PAIR, SCORES, is_played
from courtrank.transforms.games.seasons import with_local_dates
from courtrank.transforms.games.settle import identify
from courtrank.transforms.kinds.roster_moves import KIND as MOVES
from courtrank.transforms.league import League
from courtrank.transforms.schemas import LISTING, STORED_LISTING, conform


def numbered(
    stored: list[Import], archived: list[Import], listings: pl.DataFrame, moves: pl.DataFrame
) -> tuple[list[Import], pl.DataFrame, pl.DataFrame]:
    """Give each import a number, and each stored row the number of the import that it came from."""
    known = {entry.import_id: entry for entry in archived}
    spare = enumerate(stored, len(archived) + 1)  # for those that the archive has lost
    entries = [known.get(e.import_id) or replace(e, number=number) for number, e in spare]
    games = [entry for entry in entries if entry.kind == GAMES]
    groups = listings.select("first_import", "file_key", "file_name").unique().sort("first_import")
    # Format 1 counted imports of games from 1, and counted again from wherever `forget` left it.
    in_place = dict(enumerate(games, 1))
    is_in_place = all(n in in_place and in_place[n].file_key == key for n, key, _ in groups.rows())
    numbers, keys = {}, {}
    for old, key, name in reversed(groups.rows()):
        alike = [e for e in games if e.file_key == key or (not e.file_key and e.file_name == name)]
        entry = in_place[old] if is_in_place else (alike or games or entries)[-1]
        games = games[: games.index(entry)] if entry in games else games
        numbers[old], keys[entry.import_id] = entry.number, key
    number = pl.col("first_import").replace_strict(numbers, return_dtype=pl.Int32)
    listings = listings.with_columns(first_import=number, last_import=number, is_withdrawn=False)
    # Without the archive, the moves can only have come from an import that gave no game.
    idle = [entry for entry in entries if not entry.file_key and entry.import_id not in keys]
    entries = [
        replace(e, kind=MOVES.name, seasons=moves["season"].unique().to_list())
        if e in idle[-1:]
        else replace(e, file_key=keys.get(e.import_id, e.file_key))
        for e in entries
    ]
    latest = {year: e.number for e in entries if e.kind != GAMES for year in e.seasons}
    number = pl.col("season").replace_strict(latest, default=None, return_dtype=pl.Int32)
    return (
        sorted(entries, key=lambda e: e.number),
        listings,
        moves.with_columns(import_number=number),
    )


def usable_rows(
    rows: pl.DataFrame, entry: Import, league: League
) -> tuple[pl.DataFrame, list[str]]:
    """An archived file's rows less those forgotten since, and less any that are now refused."""
    if entry.kind != GAMES:
        return rows.filter(pl.col("season").is_in(entry.seasons)), []
    is_forgotten = with_local_dates(rows, league)["game_date"].is_in(entry.forgotten_days)
    rows = rows.filter(~is_forgotten)
    bad = _identified(rows, league).drop_nulls("problem").sort("row")
    problems = [f"row {row}: {problem}" for row, problem in bad.select("row", "problem").rows()]
    return rows.join(bad, "row", "anti"), problems


def _identified(rows: pl.DataFrame, league: League) -> pl.DataFrame:
    rows = rows.with_columns(file_key=pl.lit(""))
    return identify(with_edition(STORED_LISTING.to_frame(), rows, 1, 0, []), league)


def with_ids(stored: pl.DataFrame, read: pl.DataFrame, league: League) -> pl.DataFrame:
    """Stored rows with the ids and tip-offs that their file gives, which format 1 did not keep."""
    facts = ["provider", "provider_id", "starts_at"]
    found = _identified(read, league).select(*KEY, *facts).unique(KEY, keep="first")
    numbered = stored.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32))
    found = _identified(numbered, league).select("row", *KEY).join(found, KEY).select("row", *facts)
    rows = numbered.drop(facts).join(found, "row", "left", maintain_order="left")
    return conform(rows.drop("row"), LISTING)


def left_by_format_1(listings: pl.DataFrame, number: int, league: League) -> pl.DataFrame | None:
    """The earlier rows that release 0.1.0 kept beside a new edition, or None if it kept them all.

    An edition that shared most games over its dates dropped the rest of those, and redated ones.
    """
    rows = identify(listings.with_row_index(), league).filter(~pl.col("is_withdrawn"))
    old, new = rows.filter(pl.col("first_import") < number), rows.filter(is_in_edition(number))
    dropped, added = old.join(new, KEY, "anti"), new.join(old, KEY, "anti")
    is_covered = pl.col("game_date").is_between(new["game_date"].min(), new["game_date"].max())
    renamed = dropped.join(
        added, ["game_date", "home_score", "away_score"], "semi", nulls_equal=True
    )
    shared = len(old) - len(dropped) + len(renamed)
    if shared == 0 or shared < len(dropped.filter(is_covered)) - len(renamed):
        return None
    outside = dropped.filter(~is_covered).join(added, [*PAIR, *SCORES], "anti", nulls_equal=True)
    blanked = old.filter(is_played).join(new.filter(~is_played), KEY, "semi")
    kept = pl.concat([outside, blanked]).sort("first_import").unique(KEY, keep="last")
    return conform(listings[kept["index"]], LISTING)
