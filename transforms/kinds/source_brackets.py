"""A national tournament's bracket, from the seeds and headlines on a source's own rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import polars as pl

from courtrank.transforms.games.names import fold
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.parsers.college import has_seed
from courtrank.transforms.parsers.files.brackets import BRACKET
from courtrank.transforms.schemas import SIDES

_EVENT = re.compile(r"(?i)championship|tournament|ncaa|final four")
_REGION = re.compile("(?i) region(al)?$")


class _Side(NamedTuple):
    game: int
    team: str
    seed: int
    region: str | None


def source_brackets(listings: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A BRACKET for each season with seeded rows. What the rows do not show is left empty."""
    rows = listings.filter(has_seed, ~pl.col("is_withdrawn").fill_null(False))
    if rows.is_empty():
        return BRACKET.to_frame()
    rows = known.with_seasons(rows.drop("season"), "game_date")
    # A scrape has the last word, and else the latest import.
    latest = pl.col("last_import").fill_null(2**31 - 1)
    rows = rows.filter(latest == latest.max().over("season"))
    rows = rows.sort("game_date", "starts_at", "provider_id").with_row_index("game")
    sides = pl.concat(
        rows.select("season", "game", "note", team=f"{side}_id", seed=f"{side}_seed")
        for side in SIDES
    ).drop_nulls("seed")
    ids = known.tables["team_aliases"].select("season", team="alias", code="team")
    # A placeholder has no game, and so no code.
    sides = sides.join(ids, ["season", "team"]).sort("game", "team")
    entries = []
    for (season,), part in sides.group_by("season"):
        listed = part.select("game", "code", "seed", "note").iter_rows()
        league = known.league
        rule = league.calendar(season).semifinals or league.semifinals
        found = [_Side(game, team, seed, _region(note)) for game, team, seed, note in listed]
        entries += [(season, *entry) for entry in _entries(found, rule)]
    return pl.DataFrame(entries, BRACKET, orient="row")


def _region(headline: str | None) -> str | None:
    """As in "... - East Region - 1st Round", or "... - Regional 2 in Albany - Sweet 16"."""
    ending = re.split(" [-–] ", headline or "")[-2:]
    if len(ending) < 2 or _EVENT.search(ending[0]):
        return None
    name = _REGION.sub("", ending[0].strip())
    return name.title() if name.isupper() else name


def _entries(
    sides: list[_Side], rule: Sequence[tuple[str, str]]
) -> Iterator[tuple[str | None, int, str, int | None]]:
    """A team's first row gives its seed, and the first that names a region gives that."""
    games: dict[int, list[str]] = {}
    seeds: dict[str, int] = {}
    regions: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for side in sides:
        games.setdefault(side.game, []).append(side.team)
        seeds.setdefault(side.team, side.seed)
        if side.region:
            regions.setdefault(side.team, spellings.setdefault(fold(side.region), side.region))
    pairs = [(teams[0], teams[1]) for teams in games.values() if len(teams) == 2]
    for pair in pairs:  # a play-in's loser was in the region that its winner went on to
        for team, other in (pair, pair[::-1]):
            if other in regions and seeds[team] == seeds[other]:
                regions.setdefault(team, regions[other])
    met = [(regions[a], regions[b]) for a, b in pairs if a in regions and b in regions]
    semifinals = _semifinals(sorted({*regions.values()}), met, rule)
    for team, seed in seeds.items():
        yield regions.get(team), seed, team, semifinals.get(regions.get(team, ""))


def _semifinals(
    regions: list[str], met: list[tuple[str, str]], rule: Sequence[tuple[str, str]]
) -> dict[str, int]:
    """By the games between regions, or else by the rule. The last two regions left must meet."""

    def named(words: str) -> list[str]:
        words = _REGION.sub("", fold(words))
        return [name for name in regions if f" {words} " in f" {fold(name)} "]

    crossings = [{*pair} for pair in met if pair[0] != pair[1]]
    ruled = [{*named(one), *named(other)} for one, other in rule]
    is_at_odds = any(a & b for a, b in combinations(ruled, 2))
    numbers: dict[str, int] = {}
    for pair in crossings or ([] if is_at_odds else ruled):
        if len(pair) == 2 and numbers.keys().isdisjoint(pair):
            numbers |= dict.fromkeys(pair, len(numbers) // 2 + 1)
    if numbers and len(left := {*regions} - numbers.keys()) == 2:
        numbers |= dict.fromkeys(left, len(numbers) // 2 + 1)
    return numbers
