"""Spells that players are known to miss, with their names settled to the box scores' players."""

import polars as pl

from courtrank.transforms.errors import InputError
from courtrank.transforms.kinds.kind import Kind
from courtrank.transforms.kinds.known import REPEATED, Known
from courtrank.transforms.kinds.players import candidates, only_player
from courtrank.transforms.parsers.files.absences import TYPED_ABSENCES, read_absences
from courtrank.transforms.players.schemas import ABSENCES


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows = known.with_codes(rows, "team")
    stints = known.tables["player_games"]
    stints = stints.group_by("player_id", "name", "team", "season").agg(pl.min("game_date"))
    stints = stints.sort("game_date")
    named = {typed: candidates(typed, stints) for typed in rows["player"].unique()}
    found: list[tuple[str | None, str | None]] = []
    for row in rows.iter_rows(named=True):
        meant = named[row["player"]]
        # Of several, those who had lately played are meant, so that no newcomer changes the answer.
        is_recent = pl.col("season").is_between(row["season"] - 1, row["season"])
        is_on_team = pl.col("team") == pl.lit(row["team"])
        for test in (is_on_team, is_recent, pl.col("game_date") <= row["first_day"]):
            if meant["player_id"].n_unique() > 1 and len(fewer := meant.filter(test)):
                meant = fewer
        try:
            found.append((only_player(row["player"], meant, stints), None))
        except InputError as error:
            advice = " Load box scores first, since they say who the players are."
            found.append((None, f"{error}{advice * stints.is_empty()}"))
    answers = pl.DataFrame(found, dict.fromkeys(("player_id", "problem"), pl.String), orient="row")
    rows = rows.with_columns(answers)
    is_repeat = ~pl.struct("import_number", *ABSENCES).is_first_distinct()
    return rows.with_columns(
        left_out=pl.coalesce("problem", pl.when(is_repeat).then(pl.lit(REPEATED)))
    )


KIND = Kind(
    name="absences",
    noun="absence",
    read=read_absences,
    typed=TYPED_ABSENCES,
    typed_table="store.absence_listings",
    settle=_settle,
    replaces=("player_id", "first_day"),
    table="absences",
    columns=pl.Schema({"season": pl.Int32(), **ABSENCES}),
    dated_by="first_day",
)
