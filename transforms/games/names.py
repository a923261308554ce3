"""Find a team from what a person or a source calls it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from unicodedata import normalize

from courtrank.transforms.league import League, Team

_SEPARATORS = str.maketrans("", "", " .,'’-–_/")


@lru_cache(maxsize=4096)  # each season's index folds the same names
def fold(name: str) -> str:
    """Letter case, spacing, full-width letters and a closing full stop make no new team."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


def short_names(name: str) -> list[str]:
    """A name's starts and ends, which hold its city and its nickname."""
    words = name.split()
    cuts = range(1, len(words))
    return [" ".join(part) for cut in cuts for part in (words[:cut], words[cut:])]


class TeamIndex:
    """Tiers of (spelling, code). The first tier that knows a spelling decides, if it is sure."""

    def __init__(self, *tiers: Iterable[tuple[str, str]]) -> None:
        self._codes: dict[str, set[str]] = {}
        for tier in reversed(tiers):
            codes = defaultdict(set)
            for spelling, code in tier:
                codes[fold(spelling)].add(code)
            self._codes.update(codes)

    def find(self, typed: str) -> str | None:
        codes = self._codes.get(fold(typed), set())
        return next(iter(codes)) if len(codes) == 1 else None

    def suggestions(self, typed: str) -> Sequence[str]:
        key = fold(typed)
        spellings = [key] if key in self._codes else get_close_matches(key, self._codes, 4, 0.65)
        return list(dict.fromkeys(c for near in spellings for c in sorted(self._codes[near])))[:4]

    def hint(self, typed: str) -> str:
        near = self.suggestions(typed)
        return f" Did you mean {' or '.join(near)}?" if near else ""


class ForgivingIndex(TeamIndex):
    """For a full list of teams, where a name that is not known cannot be some other team.

    A name that no tier has is tried without its spacing and punctuation, and as any of a team's
    names for its place followed by any for its nickname, as in "LA Sparks".
    """

    def __init__(self, teams: Iterable[Team], *tiers: list[tuple[str, str]]) -> None:
        super().__init__(*tiers)
        self._teams, self._tiers = teams, tiers

    def find(self, typed: str) -> str | None:
        if fold(typed) in self._codes:
            return super().find(typed)
        return self._run_together.find(_joined(typed))

    @cached_property
    def _run_together(self) -> TeamIndex:
        pairs = [(spelling, team.code) for team in self._teams for spelling in _pairings(team)]
        tiers = (*self._tiers, pairs)
        return TeamIndex(*([(_joined(name), code) for name, code in tier] for tier in tiers))


def team_index(league: League, season: int, *, with_former_names: bool = True) -> TeamIndex:
    teams = league.teams_in(season).values()
    codes = [(team.code, team.code) for team in teams]
    names = [(spelling, team.code) for team in teams for spelling in (team.name, *team.aliases)]
    if not league.lists_all_teams:  # "Utah" is not short for a listed "Utah Tech"
        return TeamIndex(codes, names)
    shortened = [(spelling, team.code) for team in teams for spelling in short_names(team.name)]
    other_eras = _other_eras(league, season, with_former_names)
    return ForgivingIndex(teams, codes, names, shortened, other_eras)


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
    letters = iter(_joined(name))
    return all(letter in letters for letter in _joined(spelling))


def _joined(name: str) -> str:
    return fold(name).translate(_SEPARATORS)
