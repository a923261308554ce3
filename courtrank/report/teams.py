"""What a team's panel says about it on the report's date."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from courtrank.report.figures import Chance, signed
from courtrank.report.league_day import LeagueDay, Row
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.names import find_conference, playing_index

# A player is called missing who usually gets this many minutes, and is unlikely to play.
REGULAR_MINUTES, LIKELY = 20, 0.5


def players(league_day: LeagueDay, *, is_over: bool) -> dict[str, list[Row]]:
    """By team, with the most minutes first. A season that is over has no game to miss."""
    if ROLES.players not in league_day.today:
        return {}
    snapshot_id = league_day.today[ROLES.players]["snapshot_id"]
    by_team = defaultdict(list)
    for row in league_day.rows("players", snapshot_id=snapshot_id, **league_day.key):
        is_regular = row["usual_minutes"] >= REGULAR_MINUTES
        by_team[row["team"]].append(
            {
                "name": row["name"],
                "value": signed(row["value"]),
                "minutes": f"{row['usual_minutes']:.0f}",
                "plays": str(Chance(row["p_plays"])),
                "missing": is_regular and row["p_plays"] < LIKELY and not is_over,
            }
        )
    return dict(by_team)


def packed(league_day: LeagueDay, sections: Row) -> list[Row]:
    facts = defaultdict(list)
    for team, label, text in _facts(league_day, sections):
        facts[team].append((label, text))
    aliases = [(name, team.team) for team in league_day.teams for name in team.aliases]
    index = playing_index(league_day.league, league_day.names, aliases)
    spellings = defaultdict(list)
    for name in chain(*league_day.league.spellings):
        spellings[index.find(name)].append(name)
    conference_names = _conference_names(league_day)
    return [
        {
            "code": team.team,
            "name": team.name,
            "label": league_day.labels[team.team],
            "conference": team.conference,
            "conference_names": conference_names.get(team.conference or "", []),
            "aliases": [name for name in team.aliases if not name.isdigit()] + spellings[team.team],
            "facts": facts[team.team],
            "players": sections["players"].get(team.team, []),
        }
        for team in league_day.teams
    ]


def _conference_names(league_day: LeagueDay) -> dict[str, list[str]]:
    """By conference: the names that `--conference` takes for it, with or without a last word."""
    league = league_day.league
    found: dict[str, list[str]] = {t.conference: [] for t in league_day.teams if t.conference}
    names = {*found, *(name for group in league.conference_spellings for name in group)}
    names |= {form for name in names for form in (name.rsplit(" ", 1)[0], f"{name} Conference")}
    for name in sorted(names):
        with suppress(InputError):
            found[find_conference(league, found, name)].append(name)
    return found


def _facts(league_day: LeagueDay, sections: Row) -> Iterator[tuple[str, str, str]]:
    odds = sections["odds"]
    for row in odds["teams"] if odds and odds["has_open_wins"] else []:
        wins = f"{row['expected_wins']:.0f} ({row['wins_low']}–{row['wins_high']})"
        yield row["team"], "Projected wins", wins
    for row in sections["resumes"]:
        above = f"{signed(row['wins_above_bubble'])}, ranked {row['rank']}"
        yield row["team"], "Wins above bubble", above
        yield row["team"], "Strength of record", str(Chance(row["strength_of_record"]))
    for row in sections["luck"]:
        yield row["team"], "Wins deserved", f"{row['deserved_wins']:.1f}"
    for row in sections["schedule"]:
        for part, label in (("played", "Opponents so far"), ("remaining", "Opponents to come")):
            if row[part] is not None:
                yield row["team"], label, signed(row[part], league_day.digits)
