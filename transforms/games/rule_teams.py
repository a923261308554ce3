"""Hold the teams that a league's rules name against its games, where it has no full list."""

from collections.abc import Collection, Mapping

from courtrank.transforms.errors import InputError
from courtrank.transforms.games.names import TeamIndex
from courtrank.transforms.league import League


def require_rule_teams(league: League, playing: Mapping[int, Collection[str]]) -> None:
    """A rule for a team that does not exist would silently do nothing. `playing` is by season."""
    if league.lists_all_teams or not league.formats:  # a full list is checked with the config
        return
    known = {team.code for team in league.teams}.union(*playing.values())
    for entry in league.formats:
        if not any(entry.first_season <= year <= entry.last_season for year in playing):
            continue
        for key, codes in entry.teams_named.items():
            if unknown := sorted(set(codes) - known):
                near = TeamIndex((code, code) for code in known).hint(unknown[0])
                raise InputError(
                    f"{league.user_file} in the data folder: `{key}` in [[formats]] names "
                    f"{unknown[0]!r}, which has no game.{near} Write it as the `teams` table does. "
                    "For a team that has yet to play, import its fixtures."
                )
