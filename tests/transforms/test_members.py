"""Who belongs to a league, and under which name, by its source's rows."""

from datetime import date

import polars as pl
import pytest
from msgspec.structs import replace

from courtrank.transforms.league import League, Team
from courtrank.transforms.season import build_seasons
from courtrank.transforms.simulation.standings import standings
from tests.support.college import fetched, filed, loaded, packaged, real_women, womens_file
from tests.support.espn import as_parquet

HEADER = "date,home,away,home_score,away_score\n"


def espn(year, *pairs):
    """Each side is an id, a school and its conference's id."""
    rows = [
        {"game_id": 401_000_000 + 100 * year + n, "game_date": date(year, 1, n), "season_type": 2}
        | {"status_type_name": "STATUS_FINAL", "neutral_site": False}
        | {"home_score": 70 + n, "away_score": 60}
        | {
            f"{side}_{part}": value
            for side, (id_, name, conference) in zip(("home", "away"), pair, strict=True)
            for part, value in {
                "id": id_,
                "location": name,
                "abbreviation": name[:3],
                "display_name": f"{name} Cats",
                "conference_id": conference,
            }.items()
        }
        for n, pair in enumerate(pairs, 1)
    ]
    return as_parquet(pl.DataFrame(rows))


def teams_of(result):
    return sorted({*result.games["home"], *result.games["away"]})


def test_the_real_files_give_division_one_and_its_conferences():
    earlier, later = real_women().members(2024), real_women().members(2025)
    # 359 have a conference's id in 2024, and Dayton plays a whole season without one.
    assert (len(earlier), len(later)) == (360, 362)
    assert later.keys() - earlier.keys() == {"Mercyhurst", "West Georgia"}
    assert [earlier[team] for team in ("Dayton", "Chicago State", "UCLA")] == [
        *("Atlantic 10 Conference", "Independent", "Pac-12 Conference")
    ]
    assert list(later.values()).count("Big Ten Conference") == 18
    names = {team.code: team.name for team in real_women().league.teams_in(2025).values()}
    assert names["IUPUI"] == "IU Indianapolis" and names["Appalachian State"] == "App State"


def test_a_file_that_is_imported_says_what_it_does_when_it_is_fetched():
    imported = loaded(packaged("ncaaw"), filed(womens_file(2024)))
    assert imported.members(2024) == real_women().members(2024)
    assert imported.league.brackets == real_women().league.brackets[:68]


def test_conference_records_leave_out_the_conference_tournament():
    league, games = real_women().league, real_women().games.filter(season=2024)
    table = standings(build_seasons(games, league)[2024], league).filter(as_of=date(2024, 4, 7))
    records = {team: rest for team, *rest in table.select("team", "^conference_[wl].*$").rows()}
    assert [records[team] for team in ("South Carolina", "Iowa", "Dayton", "Chicago State")] == [
        *([16, 0], [15, 3], [5, 13], [None, None])
    ]


def test_an_early_file_names_conferences_before_any_of_their_games():
    rows = espn(2027, ((1, "Elm", 7), (2, "Oak", 88)), ((1, "Elm", 7), (3, "Ash", None)))
    members = loaded(packaged("ncaaw"), fetched(rows, 2027)).members(2027)
    assert members == {"Elm": "Big Ten Conference", "Oak": "Conference 88"}


def test_a_guest_that_tours_all_season_is_no_member():
    elm, oak, guest = (1, "Elm", 7), (2, "Oak", 7), (3, "Ash", None)
    rows = espn(2027, *[(elm, guest), (oak, guest), (elm, oak)] * 8)
    assert sorted(loaded(packaged("ncaaw"), fetched(rows, 2027)).members(2027)) == ["Elm", "Oak"]


@pytest.mark.parametrize("numbers", [(1, 2), (2, 1)])
def test_a_renamed_school_is_one_team_in_any_order_of_loading(numbers):
    old = espn(2026, ((1, "Elm College", 7), (2, "Oak", 7)))
    new = espn(2027, ((1, "Elmwood", 7), (2, "Oak", 7)), ((9, "Elm College", None), (2, "Oak", 7)))
    result = loaded(packaged("ncaaw"), *map(filed, (old, new), numbers))
    assert teams_of(result) == ["Elm College", "Elm College (9)", "Oak"]
    assert result.league.teams_in(2027)["Elm College"].name == "Elmwood"
    assert result.known.teams(2027).find("elmwood") == "Elm College"
    named = replace(packaged("ncaaw"), teams=(Team("ELM", "Elmwood"),))
    assert teams_of(loaded(named, *map(filed, (old, new), numbers)))[0] == "ELM"


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_later_seasons_letter_case_leaves_a_code_alone(is_imported):
    old = espn(2026, ((1, "Unt Elm", 7), (2, "Oak", 7)))
    new = espn(2027, *[((1, "UNT Elm", 7), (2, "Oak", 7))] * 3)
    first = filed(old) if is_imported else fetched(old, 2026)
    assert teams_of(loaded(packaged("ncaaw"), first, fetched(new, 2027))) == ["Oak", "Unt Elm"]


def test_a_plain_file_and_the_source_spell_one_school_differently():
    plain = f"{HEADER}2026-01-05,UNC,Dixie St.,70,60\n2026-01-06,Saint Francis (PA),UNC,50,60\n"
    later = espn(
        2027,
        ((153, "North Carolina", 2), (3101, "Utah Tech", 30)),
        ((2598, "St. Francis (PA)", 19), (153, "North Carolina", 2)),
    )
    result = loaded(packaged("ncaaw"), filed(plain.encode()), fetched(later, 2027))
    assert teams_of(result) == sorted(result.members(2027))
    assert teams_of(result) == ["Dixie St.", "Saint Francis (PA)", "UNC"]


def test_two_spellings_in_one_season_of_one_file_stay_two_teams():
    rows = filed(f"{HEADER}2026-01-05,St. Thomas,St. Thomas-Minnesota,70,60\n".encode())
    assert len(teams_of(loaded(packaged("ncaam"), rows))) == 2
    rows = filed(f"{HEADER}2026-01-05,Penn,Owls,7,6\n2027-01-05,Pennsylvania,Owls,7,6\n".encode())
    assert len(teams_of(loaded(League("office"), rows))) == 3
