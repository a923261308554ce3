"""Say how a league's games would change, for the person who is importing."""

import re
from collections import defaultdict

import polars as pl

from courtrank.transforms.errors import bulleted
from courtrank.transforms.games.identity import is_played
from courtrank.transforms.league import League
from courtrank.transforms.schemas import GAMES, SIDES
from courtrank.transforms.wording import counted, season_ranges

REGULAR_GAMES = 20
MOST_NAMES_SHOWN = 12


def result_lines(games: pl.DataFrame) -> list[str]:
    line = pl.format("{}: {} {} at {} {}", "game_date", "away", "away_score", "home", "home_score")
    return games.select(line).to_series().to_list()


def describe_rows(file_name: str, taken: pl.DataFrame, read: int) -> str:
    what = counted(len(taken), "game")
    skipped = counted(read - len(taken), "repeated, void or preseason row")
    left_out = f"; {skipped} left out" * (read > len(taken))
    return f"{file_name}: {what} in {season_ranges(taken['season'].unique())}{left_out}."


def describe_changes(league: League, before: pl.DataFrame, after: pl.DataFrame) -> list[str]:
    added, removed = (a.join(b, "game_id", "anti") for a, b in ((after, before), (before, after)))
    facts = [name for name in GAMES if name not in ("starts_at", "is_non_conference")]
    changed = len(after.join(before, facts, "anti", nulls_equal=True)) - len(added)
    lines = [f"New league: {league.key}."] if before.is_empty() and len(after) else []
    if seasons := sorted(set(after["season"].unique()) - set(before["season"].unique())):
        lines.append(f"New seasons: {season_ranges(seasons)}.")
    games = _games_by_team(after)
    if teams := sorted(games.keys() - _games_by_team(before)):
        more = len(teams) - MOST_NAMES_SHOWN
        names = ", ".join(teams[:MOST_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)
        lines.append(f"New teams ({len(teams):,}): {names}.")
    if not league.lists_all_teams and (typos := _near_misses(games, set(teams))):
        lines.append(
            f"Check these names. If two are one team, correct the file or add an alias:"
            f"{bulleted(typos)}"
        )
    lines.append(f"Games: {len(added):,} added, {changed:,} changed, {len(removed):,} removed.")
    if rescored := _rescored(before, after):
        lines.append(f"Corrected results:{bulleted(rescored)}")
    return lines


def describe_new_codes(before: pl.DataFrame, identified: pl.DataFrame) -> list[str]:
    """A code is part of its games' ids, which explains those that seem to go and come."""
    sides = (identified.select(typed=f"{side}_typed", code=side).unique() for side in SIDES)
    codes = dict(pl.concat(sides).unique().unique("typed", keep="none").iter_rows())
    gone = sorted(_games_by_team(before).keys() & codes.keys() - {*codes.values()})
    lines = [f"{old} is now {codes[old]}" for old in gone]
    return [f"New codes, whose games count as removed and added:{bulleted(lines)}"] * bool(lines)


def _games_by_team(games: pl.DataFrame) -> dict[str, int]:
    return dict(pl.concat([games["home"], games["away"]]).value_counts().iter_rows())


def _rescored(before: pl.DataFrame, after: pl.DataFrame) -> list[str]:
    facts = ["game_id", "home", "home_score", "away_score"]
    new = after.filter(is_played).join(before, facts, "anti")
    old = before.filter(is_played).join(new, "game_id", "semi").sort("game_id")
    new = new.join(old, "game_id", "semi").sort("game_id")
    pairs = zip(result_lines(old), result_lines(new), strict=True)
    return [f"{was} became {now.partition(': ')[2]}" for was, now in pairs]


def _near_misses(games: dict[str, int], new: set[str]) -> list[str]:
    """Pairs one slip apart, of which one is new and one has at most half the other's games.

    The other must play regularly, or a college file would list its outsiders' codes by the dozen.
    """
    regular = sum(count**2 for count in games.values()) / max(sum(games.values()), 1) / 10
    by_variant = defaultdict(set)
    for name in games:
        letters, digits = re.sub(r"[\W\d]", "", name.casefold()), re.sub(r"\D", "", name)
        slips = (letters[:i] + letters[i + 1 :] for i in range(len(letters) * (len(letters) > 3)))
        for variant in (letters, *slips):
            by_variant[variant, digits].add(name)
    pairs = {
        (rare, usual)
        for names in by_variant.values()
        if len(names) == 2  # more are a family, such as Team A to Team H
        for rare, usual in [sorted(names, key=lambda name: (games[name], name not in new, name))]
        if names & new and (games[rare] == 1 or 2 * games[rare] <= games[usual])
        if games[usual] >= min(regular, REGULAR_GAMES)
    }
    return [
        f"{rare!r} ({counted(games[rare], 'game')}) is close to {usual!r} ({games[usual]:,})"
        for rare, usual in sorted(pairs)
    ]
