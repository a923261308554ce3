from datetime import date

import pytest

from courtrank.demo.pages import season_pages
from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.bbref_schedule import month_links, parse_schedule, season_listing
from courtrank.transforms.parsers.bbref_standings import parse_standings
from testbed.shared import shared
from testbed.site import made_up

DIVIDER = "<tr class='thead'><th colspan='9'>Playoffs</th></tr>"
HEADER = (
    '<tr class="thead"><th data-stat="date_game">Date</th><th data-stat="home_pts">PTS</th></tr>'
)


def row(day="Tue, Oct 27, 2009", away="BOS", home="CLE", scores=(95, 89), note="", extra=""):
    def team(code):
        return f'<a href="/teams/{code}/2010.html">Team {code}</a>' if code else ""

    return (
        f'<tr><th data-stat="date_game"><a href="/x">{day}</a></th>{extra}'
        f'<td data-stat="visitor_team_name">{team(away)}</td>'
        f'<td data-stat="visitor_pts">{scores[0]}</td>\n'
        f'<td data-stat="home_team_name">{team(home)}</td><td data-stat="home_pts">{scores[1]}</td>'
        f'<td data-stat="game_remarks">{note}</td></tr>'
    )


def page(*rows):
    table = f'<table class="x" id="schedule"><tbody>{"".join(rows)}</tbody></table>'
    return f"<html>{table}</html>".encode()


def listing(*rows):
    return season_listing([parse_schedule(page(*rows))], 2010)


@pytest.mark.parametrize(
    ("written", "start"),
    [("7:30 pm", "27 23:30"), ("10:01p", "28 02:01"), ("12:00p", "27 16:00"), ("", None)],
)
def test_a_game_keeps_its_id_and_its_eastern_tip_off(written, start):
    cells = row(extra=f'<td data-stat="game_start_time">{written}</td>')
    game = listing(cells.replace('"date_game"', '"date_game" csk="200910270CLE"'))
    assert (game["starts_at"].dt.strftime("%d %R")[0], game["provider_id"][0]) == (
        *(start, "200910270CLE"),
    )


def test_cells_are_read_by_name_whatever_else_the_table_has():
    plain = listing(row(note="at Montréal"))
    assert plain.select("game_date", "home", "away", "home_score", "away_score", "note").row(0) == (
        *(date(2009, 10, 27), "CLE", "BOS", 89, 95, "at Montréal"),
    )
    assert (
        listing(HEADER, row(note="at Montréal", extra='<td data-stat="new">7</td>'))
        .drop("row")
        .equals(plain.drop("row"))
    )
    hidden = (
        page(row(note="at Montréal"))
        .replace(b"<table", b"<!--<table")
        .replace(b"</html>", b"--></html>")
    )
    assert season_listing([parse_schedule(hidden)], 2010).equals(plain)


@pytest.mark.parametrize(
    ("scores", "note", "expected"),
    [
        ((0, 20), "Forfeit", (20, 0, False)),
        (("", ""), "Team BOS forfeited", (1, 0, False)),
        ((0, 0), "BOS won by forfeit", (0, 1, False)),
        ((0, 0), "Forfeit", (None, None, True)),
    ],
)
def test_a_forfeit_is_a_win_with_no_margin(scores, note, expected):
    games = listing(row(scores=scores, note=note))
    assert games.select("home_score", "away_score", "has_margin").row(0) == expected


def test_fixtures_are_kept_and_placeholders_and_void_games_are_not():
    games = listing(
        row(scores=("", "")), row(home="", scores=("", "")), row(note="Protest; does not count")
    )
    assert games.select("home", "home_score").rows() == [("CLE", None)]


def test_dividers_carry_across_months_and_leave_the_rows_between_two_undecided():
    april = parse_schedule(page(row("Apr 1, 2010"), DIVIDER, row("Apr 2, 2010"), DIVIDER))
    may = parse_schedule(page(row("May 1, 2010")))
    assert season_listing([may, april], 2010)["stage"].to_list() == ["regular", None, "playoff"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (row(scores=(100, 100)), r"row 2 \(Tue, Oct 27, 2009, Team BOS at Team CLE\) has a tied"),
        (row(scores=(100, "")), "row 2 .* unreadable score"),
        (row(day="Feb 30, 2010"), "row 2 .* unreadable date"),
        (row(away="CLE"), "row 2 .* two teams"),
        (row().replace("home_pts", "pts"), "row 2 has no home_pts"),
    ],
)
def test_a_bad_row_is_named(bad, cause):
    with pytest.raises(InputError, match=cause):
        listing(row(), bad)


def test_only_this_seasons_linked_months_are_followed():
    stem = "/leagues/NBA_2020_games"
    months = [f"{stem}-october-2019.html", f"{stem}-july.html", f"{stem}-october-2020.html"]
    links = [
        *months[:2],
        f"https://elsewhere.invalid{months[2]}",
        "/leagues/NBA_2019_games-may.html",
        f"{stem}-playoffs.html",
    ]
    anchors = "".join(f'<a href="{link}">x</a>' for link in links)
    html = f'<a href="{stem}-june.html">x</a><div class="filter wide">{anchors}</div>'.encode()
    assert month_links(html, f"{stem}.html") == months
    first = parse_schedule(page(row("Oct 22, 2019")))
    assert [first.covers(month) for month in months] == [True, False, False]


def test_standings_read_the_same_with_a_table_saved_twice():
    html = season_pages(made_up(2022))["/leagues/NBA_2022_standings.html"]
    records, head_to_head = parse_standings(html)
    assert (len(records), records["wins"].sum(), head_to_head["losses"].sum()) == (30, 1230, 1230)
    assert records.row(0)[:4] == ("ALD", "Alderport Anchors", "East", "Harbor")
    twice = parse_standings(html + html.replace(b"<!--", b""))
    assert twice.records.equals(records) and twice.head_to_head.equals(head_to_head)


def test_other_real_markup():
    def read(name):
        return shared(f"pages/other/{name}.html").read_bytes()

    records, head_to_head = parse_standings(read("standings_mid_season"))
    assert records.filter(team="CLE").row(0) == (
        "CLE",
        "Cleveland Cavaliers",
        "East",
        "Central",
        13,
        0,
    )
    assert records["wins"].sum() == head_to_head["wins"].sum()
    for name, rows, played in (
        ("playoffs_in_progress", 87, 84),
        ("schedule_2018_markup_unplayed", 79, 0),
    ):
        games = season_listing([parse_schedule(read(name))], 2019)
        assert (len(games), games["home_score"].count()) == (rows, played)
    with pytest.raises(InputError, match="no schedule table"):
        parse_schedule(read("404"))
