"""Find a team from what a person or a source calls it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from unicodedata import normalize

from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League, Team

Tier = Iterable[tuple[str, str]]  # of (spelling, code)
MOST_SUGGESTIONS = 4
_WORD = re.compile(r"[^ .,\-–_/()]+")
_APOSTROPHES = str.maketrans("", "", "'`’\u2018\u02bb")
_SHORT_FORMS = {"saint": "st", "state": "st", "mount": "mt", "and": "&"}
# Beside one of these, part of a name is another school's: Michigan State, Central Connecticut.
_QUALIFIER = re.compile(r"(?i)state|st\.?|tech|a&[mt]|central|middle|(north|south|east|west)(ern)?")


@lru_cache(maxsize=4096)  # each season's index folds the same names
def fold(name: str) -> str:
    """Letter case, spacing, full-width letters and a closing full stop make no new team."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


def short_names(name: str) -> list[str]:
    """A name's starts and ends, which hold its city and its nickname."""
    words = name.split()
    cuts = range(1, len(words))
    return [" ".join(part) for cut in cuts for part in (words[:cut], words[cut:])]


@lru_cache(maxsize=8192)
def loosened(name: str) -> str:
    """Without spacing, punctuation or Latin accents, and with Saint and State both as St."""
    return "".join(_words(name)).replace("state", "st")  # as in GoldenState


def synonyms(groups: Iterable[Sequence[str]]) -> Callable[[str], str]:
    """Gives a key that is the same for all the names of one group, however they are punctuated."""
    keys = {loosened(name): loosened(group[0]) for group in groups for name in group}
    return lambda name: keys.get(loosened(name), loosened(name))


class TeamIndex:
    """Tiers of (spelling, code). The first tier that knows a spelling decides, if it is sure."""

    def __init__(self, *tiers: Tier, key: Callable[[str], str] = fold) -> None:
        self._key, self._codes = key, dict[str, set[str]]()
        for tier in reversed(tiers):
            codes = defaultdict(set)
            for spelling, code in tier:
                codes[key(spelling)].add(code)
            self._codes.update(codes)

    def find(self, typed: str) -> str | None:
        codes = self.meanings(typed)
        return next(iter(codes)) if len(codes) == 1 else None

    def meanings(self, typed: str) -> set[str]:
        return self._codes.get(self._key(typed), set())

    def suggestions(self, typed: str) -> Sequence[str]:
        """What it could mean, or else the names that hold its words, and then those like it."""
        if codes := self.meanings(typed):
            return sorted(codes)[:MOST_SUGGESTIONS]
        words = {*_words(typed)}
        holding = sorted((s for s in self._codes if words and words <= {*_words(s)}), key=len)
        spellings = holding or get_close_matches(fold(typed), self._codes, MOST_SUGGESTIONS, 0.65)
        near = dict.fromkeys(code for name in spellings for code in sorted(self._codes[name]))
        return list(near)[:MOST_SUGGESTIONS]

    def hint(self, typed: str) -> str:
        near = self.suggestions(typed)
        return f" Did you mean {' or '.join(near)}?" if near else ""


class ForgivingIndex(TeamIndex):
    """For names that must mean one of these teams, and so cannot be some other's.

    A name that no tier has is tried `loosened`, then by the `groups` of synonyms, and as any of a
    team's names for its place followed by any for its nickname, as in "LA Sparks".
    """

    def __init__(
        self,
        *tiers: list[tuple[str, str]],
        teams: Iterable[Team] = (),
        groups: Sequence[Sequence[str]] = (),
    ) -> None:
        super().__init__(*tiers)
        self._teams, self._tiers, self._groups = teams, tiers, groups

    def meanings(self, typed: str) -> set[str]:
        return super().meanings(typed) or self._loose.meanings(typed)

    def suggestions(self, typed: str) -> Sequence[str]:
        meant = sorted(self.meanings(typed))[:MOST_SUGGESTIONS]
        return meant or TeamIndex(*self._tiers, self._alike).suggestions(typed)

    @cached_property
    def _alike(self) -> list[tuple[str, str]]:
        listed = TeamIndex(*self._tiers, key=loosened)
        return [
            (name, code)
            for group in self._groups
            for code in next(filter(None, map(listed.meanings, group)), ())
            for name in group
        ]

    @cached_property
    def _loose(self) -> TeamIndex:
        pairs = [(spelling, team.code) for team in self._teams for spelling in _pairings(team)]
        return TeamIndex(*self._tiers, self._alike, pairs, key=loosened)


def team_index(
    league: League, season: int, *, with_former_names: bool = True, others: Iterable[Team] = ()
) -> TeamIndex:
    """Of the teams that config lists, and any `others` that it should."""
    teams = [*league.teams_in(season).values(), *others]
    codes = [(team.code, team.code) for team in teams]
    names = [(spelling, team.code) for team in teams for spelling in (team.name, *team.aliases)]
    if not league.lists_all_teams:  # "Utah" is not short for a listed "Utah Tech"
        return TeamIndex(codes, names)
    shortened = [(spelling, team.code) for team in teams for spelling in _sure_parts(team.name)]
    other_eras = _other_eras(league, season, with_former_names)
    return ForgivingIndex(codes, names, shortened, other_eras, teams=teams)


def playing_index(league: League, codes: Iterable[str], aliases: Tier) -> TeamIndex:
    """Of the teams that play in a league with no full list. No part of a name stands for it."""
    configured = [(s, t.code) for t in league.teams for s in (t.code, t.name, *t.aliases)]
    playing = [(code, code) for code in codes]
    return ForgivingIndex(playing, configured, list(aliases), groups=league.spellings)


def find_conference(league: League, names: Collection[str], typed: str) -> str:
    """A closing word such as Conference or League may be left out, or added."""
    tiers = [(name, name) for name in names], [(_without_kind(name), name) for name in names]
    index = ForgivingIndex(*tiers, groups=_conference_groups(league))
    if found := index.find(typed) or index.find(_without_kind(typed)):
        return found
    hint = index.hint(_without_kind(typed)) or f" They are {', '.join(sorted(names))}."
    raise InputError(f"No {league.key} conference is called {typed!r}.{hint}")


def conference_key(league: League) -> Callable[[str], str]:
    """Gives a key that is the same for all of one conference's spellings."""
    if not league.conference_spellings:  # an American League need not be an American Association
        return fold
    key = synonyms(_conference_groups(league))
    return lambda name: key(_without_kind(name))


def _conference_groups(league: League) -> list[list[str]]:
    return [
        [_without_kind(name) for name in group if not name.isdigit()]
        for group in league.conference_spellings
    ]


def _without_kind(conference: str) -> str:
    return re.sub(r"(?i)^the | (conference|conf\.?|league|association)$", "", conference.strip())


def _sure_parts(name: str) -> list[str]:
    words, parts = name.split(), []
    for cut in range(1, len(words)):
        parts += [words[:cut]] * (not _QUALIFIER.fullmatch(words[cut]))
        # What follows State or Tech is a nickname, and what follows Central is a place.
        parts += [words[cut:]] * (cut > 1 or not _QUALIFIER.fullmatch(words[0]))
    return [" ".join(part) for part in parts]


def _other_eras(league: League, season: int, with_former_names: bool) -> list[tuple[str, str]]:
    """Some data sets use a franchise's present code or name for all of its history.

    A spelling that could mean another team is listed for both, which leaves it undecided.
    """
    playing = league.teams_in(season).values()
    heirs = {team.lineage: team.code for team in playing}
    taken = {s for team in league.teams if team.lineage not in heirs for s in _spellings(team)}
    pairs = []
    for team in league.teams:
        heir = heirs.get(team.lineage)
        if heir is None or not (with_former_names or team.last_season > season):
            continue
        place = "".join(short_names(team.name)[-2:-1])
        neighbours = [other for other in playing if place and place in other.name]
        for spelling in _spellings(team) - taken:
            pairs.append((spelling, heir))
            pairs += [(spelling, t.code) for t in neighbours if _could_shorten(spelling, t.name)]
    return pairs


def _spellings(team: Team) -> set[str]:
    return {team.code, team.name, *team.aliases}


def _pairings(team: Team) -> list[str]:
    parts, others = short_names(team.name), (team.code, *team.aliases)
    places, nicknames = (*parts[::2], *others), (*parts[1::2], *others)
    return [f"{place} {nickname}" for place in places for nickname in nicknames]


def _could_shorten(spelling: str, name: str) -> bool:
    """Its letters come in that order, as those of OKC do in New Orleans/Oklahoma City Hornets."""
    letters = iter(loosened(name))
    return all(letter in letters for letter in loosened(spelling))


def _words(name: str) -> list[str]:
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFKD", fold(name)))
    return [_SHORT_FORMS.get(word, word) for word in _WORD.findall(plain.translate(_APOSTROPHES))]
