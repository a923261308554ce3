"""Layouts, values and bad rows, on small text files."""

from datetime import date

import polars as pl
import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.schemas import LISTING
from testbed.shared import shared, shared_csv

HEADER = "date,home,away,home_score,away_score"
FIRST, SECOND = "2024-01-05,Owls,Foxes,102,99", "2024-01-20,Foxes,Bears,88,91"
RESULTS = [("Owls", "Foxes", 102, 99), ("Foxes", "Bears", 88, 91)]
SITE = "Date,Start (ET),Visitor/Neutral,PTS,Home/Neutral,PTS,,,Attend.,Arena,Notes"


def read(*lines, **options):
    return read_games("\n".join(lines).encode(), "games.csv", ReadOptions(**options)).rows


def results(games, *more):
    return games.select("home", "away", "home_score", "away_score", *more).rows()


def refusal(*lines, **options):
    with pytest.raises(InputError, match=r"^games\.csv: ") as caught:
        read(*lines, **options)
    return str(caught.value)


def with_column(name, text, **options):
    return read(f"{HEADER},{name}", f"{FIRST},{text}", **options)


def dated(*texts, **options):
    rows = (f'"{text}",Owls,Foxes,102,99' for text in texts)
    return [str(day) for day in read(HEADER, *rows, **options)["game_date"]]


def test_a_plain_file_leaves_unsaid_facts_null():
    games = read(HEADER, FIRST)
    assert games.schema == LISTING
    teams = ("Owls", "Foxes") * 2
    assert games.row(0) == (
        2,
        None,
        date(2024, 1, 5),
        *[None] * 3,
        *teams,
        102,
        99,
        True,
        True,
        *[None] * 13,
    )


@pytest.mark.parametrize(
    "header",
    [
        "Date,Home Team,Away Team,Home Score,Away Score",
        "GAME_DATE,TEAM_NAME_HOME,TEAM_NAME_AWAY,PTS_HOME,PTS_AWAY",
        "gameDate,homeTeam,visitorTeam,homePoints,visitorPoints",
        "Date,HomeTeam,AwayTeam,FTHG,FTAG",
        " Date (ET) ,Host,Guest,Host pts.,Guest pts.",
        "Date,Home,Road,Score,Score",
        "Date,Home,Away,PTS,PTS.1",
        "Date,Home.Neutral,Visitor.Neutral,PTS...4,PTS...5",
        "Date,Home,Away,score1,score2",
        ",Home,Away,Home,Away\nDate,Team,Team,Score,Score",
    ],
)
def test_usual_headers(header):
    assert results(read(header, FIRST, SECOND)) == RESULTS


def test_names_are_preferred_to_ids():
    games = read(f"home_id,away_id,{HEADER}", f"7,8,{FIRST}")
    assert results(games) == RESULTS[:1]


def test_the_column_flag_maps_by_name_or_position_and_can_ignore():
    columns = {"home": "us", "away": "Them", "home_score": "#4", "away_score": "#5", "stage": ""}
    games = read("Day,Us,Them,,,stage", f"{FIRST},muddy", columns=columns)
    assert results(games, "stage") == [(*RESULTS[0], None)]


@pytest.mark.parametrize(
    ("header", "columns", "message"),
    [
        ("date,us,away,home_score,away_score", {}, "--column home=HEADER"),
        ("date,home,away,x,y", {}, "no column for home_score, away_score"),
        ("date,home,away,home_score,y", {}, "no column for away_score"),
        (HEADER, {"home": "Us"}, "--column names 'Us'"),
        (HEADER, {"colour": "home"}, "is not one of: date, time, home"),
        (f"{HEADER},Host", {}, "could both be the home column.*--column 'home=#2'"),
    ],
)
def test_missing_and_doubtful_columns_name_the_flag(header, columns, message):
    with pytest.raises(InputError, match=message):
        read(header, FIRST, columns=columns)


def test_a_first_game_is_never_taken_for_the_header():
    columns = {name: f"#{n}" for n, name in enumerate(HEADER.split(","), 1)}
    assert "no header row" in refusal(FIRST, SECOND, columns=columns)


def test_the_sites_export_with_its_citation_dividers_and_unquoted_note():
    games = read(
        "--- When using SR data, please cite us and provide a link and/or a mention.",
        "",
        SITE,
        "April,April,April,April,April,April,April,April,April,April,April",
        "Wed Apr 12 2017,7:30p,Foxes,99,Owls,102,Box Score,OT,17000,The Barn,at Leeds, England",
        "Playoffs,,,,,,,,,,",
        SITE,
        "Sat Apr 15 2017,3:00p,Bears,91,Foxes,88,Box Score,,17000,The Den,",
        "May,,,,,,,,,,",
        "Mon May 1 2017,3:00p,Bears,,Foxes,,,,,The Den,",
        "Tue May 2 2017,3:00p,TBD,,Foxes,,,,,The Den,",
        "Tue Oct 17 2017,3:00p,Bears,,Owls,,,,,The Barn,",
        "Provided by Basketball-Reference.com: View Original Table",
    )
    assert results(games, "row", "stage", "arena") == [
        (*RESULTS[0], 5, None, "The Barn"),
        (*RESULTS[1], 8, "playoff", "The Den"),
        ("Foxes", "Bears", None, None, 10, "playoff", "The Den"),
        ("Owls", "Bears", None, None, 12, None, "The Barn"),
    ]


def test_pasted_tables_are_each_read_by_their_own_header():
    games = read(
        HEADER, FIRST, "date,away,away_score,home,home_score", "2024-01-20,Bears,91,Foxes,88"
    )
    assert results(games) == RESULTS


def test_a_divider_may_carry_a_row_number():
    games = read(f",{HEADER}", f"0,{FIRST}", "1" + ",Playoffs" * 5, f"2,{SECOND}")
    assert games["stage"].to_list() == [None, "playoff"]


def test_a_date_in_three_columns():
    games = read("Year,Month,Day,Home,Away,Score", "2024,3,4,A,B,9-8", "2024,Mar,5,B,A,9-8")
    assert games["game_date"].to_list() == [date(2024, 3, 4), date(2024, 3, 5)]


def test_a_fixture_with_no_date_yet_is_skipped():
    assert results(read(HEADER, FIRST, "TBD,Owls,Foxes,,")) == RESULTS[:1]


def test_a_result_without_scores_is_not_taken_for_a_footer():
    lines = ("date,winner,loser", "2024-01-05,A,B", "date,winner,loser", "last week,C,D")
    assert "1 row is bad, so nothing was loaded:\n  - row 4: 'last week'" in refusal(*lines)


def test_titles_name_the_stage_of_their_tables():
    games = read("Preseason", HEADER, FIRST, "", "2024 Playoffs", HEADER, SECOND)
    assert results(games, "stage") == [(*RESULTS[1], "playoff")]


def test_winner_and_loser_with_a_column_of_marks():
    games = read(
        "Rk,Date,Winner,Pts,,Loser,Pts",
        "1,2024-01-05,(3) Owls,102,,Foxes,99",
        "2,2024-01-20,Bears,91,@,Foxes,88",
        "3,2024-01-21,Bears,70,N,Owls,60",
        "4,2024-01-22,Bears,,@,Owls,",
    )
    assert results(games, "is_neutral") == [
        (*RESULTS[0], False),
        (*RESULTS[1], False),
        ("Bears", "Owls", 70, 60, True),
        ("Owls", "Bears", None, None, False),
    ]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("winner,loser", "Owls,Foxes", ("Owls", "Foxes", 1, 0, False, True)),
        ("winner,loser,neutral", "Owls,Foxes,no", ("Owls", "Foxes", 1, 0, False, True)),
        ("winner,loser,home", "Owls,Foxes,foxes", ("Foxes", "Owls", 0, 1, False, False)),
        ("loser,winner,score", "Foxes,Owls,102-99", (*RESULTS[0], True, True)),
        (
            "WTeam,WScore,LTeam,LScore,WLoc",
            "Foxes,9,Owls,8,A",
            ("Owls", "Foxes", 8, 9, True, False),
        ),
        ("team1,team2,score1,score2", "Owls,Foxes,102,99", (*RESULTS[0], True, True)),
        ("team1,team2,score1,score2,neutral", "Owls,Foxes,102,99,0", (*RESULTS[0], True, False)),
        ("Team A,Team B,Score A,Score B,Venue", "Owls,Foxes,102,99,Gym", (*RESULTS[0], True, True)),
        ("Team,,Opp,Result", "Foxes,@,Owls,L 102-99", (*RESULTS[0], True, False)),
        ("team,opp,pts,opp_pts,site", "Foxes,Owls,99,102,away", (*RESULTS[0], True, False)),
        ("home,away,score", "Owls,Foxes,102 – 99 (2OT)", (*RESULTS[0], True, None)),
        ("away,home,result", "Foxes,Owls,99:102", (*RESULTS[0], True, None)),
        ("home,away,score,location", "Owls,Foxes,102-99,Neutral", (*RESULTS[0], True, True)),
        ("home,away,winner,PtsW,PtsL", "A,B,B,102,99", ("A", "B", 99, 102, True, None)),
        ("winner,loser,home,home_pts,away_pts", "A,B,B,99,102", ("B", "A", 99, 102, True, False)),
        ("home,away,winner", "Owls,Foxes,FOXES", ("Owls", "Foxes", 0, 1, False, None)),
        ("home,away,result", "Owls,Foxes,H", ("Owls", "Foxes", 1, 0, False, None)),
        ("home,away,result", "Owls,Foxes,draw", ("Owls", "Foxes", 1, 1, False, None)),
        ("home,away,winner", "Owls,Foxes,", ("Owls", "Foxes", None, None, True, None)),
    ],
)
def test_other_layouts(header, row, expected):
    games = read(f"date,{header}", f"2024-01-05,{row}")
    assert results(games, "has_margin", "is_neutral") == [expected]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("winner,loser,score", "Owls,Foxes,99-102", "the winner has the lower score"),
        ("home,away,score,winner", "Owls,Foxes,102-99,Foxes", "the winner has the lower score"),
        ("home,away,winner", "Owls,Foxes,Bears", "'Bears' is neither of the teams"),
        ("home,away,winner,PtsW,PtsL", "Owls,Foxes,,102,99", "neither of the teams"),
        ("home,away,score", "Owls,Foxes,102-", "not two numbers"),
    ],
)
def test_results_that_contradict_themselves(header, row, cause):
    assert cause in refusal(f"date,{header}", f"2024-01-05,{row}")


@pytest.mark.parametrize(
    ("column", "texts", "field", "value"),
    [
        ("stage", ["Regular Season", "REG", "regular.", "Group A"], "stage", "regular"),
        ("Game Type", ["Playoffs", "post-season", "NBA Finals", "Semi-final"], "stage", "playoff"),
        ("stage", ["Play-In", "play_in", "Play-In Game", "Play-in Tournament"], "stage", "play_in"),
        ("stage", ["cup_final", "NBA Cup Final"], "stage", "cup_final"),
        ("stage", ["Playoffs - Round 1", "East First Round", "3rd place"], "stage", "playoff"),
        ("season_type", ["3"], "stage", "playoff"),
        ("playoffs", ["yes", "1"], "stage", "playoff"),
        ("type", ["indoor"], "stage", None),
        ("season", ["2024", "2023-24", "2023/2024", "23–24", "2024.0", '"2,024"'], "season", 2024),
        ("Neutral site?", ["1", "TRUE", "Yes", "y", "x", "1.0"], "is_neutral", True),
        ("neutral", ["0", "False", "no", "N", "0.0"], "is_neutral", False),
        ("neutral", ["", "NA"], "is_neutral", None),
        ("status", ["Scheduled", "STATUS_IN_PROGRESS"], "home_score", None),
        ("status", ["Final", "Final/OT"], "home_score", 102),
    ],
)
def test_optional_columns(column, texts, field, value):
    assert [with_column(column, text)[field].item() for text in texts] == [value] * len(texts)


def test_an_occasional_n_marks_a_neutral_floor():
    games = read(f"{HEADER},neutral", f"{FIRST},", f"{SECOND},N", f"{FIRST},")
    assert games["is_neutral"].to_list() == [None, True, None]


@pytest.mark.parametrize(
    ("column", "text"),
    [("stage", "Pre-Season"), ("status", "Postponed"), ("notes", "Protest; does not count")],
)
def test_games_that_do_not_count_are_skipped(column, text):
    assert results(read(f"{HEADER},{column}", f"{FIRST},", f"{SECOND},{text}")) == RESULTS[:1]


@pytest.mark.parametrize(
    ("column", "text"),
    [("stage", "muddy"), ("neutral", "maybe"), ("season", "2022"), ("season", "2022-24")],
)
def test_an_unreadable_optional_value_names_the_flag_that_ignores_it(column, text):
    assert f"--column {column}=" in refusal(f"{HEADER},{column}", f"{FIRST},{text}")


@pytest.mark.parametrize(
    "text",
    [
        *("2024-1-31", "2024/01/31", "20240131", "45322", "45322.8125", "31/01/2024", "1/31/24"),
        *("31.01.2024", "31-Jan-24", "31JAN2024", "Wed, Jan 31, 2024", "2024年1月31日"),
        *("Wednesday, January 31st, 2024 at 7 p.m. ET", "1/31/2024 7:30 PM", "2024-01-31T23:30"),
        *("2024-01-31T00:00Z", "2024-01-31 03:30:00+01:00", "Wed, 31 Jan 2024 02:00:00 GMT"),
    ],
)
def test_date_spellings(text):
    assert dated(text) == ["2024-01-31"]


def test_one_order_holds_for_the_whole_file():
    assert dated("03/04/2024", "13/04/2024") == ["2024-04-03", "2024-04-13"]
    assert dated("03/04/2024", "03/13/2024") == ["2024-03-04", "2024-03-13"]
    assert dated("03/04/2024", date_order="dmy") == ["2024-04-03"]
    assert dated("03/03/2024", "11/1/46", date_order="mdy") == ["2024-03-03", "1946-11-01"]
    assert dated("30/12/23", "02/01/24") == ["2023-12-30", "2024-01-02"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["03/04/2024", "05/04/2024"], "--date-order dmy or --date-order mdy"),
        (["13/04/2024", "14/04/2024", "04/15/2024"], "row 4: '04/15/2024' is not a date in"),
        (["24/01/05", "24/01/19"], "the day or the year first"),
        (["2024-04-01 00:00:00", "13/01/2024"], "Excel may have swapped"),
    ],
)
def test_doubtful_dates_are_refused(texts, message):
    with pytest.raises(InputError, match=message):
        dated(*texts)


@pytest.mark.parametrize(
    ("header", "cells", "zone", "local_time", "starts_at"),
    [
        ("date", "2024-01-31T00:30Z", None, "00:30", "31 00:30"),
        ("date", "2024-01-31T00:00Z", None, "00:00", "31 00:00"),
        ("date", "2024-01-31 03:30:00+05:30", "UTC", "03:30", "30 22:00"),
        ("date", "2024-01-31T00:00:00.000Z", None, None, None),
        ("date", "2024-01-31 00:00:00", "UTC", None, None),
        ("date", "1/31/2024 12:00:00 AM", "UTC", None, None),
        ("date", "31/01/2024 19:30", None, "19:30", None),
        ("date", "31/01/2024 19:30", "Australia/Sydney", "19:30", "31 08:30"),
        ("date_utc", "2024-01-31 02:00", "Asia/Tokyo", "02:00", "31 02:00"),
        ("date,time", "2024-01-31,6:30 PM", None, "18:30", None),
        ("date,Start Time", "2024-01-31,7 pm", None, "19:00", None),
        ("date,time", "2024-01-31,2:30", None, "02:30", None),
        ("date,time", "2024-01-31,TBD", "UTC", None, None),
        ("date,time", "2024-01-31 00:00:00,1899-12-31 19:30:00", None, "19:30", None),
        ("date,Time (UTC)", "2024-01-31,02:00", None, "02:00", "31 02:00"),
        ("date,Start (ET)", "2024-01-31,10:30p", "UTC", "22:30", "01 03:30"),
        ("date,start_time", "2024-01-31,2024-02-01T00:30Z", None, None, None),
    ],
)
def test_times_stay_as_typed_and_become_moments_only_with_a_zone(
    header, cells, zone, local_time, starts_at
):
    games = read(f"{header},home,away,score", f"{cells},Owls,Foxes,90-80", time_zone=zone)
    times = pl.col("local_time").dt.strftime("%R"), pl.col("starts_at").dt.strftime("%d %R")
    assert games.select("game_date", *times).row(0) == (date(2024, 1, 31), local_time, starts_at)


def test_several_midnights_are_plain_dates_but_one_among_other_times_is_a_time():
    def starts(*stamps):
        return read(HEADER, *(f"{stamp},A,B,90,80" for stamp in stamps))["starts_at"].count()

    assert starts("2024-01-30T00:00Z", "2024-01-30T00:00Z") == 0
    assert starts("2024-01-30 00:00:00 UTC", "2024-01-31 00:30:00 UTC") == 2


def test_small_hours_need_a_time_zone():
    lines = (
        "Match Number,Round Number,Date,Location,Home Team,Away Team,Result",
        "1,1,24/10/2023 23:30,Ball Arena,Denver Nuggets,Los Angeles Lakers,119 - 107",
        "2,1,25/10/2023 02:00,Chase Center,Golden State Warriors,Phoenix Suns,104 - 108",
    )
    assert "--time-zone" in refusal(*lines)
    assert "--time-zone" in refusal(f"{HEADER},time", f"{FIRST},23:30", f"{SECOND},02:00")
    days = read(*lines, time_zone="UTC")["starts_at"].dt.convert_time_zone("America/New_York")
    assert days.dt.date().to_list() == [date(2023, 10, 24)] * 2
    with pytest.raises(InputError, match="--time-zone Mars/Olympus"):
        ReadOptions(time_zone="Mars/Olympus")


BAD_ROWS = {
    "2024-01-06,Owls,OWLS,90,80": "'Owls' plays itself",
    "2024-01-06,Owls,Bears,90,": "only one of the two scores",
    "2024-01-06,Owls,Bears,-90,80": "'-90' is not a whole number",
    "2024-01-06,Owls,Bears,90.5,80": "'90.5' is not a whole number",
    "2024-01-06,Owls,Bears,1e999,80": "'1e999' is not a whole number",
    "2024-01-06,Owls,Bears,9O,80": "'9O' is not a number",
    "2024-01-06,Owls,Bears,1020,80": "a score of 1020 is far above",
    "2024-01-06,Owls,Bears,100,100": "tied, 100-100. If this league has draws, pass --allow-draws",
    "2024-01-06,Owls,Bears,0,0": "the score is 0-0",
    "2024-02-30,Owls,Bears,90,80": "'2024-02-30' is not a possible date",
    "0224-01-06,Owls,Bears,90,80": "'0224-01-06' is not a possible date",
    "Jan 6,Elks,Hens,90,80": "'Jan 6' is not a possible date",
    "soon,Owls,Bears,,": "'soon' is not a possible date",
    ",Owls,Bears,90,80": "the date is missing",
    "2024-01-06,,Bears,90,80": "a team is missing",
    "2024-01-06,,,90,80": "a team is missing",
    "2024-01-06,#REF!,Bears,90,80": "a team is missing",
    "2024-01-06,Owls,Bears,90,5,80": "more fields than the header",
    "2024-01-06,Owls,90,80": "fewer fields than the header",
}


@pytest.mark.parametrize(("row", "cause"), BAD_ROWS.items())
def test_a_bad_row_is_named_with_its_cause(row, cause):
    line = refusal(HEADER, FIRST, "", row, SECOND).splitlines()[1]
    assert line.startswith("  - row 4: ") and cause in line


def test_all_bad_rows_are_reported_together():
    message = refusal(HEADER, FIRST, *BAD_ROWS)
    assert all(f"row {n}: " in message for n in range(3, 3 + len(BAD_ROWS)))


def test_shifted_fields_are_caught_where_they_would_still_parse():
    lines = (f"{HEADER},neutral", f"{FIRST},0", f"{SECOND},0", "2024-01-21,Owls,Bears,90,1")
    assert "row 4: it has fewer fields" in refusal(*lines)
    lines = ("date,winner,loser,note", "2024-01-05,A,B,", "2024-01-06,B,A,", "2024-01-07,C, DC,A,")
    assert "row 4: it has more fields" in refusal(*lines)


def test_a_fixture_may_leave_off_its_score_fields():
    games = read(HEADER, FIRST, SECOND, "2024-01-21,Owls,Bears")
    assert results(games) == [*RESULTS, ("Owls", "Bears", None, None)]


@pytest.mark.parametrize(
    ("usual", "tie", "allows_draws", "is_accepted"),
    [
        ("102,99", "100,100", True, True),
        ("102,99", "0,0", True, True),
        ("102,99", "100,100", None, False),
        ("3,1", "2,2", None, True),
        ("3,1", "0,0", None, True),
        ("3,1", "2,2", False, False),
        ("3,1", "0,0", False, False),
        ("34,28", "30,30", None, True),
        ("34,28", "0,0", None, False),
        ("0,0", "0,0", None, False),
    ],
)
def test_ties(usual, tie, allows_draws, is_accepted):
    lines = (HEADER, f"2024-01-05,A,B,{usual}", f"2024-01-06,B,A,{tie}")
    if is_accepted:
        assert read(*lines, allows_draws=allows_draws)["home_score"][1] == int(tie.split(",")[0])
    else:
        assert "--allow-draws" in refusal(*lines, allows_draws=allows_draws)


def test_duplicates_stay_and_names_stay_text():
    row = "2024-01-05,007,NA,102.0,99"
    assert results(read(HEADER, row, row)) == [("007", "NA", 102, 99)] * 2
    guarded = "2024-01-05,'=1+1,<b>[red]x,102,99"
    assert results(read(HEADER, guarded)) == [("=1+1", "<b>[red]x", 102, 99)]


@pytest.mark.parametrize(
    ("path", "listed", "played", "first_home"),
    [
        ("exports/site_export_2010.csv", 1230, 1230, "Cleveland Cavaliers"),
        ("exports/site_export_2017.csv", 1230, 1230, "Cleveland Cavaliers"),
        ("exports/site_export_2020_partial.csv", 1229, 25, "Toronto Raptors"),
        ("exports/sportsref_download.xls", 93, 93, "Milwaukee Bucks"),
        ("exports/browser_saved_cp1252.html", 104, 104, "CLE"),
        ("pages/site/wnba/years/2024_games.html", 262, 262, "CON"),
    ],
)
def test_real_exports(path, listed, played, first_home):
    games = read_games(shared(path).read_bytes(), path, ReadOptions(allows_draws=False)).rows
    assert (len(games), games["home_score"].count(), games["home"][0]) == (
        listed,
        played,
        first_home,
    )


@pytest.mark.parametrize("name", ["nba_games.csv", "wnba_games.csv", "ncaa_men_games.csv"])
def test_real_results_match_a_plain_reading(name):
    games = read_games(
        shared(f"data/{name}").read_bytes(), name, ReadOptions(allows_draws=False)
    ).rows
    plain = shared_csv(name).rename({"date": "game_date", "neutral": "is_neutral"})
    plain = plain.with_columns(pl.col("is_neutral") == 1)
    assert games.select(plain.columns).cast(plain.schema).equals(plain)


def test_far_years_are_typos_unless_the_file_reaches_them_one_by_one():
    def read_years(*years):
        rows = "".join(f"{year}-01-13,Owls,Foxes,90,80\n" for year in years)
        return read_games(
            f"date,home,away,home_score,away_score\n{rows}".encode(), "", ReadOptions()
        ).rows

    assert len(read_years(*range(2099, 2104))) == 5
    with pytest.raises(InputError, match="'2204-01-13' is not a possible date"):
        read_years(2024, 2204)
