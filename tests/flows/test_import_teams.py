"""`import --teams`: who belongs to a league, and in which conference."""

from itertools import permutations

import pytest

from courtrank.config.league_files import load_league
from courtrank.reading.history import History
from courtrank.warehouse.reader import Reader
from testbed.command import Command

PAIRS = [*permutations(["Owls", "Foxes", "Bears", "Elks"], 2), ("Owls", "Guests")]
GAMES = "date,home,away,home_score,away_score\n" + "".join(
    f"2024-01-{day:02},{home},{away},{70 + day},{60 if home < away else 99}\n"
    for day, (home, away) in enumerate(PAIRS, 1)
)
TEAMS = "season,team,conference\n2024,owls,East\n2024,Foxes,east\n2024,Bears,West\n2024,Elks,West\n"
PLACED = {"Bears": "West", "Elks": "West", "Foxes": "East", "Owls": "East"}


@pytest.fixture(autouse=True)
def office(monkeypatch):
    monkeypatch.setenv("COURTRANK_LEAGUE", "office")


def members(courtrank):
    with Reader.open(courtrank.warehouse) as reader:
        league = History.read(reader, load_league("office")).league
    assert not league.lists_all_teams
    return {code: t.conference for code, t in league.teams_in(2024).items() if t.is_member}


def test_a_list_counts_in_either_order_and_goes_when_it_is_undone(courtrank, tmp_path):
    games, teams = courtrank.file("games.csv", GAMES), courtrank.file("teams.csv", TEAMS)
    courtrank("import", games)
    assert "4 teams in 2024" in courtrank("import", "--teams", teams, "--dry-run").err
    assert members(courtrank) == {}
    courtrank("import", "--teams", teams)
    other = Command(tmp_path / "other")
    other("import", "--teams", teams)
    other("import", games)
    assert members(courtrank) == members(other) == PLACED
    tables = ("teams", "standings", "ratings")
    assert courtrank.newest(*tables) == other.newest(*tables)
    courtrank("forget", "--file", "teams.csv", "--yes")
    assert members(courtrank) == {}
    assert courtrank.value("SELECT count(conference) FROM teams") == 0


def test_a_misspelt_name_makes_no_member_an_outsider(courtrank):
    teams = courtrank.file("teams.csv", TEAMS.replace("Bears", "Baers"))
    courtrank("import", "--teams", teams)
    doubt = "has Baers, with no game, and lacks Bears"
    assert doubt in courtrank("import", courtrank.file("games.csv", GAMES)).err
    assert members(courtrank) == PLACED | {"Bears": None}


def test_a_rule_for_a_misspelt_team_is_an_error(courtrank):
    rules = '[[formats]]\nfirst_season = 2024\nranked_last = ["Owl"]\n'
    courtrank.file("home/leagues/office.toml", rules)
    said = courtrank.fails("import", courtrank.file("games.csv", GAMES))
    assert "`ranked_last` in [[formats]] names 'Owl', which has no game. Did you mean Owls" in said
