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


def test_a_list_that_is_cut_short_is_doubted_in_either_order(courtrank, tmp_path):
    games = courtrank.file("games.csv", GAMES)
    teams = courtrank.file("teams.csv", "season,team,conference\n2024,#1 Owls*,East\n")
    doubt = "the list has 1 team, which makes outsiders of 3 that play as much: Bears, Elks, Foxes"
    courtrank("import", games)
    assert doubt in courtrank.fails("import", "--teams", teams)
    other = Command(tmp_path / "other")
    other("import", "--teams", teams)
    assert doubt in other("import", games).err


def test_a_list_makes_no_outsiders_where_config_has_every_team(courtrank):
    listed = "".join(
        f'[[teams]]\ncode = "{team}"\nname = "{team}"\n' for team in [*PLACED, "Guests"]
    )
    courtrank.file("home/leagues/office.toml", listed)
    courtrank("import", courtrank.file("games.csv", GAMES))
    courtrank(
        "import", "--teams", courtrank.file("t.csv", "season,team,conference\n2024,Owls,East")
    )
    rows = courtrank.rows("SELECT count(*), count(conference) FROM teams WHERE is_member")
    assert rows == [(5, 1)]


def test_tables_are_of_members_and_a_forecast_says_who_is_not_one(courtrank):
    courtrank.file("home/leagues/office.toml", "resumes = { bubble = 3, contender = 1 }")
    courtrank("import", "--teams", courtrank.file("teams.csv", TEAMS))
    courtrank("import", courtrank.file("games.csv", GAMES + "2024-01-14,Elks,Guests,90,50\n"))
    for macro in ("luck", "schedule_strength", "resumes"):
        teams = courtrank.rows(f"SELECT team FROM {macro}('2024-01-14', league := 'office')")
        assert sorted(team for (team,) in teams) == sorted(PLACED), macro
    assert "Guests is an opponent from outside office" in courtrank("predict", "Owls", "Guests").err
    assert "outside" not in courtrank("predict", "Owls", "Elks").err
    best = "SELECT team, wins_above_bubble, strength_of_record FROM resume_history "
    team, wins, strength = courtrank.rows(best + "ORDER BY as_of DESC, 2 DESC")[0]
    shown = courtrank("resumes", "--top", "1").out.splitlines()[-1].split()
    assert (shown[1], shown[-2], shown[-1]) == (team, f"{wins:+.2f}", f"{strength:.1%}")


def test_a_first_college_season_says_while_its_members_are_provisional(courtrank):
    games, college = courtrank.file("games.csv", GAMES), ("--league", "ncaam")
    assert "members of 2024 are provisional" in courtrank("import", games, *college).err
    said = courtrank("import", "--teams", courtrank.file("teams.csv", TEAMS), *college).err
    assert "provisional" not in said


def test_a_rule_for_a_misspelt_team_is_an_error(courtrank):
    rules = '[[formats]]\nfirst_season = 2024\nranked_last = ["Owl"]\n'
    courtrank.file("home/leagues/office.toml", rules)
    said = courtrank.fails("import", courtrank.file("games.csv", GAMES))
    assert "`ranked_last` in [[formats]] names 'Owl', which has no game. Did you mean Owls" in said
