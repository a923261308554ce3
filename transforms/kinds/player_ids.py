"""Give each player one id, whichever providers and files list them.

A provider's ids are trusted to tell its players apart. Across providers, two careers are one
player's if they share lines of a box score or, failing that, a name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import combinations

import polars as pl

from courtrank.transforms.kinds.players import name_words, without_suffix
from courtrank.transforms.schemas import FILE

NAME_ONLY = "name"  # stands for the provider where a file has no ids
# Seasons with box scores that may lie between two careers of the same name, or of a like one.
LONGEST_BREAK, LONGEST_BREAK_IF_ALIKE = 2, 0
FEWEST_SHARED_LINES, LEAST_TELLING_LINE = 2, 8
_LINE = ["points", "field_goals_attempted", "defensive_rebounds", "assists"]

_career = pl.col("career")


@dataclass(frozen=True, order=True)
class _Career:
    """What one provider lists under one id."""

    first_day: date
    key: str
    provider: str
    names: frozenset[tuple[str, ...]]
    seasons: frozenset[int]
    teams: frozenset[str]


def with_player_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """`player_id` is that of a player's earliest line, and `name` that of the latest."""
    rows = _with_careers(rows)
    is_mixed = rows["origin"].n_unique() > 1
    rows = rows.with_columns(player_id=_career.replace(_links(rows) if is_mixed else {}))
    names = rows.group_by("player_id", "player").agg(pl.max("game_date"))
    latest = names.sort("game_date", "player").unique("player_id", keep="last")
    return rows.with_columns(
        name=pl.col("player_id").replace_strict(
            latest["player_id"], latest["player"], return_dtype=pl.String
        )
    )


def _with_careers(rows: pl.DataFrame) -> pl.DataFrame:
    """An unknown provider's ids may recur in another file, so there the name is part of the key."""
    slugs = {name: "-".join(name_words(name)) for name in rows["player"].unique()}
    slug = pl.col("player").replace_strict(slugs, return_dtype=pl.String)
    provider, typed = pl.col("provider"), pl.col("player_id")
    rows = rows.with_columns(
        origin=pl.when(typed.is_null()).then(pl.lit(NAME_ONLY)).otherwise(provider),
        career=pl.when(typed.is_null() | (provider == FILE))
        .then(pl.concat_str(slug, typed, separator=":", ignore_nulls=True))
        .otherwise(pl.concat_str(provider, typed, separator=":")),
    )
    # With no ids, a name that plays for two teams on one day is a player of each.
    played = rows.filter(typed.is_null(), pl.col("minutes") > 0)
    shared = played.filter(pl.n_unique("team").over("career", "game_date") > 1)["career"]
    by_team = pl.concat_str(_career, "team", separator=":")
    return rows.with_columns(
        career=pl.when(_career.is_in(shared.implode())).then(by_team).otherwise(_career)
    )


def _links(rows: pl.DataFrame) -> dict[str, str]:
    """The earliest career that each later one continues. The best evidence goes first."""
    careers, evidence = _careers(rows), dict[tuple[str, str], tuple[int, ...]]()
    seasons, lines = set(rows["season"].unique()), _shared_lines(rows)
    for pair in {*lines, *_namesakes(careers)}:
        one, other = (careers[key] for key in pair)
        if one.provider != other.provider:
            evidence[pair] = (lines.get(pair, 0), *_likeness(one, other, seasons))
    apart = _seen_apart(rows, [pair for pair, found in evidence.items() if any(found)])
    evidence = {pair: found for pair, found in evidence.items() if any(found) and pair not in apart}
    claims = Counter(
        (key, careers[rival].provider, found)
        for pair, found in evidence.items()
        for key, rival in (pair, pair[::-1])
    )
    groups = {key: {career} for key, career in careers.items()}
    for pair, found in sorted(evidence.items(), key=lambda item: item[::-1], reverse=True):
        is_sure = all(claims[a, careers[b].provider, found] == 1 for a, b in (pair, pair[::-1]))
        joined = groups[pair[0]] | groups[pair[1]]
        providers = [career.provider for career in joined if career.provider != NAME_ONLY]
        if is_sure and len(providers) == len(set(providers)):
            groups |= {career.key: joined for career in joined}
    return {key: min(group).key for key, group in groups.items() if len(group) > 1}


def _careers(rows: pl.DataFrame) -> dict[str, _Career]:
    stints = rows.group_by("career", "origin", "player", "season", "team").agg(pl.min("game_date"))
    facts = stints.group_by("career").agg(
        pl.min("game_date"), pl.first("origin"), pl.col("player", "season", "team").unique()
    )
    return {
        key: _Career(
            day, key, origin, frozenset(map(name_words, names)), frozenset(years), frozenset(teams)
        )
        for key, day, origin, names, years, teams in facts.iter_rows()
    }


def _shared_lines(rows: pl.DataFrame) -> dict[tuple[str, str], int]:
    """Pairs of careers that have the same line in most of the games that both providers list."""
    side = ["game_id", "team"]
    lines = rows.select(*side, *_LINE, "origin", "career").drop_nulls("game_id")
    lines = lines.filter(pl.sum_horizontal(_LINE) >= LEAST_TELLING_LINE)
    lines = lines.filter(pl.n_unique("origin").over(side) > 1).unique()
    lines = lines.with_columns(games=pl.n_unique("game_id").over("career"))
    pairs = lines.join(lines, [*side, *_LINE], nulls_equal=True).filter(
        _career < pl.col("career_right"), pl.col("origin") != pl.col("origin_right")
    )
    counts = pairs.group_by("career", "career_right", most=pl.min_horizontal("^games.*$")).len()
    return {
        (one, other): count
        for one, other, most, count in counts.iter_rows()
        if count >= FEWEST_SHARED_LINES and 2 * count > most
    }


def _namesakes(careers: dict[str, _Career]) -> Iterator[tuple[str, str]]:
    by_word = defaultdict(set)
    for key, career in careers.items():
        for words in career.names:
            by_word[without_suffix(words)[-1]].add(key)
            by_word["".join(sorted("".join(words)))].add(key)  # in any order, or spacing
    for keys in by_word.values():
        yield from combinations(sorted(keys), 2)


def _likeness(one: _Career, other: _Career, seasons: set[int]) -> tuple[bool, bool, bool]:
    """The same name; a team in common besides; a name that differs by a suffix or a short form."""
    years = sorted(one.seasons | other.seasons)
    end, start = (
        min(map(max, (one.seasons, other.seasons))),
        max(map(min, (one.seasons, other.seasons))),
    )
    between = sum(end < year < start for year in seasons - set(years))
    pairs = [(a, b) for a in one.names for b in other.names]
    is_same = between <= LONGEST_BREAK and any(
        "".join(a) == "".join(b) or sorted(a) == sorted(b) for a, b in pairs
    )
    share_a_team = not one.teams.isdisjoint(other.teams)
    is_alike = between <= LONGEST_BREAK_IF_ALIKE and any(
        a == b or (share_a_team and _is_shortened(a, b))
        for a, b in (map(without_suffix, pair) for pair in pairs)
    )
    return is_same, share_a_team and (is_same or is_alike), is_alike


def _is_shortened(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """As Nic Claxton is of Nicolas Claxton."""
    short, full = sorted((one[0], other[0]), key=len)
    return one[1:] == other[1:] != () and full.startswith(short)


def _seen_apart(rows: pl.DataFrame, pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """Pairs that played for different teams on one day."""
    is_paired = _career.is_in([key for pair in pairs for key in pair])
    played = rows.lazy().filter(pl.col("minutes") > 0, pl.col("game_id").is_not_null(), is_paired)
    days = played.select("career", "game_date", "team").collect()
    both = pl.DataFrame(pairs, dict.fromkeys(("career", "other"), pl.String), orient="row")
    both = both.join(days, "career").join(days.rename({"career": "other"}), ["other", "game_date"])
    return set(both.filter(pl.col("team") != pl.col("team_right")).select("career", "other").rows())
