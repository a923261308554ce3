"""Which team a spelling means in a season."""

from functools import cache

import msgspec
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.games.names import fold, loosened, playing_index, team_index
from courtrank.transforms.league import League, Team
from tests.support.college import real_women

packaged = cache(load_league)


@pytest.mark.parametrize(
    ("key", "season", "meanings"),
    [
        ("nba", 2024, {"L.A. Clippers": "LAC", "L.A. Lakers": "LAL", "GoldenState": "GSW"}),
        ("nba", 2024, {"Portland Trailblazers": "POR", "Philadelphia Sixers": "PHI"}),
        ("nba", 2024, {"Cavs": "CLE", "Mavs": "DAL", "Wolves": "MIN", "Twolves": "MIN"}),
        ("nba", 2024, {"N.Y. Knicks": "NYK", "OKC Thunder": "OKC", "san-antonio-spurs": "SAS"}),
        ("nba", 2024, dict.fromkeys(["L.A.", "LosAngeles", "Boston Lakers", "14", "..", ""])),
        ("nba", 1996, {"Sonics": "SEA", "Seattle Sonics": "SEA", "Seattle Super Sonics": "SEA"}),
        ("nba", 1996, {"OKC": "SEA", "1610612760": "SEA", "1610612766": "CHH"}),
        ("nba", 2006, {"1610612760": "SEA", "1610612766": "CHA", "1610612740": "NOK"}),
        ("nba", 2006, {"OKC": None, "O.K.C.": None, "Oklahoma City": None, "OKC Hornets": "NOK"}),
        ("nba", 2016, {"CHH": None, "Charlotte Hornets": "CHO", "NOJ": "UTA"}),
        ("nba", 1980, {"LAC": "SDC", "1610612746": "SDC"}),
        ("nba", 1960, {"PHI": None, "GSW": "PHW", "1610612755": "SYR"}),
        ("wnba", 2024, {"LA Sparks": "LAS", "L.A. Sparks": "LAS", "NY Liberty": "NYL"}),
        ("wnba", 2024, {"Vegas Aces": "LVA", "1611661323": "CON", "HOU": None, "Comets": None}),
        ("wnba", 2005, {"HOU": "HOU", "1611661316": "HOU", "1611661319": "SAS"}),
        ("wnba", 2027, {"Houston": "HOU", "1611661323": "HOU", "1611661316": None}),
    ],
)
def test_what_a_spelling_means(key, season, meanings):
    index = team_index(packaged(key), season)
    assert {typed: index.find(typed) for typed in meanings} == meanings


def test_an_undecided_code_suggests_both_teams():
    assert team_index(packaged("nba"), 2006).hint("OKC") == " Did you mean NOK or SEA?"


@pytest.mark.parametrize(("key", "first"), [("nba", 1955), ("wnba", 1997)])
def test_every_team_has_one_id_and_every_listed_spelling_finds_it(key, first):
    for season in range(first, 2028):
        index = team_index(packaged(key), season)
        for team in packaged(key).teams_in(season).values():
            assert [len(alias) for alias in team.aliases if alias.isdigit()] == [10]
            assert {index.find(name) for name in (team.name, *team.aliases)} == {team.code}


def test_an_open_league_takes_only_the_spellings_that_it_lists():
    teams = [{"code": "Utah Tech", "name": "Utah Tech", "aliases": ["Dixie St."]}]
    league = msgspec.convert({"key": "x", "has_unlisted_teams": True, "teams": teams}, League)
    found = map(team_index(league, 2022).find, ("dixie st", "Utah", "Tech", "Utah-Tech"))
    assert list(found) == ["Utah Tech", None, None, None]
    assert fold("A.B. C") != fold("ABC")


def test_houston_continues_connecticut_and_not_the_first_comets():
    old, last, new = (packaged("wnba").teams_in(year) for year in (2008, 2026, 2027))
    assert new.keys() ^ last.keys() == {"CON", "HOU"}
    assert new["HOU"].lineage == last["CON"].lineage != old["HOU"].lineage


MEN = ["UConn", "Central Connecticut", "UNC", "North Carolina A&T", "St. John's (NY)", "Ole Miss"]
MEN += ["Mississippi State", "USC", "USC Upstate", "Miami (FL)", "Miami (OH)", "Ohio State"]
MEN += ["Michigan State", "Saint Mary's", "Mount St. Mary's", "San Jose State"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *{"Connecticut": "UConn", "north carolina": "UNC", "St Johns": "St. John's (NY)"}.items(),
        *{"Saint John’s": "St. John's (NY)", "Mississippi": "Ole Miss", "usc": "USC"}.items(),
        *{"Michigan St.": "Michigan State", "St. Marys": "Saint Mary's"}.items(),
        *{"San José St": "San Jose State", "Southern California": "USC"}.items(),
        *dict.fromkeys(["Miami", "Ohio", "Michigan", "State", "Mary's", "Carolina", ""]).items(),
    ],
)
def test_a_school_is_found_only_when_it_is_certain(typed, meant):
    assert playing_index(packaged("ncaam"), MEN, []).find(typed) == meant


def test_a_school_is_found_under_espns_spellings_too():
    find = real_women().known.teams(2025).find
    typed = ["UNC", "Miami (FL)", "St. John's (NY)", "Pitt", "App State", "IU Indy", "Ohio"]
    assert list(map(find, typed)) == [
        *("North Carolina", "Miami", "St. John's", "Pittsburgh"),
        *("Appalachian State", "IUPUI", "Ohio"),
    ]


def test_part_of_a_name_is_suggested_and_never_taken_for_another_school():
    index = playing_index(League("any"), MEN, [])
    assert (index.find("Connecticut"), index.find("Ohio St")) == (None, "Ohio State")
    assert index.hint("miami") == " Did you mean Miami (FL) or Miami (OH)?"
    assert playing_index(packaged("ncaam"), MEN, []).suggestions("Conneticut")[0] == "UConn"
    teams = (Team("CC", "Central Connecticut"), Team("MSU", "Michigan State Spartans"))
    find = team_index(League("listed", teams=teams), 2024).find
    assert list(map(find, ("Connecticut", "Michigan", "Spartans"))) == [None, None, "MSU"]


def test_no_packaged_spelling_is_in_two_groups():
    for groups in (packaged("ncaam").spellings, packaged("ncaam").conference_spellings):
        names = [name for group in groups for name in {*map(loosened, group)}]
        assert len(names) == len(set(names))
