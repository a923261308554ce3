"""Spells that players are known to miss, with their names settled to the box scores' players."""

from datetime import date
from typing import Any, NamedTuple

import polars as pl

from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import REPEATED, Known
from courtrank.transforms.kinds.players import (
    BY_ID,
    EXACT,
    IN_PART,
    MOST_CANDIDATES,
    candidates,
    not_one,
)
from courtrank.transforms.parsers.files.absences import TYPED_ABSENCES, read_absences
from courtrank.transforms.players.schemas import ABSENCES

MOVE_DAYS = 21  # how far a report and the box scores may differ on when a player changed teams


class _Stint(NamedTuple):
    """A player's season with one team, and how well a typed name fits the player."""

    player_id: str
    name: str
    team: str
    season: int
    first: date
    last: date
    fit: int

    def days_from(self, day: date) -> int:
        return max((self.first - day).days, (day - self.last).days, 0)

    def __str__(self) -> str:
        return f"{self.name} ({self.team} in {self.season}, {self.player_id})"


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows, day = known.with_codes(rows, "team"), pl.col("game_date")
    stints = known.tables["player_games"].group_by("player_id", "name", "team", "season")
    listed = stints.agg(first=day.min(), last=day.max()).sort("last", "player_id", "team")
    named = {
        typed: [_Stint(**stint) for stint in candidates(typed, listed).to_dicts()]
        for typed in rows["player"].unique()
    }
    found: list[tuple[str | None, str | None, str | None]] = []
    for row in rows.iter_rows(named=True):
        try:
            meant = _only_one(row, named[row["player"]], listed)
        except InputError as error:
            advice = " Load box scores first, since they say who the players are."
            found.append((None, None, f"{error}{advice * listed.is_empty()}"))
        else:
            is_plain = meant.fit <= EXACT and row["team"] in (None, meant.team)
            is_plain &= _is_active(meant, row)
            found.append((meant.player_id, None if is_plain else f"{_typed(row)}: {meant}", None))
    columns = dict.fromkeys(("player_id", "taken_as", "problem"), pl.String)
    rows = rows.with_columns(pl.DataFrame(found, columns, orient="row"))
    is_repeat = ~pl.struct("import_number", *ABSENCES).is_first_distinct()
    return rows.with_columns(
        left_out=pl.coalesce("problem", pl.when(is_repeat).then(pl.lit(REPEATED)))
    )


def _only_one(row: dict[str, Any], fitting: list[_Stint], listed: pl.DataFrame) -> _Stint:
    if row["unknown"]:
        raise InputError(row["unknown"])
    day = row["first_day"]
    fitting = sorted(fitting, key=lambda stint: (stint.first > day, stint.days_from(day)))
    possible = _possible(row, fitting)
    if fitting and not possible:
        shown = [*map(str, _one_each(fitting))][:MOST_CANDIDATES]
        raise InputError(
            f"{_typed(row)} fits no player around {day}. The box scores have "
            f"{' and '.join(shown)}. If that is who is meant, give the id."
        )
    best = min((stint.fit for stint in possible), default=None)
    meant = _one_each([stint for stint in possible if stint.fit == best])
    # Of several, those who had played by then are meant, so that no newcomer changes the answer.
    meant = [stint for stint in meant if stint.first <= day] or meant
    if len(meant) != 1:
        raise not_one(row["player"], pl.DataFrame(meant, _Stint._fields, orient="row"), listed)
    return meant[0]


def _possible(row: dict[str, Any], stints: list[_Stint]) -> list[_Stint]:
    """Those that the row's date and team allow. The latest to have begun must come first."""
    day, team = row["first_day"], row["team"]
    active = [stint for stint in stints if _is_active(stint, row) or stint.fit == BY_ID]
    if team is None:
        return active
    current = _one_each(active)
    near = [stint for stint in active if stint in current or stint.days_from(day) <= MOVE_DAYS]
    # One who has not been listed lately may have joined any team, so only a full name will do.
    return [stint for stint in near if stint.team == team] or [
        stint
        for stint in current
        if stint.fit == BY_ID or (stint.fit < IN_PART and (day - stint.last).days > MOVE_DAYS)
    ]


def _is_active(stint: _Stint, row: dict[str, Any]) -> bool:
    return row["season"] - stint.season in (0, 1)


def _one_each(stints: list[_Stint]) -> list[_Stint]:
    """Each player's first."""
    firsts = dict[str, _Stint]()
    for stint in stints:
        firsts.setdefault(stint.player_id, stint)
    return list(firsts.values())


def _typed(row: dict[str, Any]) -> str:
    return repr(row["player"]) + (f" of {row['team']}" if row["team"] else "")


def _review(rows: pl.DataFrame) -> Review:
    taken = rows["taken_as"].drop_nulls().unique(maintain_order=True).to_list()
    note = f"These were taken to mean:{bulleted(taken, len(taken))}"
    return Review(notes=(note,) if taken else ())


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
    review=_review,
    dated_by="first_day",
)
