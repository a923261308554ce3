"""The TOML that would fit a league's config to a season, for a message to offer."""

import json
from collections.abc import Mapping, Sequence
from statistics import mode

from courtrank.transforms.league import League, Team
from courtrank.transforms.simulation.layout import LAST_ROUNDS, rounds_for
from courtrank.transforms.simulation.rules import Rules


def addition(league: League, lines: str) -> str:
    return f"add this to {league.user_file} in the data folder:\n\n{lines}"


def format_lines(year: int, games: Sequence[int]) -> str:
    """Rules to start from, for teams with these numbers of games."""
    qualifiers = min(len(games), 6 if len(games) >= 8 else 4 if len(games) >= 5 else 2)
    names = reversed(LAST_ROUNDS[: rounds_for(qualifiers)])
    return "\n".join(
        [
            "[[formats]]",
            f"first_season = {year}",
            f"games = {mode(games)}  # for each team",
            f"qualifiers = {qualifiers}  # if they do not fill the rounds, the top seeds get byes",
            'two_way = ["head_to_head", "points"]',
            'multi_way = ["head_to_head", "points"]',
            "rounds = [",
            *(f'  {{ name = "{name}", pattern = "H" }},' for name in names),
            "]",
            "# table_points = { win = 2, draw = 1, loss = 0 }  # to rank by league points",
        ]
    )


def length_lines(year: int, rules: Rules, listed: Mapping[str, int]) -> str:
    """A format under which each team's listed games are a whole season."""

    def fits(count: int, length: int) -> bool:
        return 0 <= length - count <= rules.most_filled

    usual = max(mode(listed.values()), 1)
    length = rules.games if fits(usual, rules.games) else usual
    odd = [f"{_text(code)} = {count}" for code, count in listed.items() if not fits(count, length)]
    lines = f"[[formats]]\nfirst_season = {year}\nlast_season = {year}\ngames = {length}"
    return lines + f"\nteam_games = {{ {', '.join(odd)} }}" * bool(odd or rules.team_games)


def team_lines(year: int, rules: Rules, new: Sequence[Team], gone: Sequence[Team]) -> str:
    """One team gone and one new is taken for a move. A ? stands for what only the user knows."""
    moved = gone[0] if len(new) == len(gone) == 1 else None
    entries = []
    for team in new:
        keys: dict[str, object] = {"code": team.code, "name": team.name, "first_season": year}
        if moved:
            keys["franchise"] = moved.lineage
        before = moved or team
        if rules.seed_by == "conference" or before.conference:
            keys["conference"] = team.conference or before.conference or "?"
        if rules.needs_divisions or before.division:
            keys["division"] = team.division or before.division or "?"
        entries.append(keys)
    entries += [{"code": team.code, "last_season": year - 1} for team in gone if not moved]
    return "\n\n".join(
        "\n".join(["[[teams]]", *(f"{key} = {_text(value)}" for key, value in keys.items())])
        for keys in entries
    )


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
