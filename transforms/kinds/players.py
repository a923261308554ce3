"""Find a player from what a person calls them."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from unicodedata import combining, normalize

import polars as pl

from courtrank.transforms.errors import InputError

MOST_CANDIDATES = 10
BY_ID, EXACT, BUT_FOR_A_SUFFIX, IN_PART = range(4)  # how what was typed fits a player
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
_PLAIN = str.maketrans("đðłøı", "ddloi", ".'’`")  # letters with no accent to take off

Words = tuple[str, ...]


@lru_cache(maxsize=16_384)
def name_words(name: str) -> Words:
    """Without case, accents or punctuation, and with "James, LeBron" turned round."""
    text = "".join(c for c in normalize("NFKD", name).casefold() if not combining(c))
    last, _, first = text.translate(_PLAIN).partition(",")
    words = re.findall(r"\w+", f"{first} {last}")
    if len(words) > 2:
        words.sort(key=_SUFFIXES.__contains__)
    return tuple(words) or (name,)


def without_suffix(words: Words) -> Words:
    return words[:-1] if len(words) > 2 and words[-1] in _SUFFIXES else words


def find_player(typed: str, players: pl.DataFrame) -> str:
    """The `player_id` that a name or an id means, among rows of `player_id, name, team`."""
    found = candidates(typed, players)
    found = found.filter(pl.col("fit") == pl.min("fit"))
    if found["player_id"].n_unique() != 1:
        raise not_one(typed, found, players)
    return str(found["player_id"][0])


def candidates(typed: str, players: pl.DataFrame) -> pl.DataFrame:
    """The rows that fit, with a lower `fit` for a better one.

    Part of a name will do, and "Name (BOS)" picks a team.
    """
    if len(by_id := players.filter(player_id=typed.strip())):
        return by_id.with_columns(fit=BY_ID)
    if placed := re.fullmatch(r"(.*\S)\s*\((.+)\)", typed.strip()):
        typed, players = (
            placed[1],
            players.filter(pl.col("team").str.to_lowercase() == placed[2].lower()),
        )
    names, words, best = players["name"].unique().to_list(), name_words(typed), dict[str, int]()
    for fit, fits in reversed(_FITS.items()):
        best |= {name: fit for name in names if fits(words, name_words(name))}
    fit_of = pl.col("name").replace_strict(best, default=None, return_dtype=pl.Int32)
    return players.with_columns(fit=fit_of).drop_nulls("fit")


def not_one(typed: str, found: pl.DataFrame, players: pl.DataFrame) -> InputError:
    """For a name that fits several players or none. It names those who could be meant."""
    found = found.unique("player_id", keep="last").sort("name", "player_id")
    if found.is_empty():
        names = {" ".join(name_words(name)): name for name in players["name"].unique()}
        near = [names[n] for n in get_close_matches(" ".join(name_words(typed)), names, 3, 0.7)]
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        return InputError(f"No player is called {typed!r}.{hint}")
    shown = found.head(MOST_CANDIDATES).select(
        pl.format("{} ({}, {})", "name", "team", "player_id")
    )
    more = f", or one of {len(found) - len(shown)} more" * (len(found) > len(shown))
    return InputError(
        f"{typed!r} could be {' or '.join(shown.to_series())}{more}. Give the full name or the id."
    )


def _is_initialled(typed: Words, name: Words) -> bool:
    return len(typed) > 1 and typed[1:] == name[1 : len(typed)] and name[0].startswith(typed[0])


_FITS: dict[int, Callable[[Words, Words], bool]] = {
    EXACT: lambda typed, name: "".join(typed) == "".join(name),
    BUT_FOR_A_SUFFIX: lambda typed, name: without_suffix(typed) == without_suffix(name),
    IN_PART: lambda typed, name: set(typed) <= set(name) or _is_initialled(typed, name),
}
