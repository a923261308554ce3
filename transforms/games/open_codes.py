"""Codes for the teams of a league with no full list, where any new name is a new team."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from courtrank.transforms.games.names import fold, synonyms
from courtrank.transforms.league import League
from courtrank.transforms.schemas import SIDES


class _Use(NamedTuple):
    is_withdrawn: bool
    first_edition: int
    first_import: int
    season: int
    name: str
    full_name: str
    id: str  # ESPN's, or empty
    has_conference: bool
    games: int


def with_open_codes(rows: pl.DataFrame, league: League) -> pl.DataFrame:
    """Rows are one team's if they share an id, or else a name.

    Its code is the one in config, or else its name in its earliest season, which a later change of
    name leaves alone.
    """
    uses = _uses(rows)
    key = _name_key(uses, league)
    # Of schools that share a name, a conference's keeps it, or else the one with the oldest id.
    by_claim = sorted(uses, key=lambda u: (not u.id, not u.has_conference, len(u.id), u.id))
    owners: dict[str, str] = {}
    for use in by_claim:
        for name in (use.name, use.full_name) if use.id else (use.name,):
            owners.setdefault(key(name), use.id or f"{key(name)} by name")
    team_of = {(use.name, use.id): use.id or owners[key(use.name)] for use in by_claim}
    spelling = _spellings(uses)
    earliest = sorted(uses, key=lambda u: (u.is_withdrawn, u.season, not u.id, -u.games, u.name))
    names = {team_of[use.name, use.id]: spelling[fold(use.name)] for use in reversed(earliest)}
    configured = [(name, team.code) for team in league.teams for name in (team.name, *team.aliases)]
    configured += [(team.code, team.code) for team in league.teams]
    codes = {owners[key(name)]: code for name, code in configured if key(name) in owners}
    for team, name in names.items():
        codes.setdefault(team, name if owners[key(name)] == team else f"{name} ({team})")
    changed = {
        f"{id_} {name}": codes[team] for (name, id_), team in team_of.items() if codes[team] != name
    }
    return rows.with_columns(
        pl.format("{} {}", pl.col(f"{side}_id").fill_null(""), side)
        .replace_strict(changed, default=pl.col(side), return_dtype=pl.String)
        .alias(side)
        for side in (SIDES if changed else ())
    )


def _uses(rows: pl.DataFrame) -> list[_Use]:
    rows = rows.with_columns(first_edition=pl.col("first_import").min().over("file_key"))
    sides = (
        rows.select(
            pl.col(_Use._fields[:4]).fill_null(0),
            name=side,
            full_name=pl.coalesce(pl.col(f"{side}_name").replace("", None), side),
            id=pl.col(f"{side}_id").fill_null(""),
            has_conference=pl.col(f"{side}_conference_id").is_not_null(),
        )
        for side in SIDES
    )
    return [_Use(*use) for use in pl.concat(sides).group_by(pl.all()).len().iter_rows()]


def _name_key(uses: list[_Use], league: League) -> Callable[[str], str]:
    """Two spellings that one import has in one season are not certainly the same team."""
    if not league.spellings:
        return fold
    key, found = synonyms(league.spellings), defaultdict(set)
    for use in uses:
        found[key(use.name), use.first_import, use.season].add(fold(use.name))
    contested = {alike for (alike, _, _), names in found.items() if len(names) > 1}
    return lambda name: f"{fold(name)} as typed" if key(name) in contested else key(name)


def _spellings(uses: list[_Use]) -> dict[str, str]:
    """Of names that differ only in letter case, the one that came first is used.

    Scrapes have no order but their seasons', and the imports rank as the earliest season in any.
    """
    imported = sorted((use for use in uses if use.first_import), key=lambda use: -use.season)
    since = {fold(use.name): use.season for use in imported}
    games = Counter[tuple[tuple[int, ...], str]]()
    for use in uses:
        season = since[fold(use.name)] if use.first_import else use.season
        games[(use.is_withdrawn, season, use.first_edition, use.first_import), use.name] += (
            use.games
        )
    ranked = sorted(
        (order, -count, name.islower(), name.isupper(), len(name.encode()), name)
        for (order, name), count in games.items()
    )
    return {fold(name): name for *_, name in reversed(ranked)}
