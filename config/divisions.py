"""Place a packaged league's teams in the divisions that its divisions.toml gives them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from courtrank.transforms.league import Team


class Division(Struct, frozen=True, forbid_unknown_fields=True):
    """Teams that are in a division from a season on, until a later entry moves them."""

    first_season: int
    teams: tuple[str, ...]
    name: str | None = None
    conference: str | None = None


def in_divisions(teams: Iterable[Team], divisions: Iterable[Division]) -> tuple[Team, ...]:
    """Each team, cut into one entry for each division that it has been in."""
    moves: dict[str, list[Division]] = defaultdict(list)
    for division in sorted(divisions, key=lambda entry: entry.first_season):
        for code in division.teams:
            moves[code].append(division)
    spells = []
    for team in teams:
        rest = team
        for move in moves[team.code]:
            place = move.conference, move.name
            if move.first_season > rest.last_season or place == (rest.conference, rest.division):
                continue
            if move.first_season > rest.first_season:
                spells.append(replace(rest, last_season=move.first_season - 1))
                rest = replace(rest, first_season=move.first_season)
            rest = replace(rest, conference=move.conference, division=move.name)
        spells.append(rest)
    return tuple(spells)
