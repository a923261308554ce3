"""Players who changed teams between seasons, for the prior of `bayes`."""

import polars as pl

from courtrank.transforms.kinds.kind import Kind
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.parsers.files.roster_moves import read_roster_moves
from courtrank.transforms.schemas import ROSTER_MOVES


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """Name both ends of a move by the code that the franchise has in the move's season."""
    rows = known.with_codes(known.with_codes(rows, "from_team"), "to_team")
    return rows.with_columns(problem=pl.format("{}: {}", "player", "unknown"))


KIND = Kind(
    name="roster_moves",
    noun="roster move",
    read=read_roster_moves,
    typed=ROSTER_MOVES,
    typed_table="store.move_listings",
    settle=_settle,
    replaces=("season",),
    table="roster_moves",
    columns=ROSTER_MOVES,
)
