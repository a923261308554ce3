"""Files of other kinds than games, from their text to the rows that count."""

import re
from datetime import date, timedelta

import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.errors import InputError
from courtrank.transforms.kinds.box_scores import carried_lines, numbered
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.outcome import describe_import
from courtrank.transforms.kinds.players import find_player
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.league import League
from courtrank.transforms.parsers.files.box_scores import parse_box_scores
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.schemas import GAMES, conform
from testbed.shared import real_games, shared

OPENING = date(2024, 1, 13)
DAYS = [OPENING + timedelta(2 * n) for n in range(30)]
# The Owls are at home every other day, and win and lose in turn.
SEASON = conform(
    pl.DataFrame(
        {
            "game_id": [f"g{n}" for n in range(30)],
            "game_date": DAYS,
            "home_score": [20, 10] * 15,
        }
    ).with_columns(
        season=2024, home=pl.lit("Owls"), away=pl.lit("Foxes"), away_score=15, has_margin=True
    ),
    GAMES,
)
OFFICE = Known(League("office", game_minutes=4), SEASON)


def imported(name, *texts, known=OFFICE, force=False, **options):
    """The table after importing each text, and what the last import said."""
    kind, how = KINDS[name], ReadOptions(name="line", **options)
    readings = [kind.read(t.encode() if isinstance(t, str) else t, "f.csv", how) for t in texts]
    parts = (r.rows.with_columns(import_number=n) for n, r in enumerate(readings, 1))
    settled = kind.settled(conform(pl.concat(parts), kind.stored), known)
    said = describe_import(kind, settled, len(texts), "f.csv", force=force)
    return kind.table_rows(settled), "\n".join([readings[-1].summary, *said])


def teams(*names, known=OFFICE):
    return imported("teams", "\n".join(["season,team,conference", *names]), known=known)


def test_a_list_of_teams_says_what_does_not_match():
    table, said = teams("2024,OWLS,East", "2024,Owls,east")
    assert table.rows() == [(2024, "Owls", "East", None)]
    assert "but are outsiders: Foxes." in said
    assert "is loaded for Elks." in teams("2024,Owls,", "2024,Foxes,", "2024,Elks,")[1]
    with pytest.raises(InputError, match="has Foxs, with no game, and lacks Foxes"):
        teams("2024,Owls,East", "2024,Foxs,West", known=Known(OFFICE.league, SEASON.head(1)))
    with pytest.raises(InputError, match="row 3: Owls is already in another conference"):
        teams("2024,Owls,East", "2024,owls,West")


def test_an_opening_days_guest_is_not_taken_for_a_member_that_has_yet_to_play():
    names = (f"2024,{name},East" for name in ("Owls", "Elks", "Bees", "Ants"))
    assert len(teams(*names, known=Known(OFFICE.league, SEASON.head(1)))[0]) == 4


def forecasts(*texts, **options):
    return (
        imported("forecasts", *texts, **options)[0]
        .drop("season", "name", "draw_probability", "first_import")
        .rows()
    )


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("home_win_probability", "0.75", (0.75, None, None)),
        ("Home Win %", "75", (0.75, None, None)),
        ("Home Win Prob", "75 %", (0.75, None, None)),
        ("p_home", '"0,75"', (0.75, None, None)),
        ("home_margin,total_points", "3.5,210", (None, 3.5, 210)),
        ("Spread,O/U", "−3½,210", (None, 3.5, 210)),
        ("Home Line,Total", "+2,NA", (None, -2, None)),
        ("spread", "PK", (None, 0, None)),
    ],
)
def test_forecasts_as_people_write_them(header, cells, expected):
    assert forecasts(f"date,home,away,{header}\n13 Jan 2024,owls,Foxes,{cells}") == [
        ("g0", *expected)
    ]


def test_a_forecast_is_turned_to_our_home_side_and_dated_in_the_leagues_zone():
    text = "date,home,away,home_win_probability,home_margin,total_points\n"
    text += "2024-01-14T00:30Z,Foxes,Owls,0.25,-4,30"
    assert forecasts(text) == [("g0", 0.75, 4, 30)]


def test_where_games_are_drawn_a_chance_needs_that_of_a_draw():
    drawn = Known(OFFICE.league, SEASON.with_columns(home_score=15))
    text = "date,home,away,Home Win %,Draw %\n2024-01-13,Foxes,Owls,39,"
    table, _ = imported("forecasts", text + "25", known=drawn)
    assert table["home_win_probability", "draw_probability"].row(0) == pytest.approx((0.36, 0.25))
    for draw, message in (("", "Add a draw_probability"), ("70", "more than 1")):
        with pytest.raises(InputError, match=message):
            imported("forecasts", text + draw, known=drawn)


def test_a_later_import_replaces_only_its_own_games_and_says_what_it_left_out():
    header = "date,home,away,home_margin\n"
    later = "2024-01-15,Owls,Foxes,5\n2024-01-16,Owls,Foxes,6\n2025-01-16,Owls,Foxes,7"
    table, said = imported(
        "forecasts", f"{header}2024-01-13,Owls,Foxes,1\n2024-01-15,Owls,Foxes,2", header + later
    )
    assert table.select("game_id", "home_margin").rows() == [("g0", 1), ("g1", 5)]
    assert "1 row for matching no game:\n  - row 3: Foxes at Owls on 2024-01-16" in said
    assert "1 row outside the dates" in said
    assert "replaces 1 forecast" in said


def season_of(header, *values, shift=0):
    rows = (
        f"{day + timedelta(shift)},Owls,Foxes,{values[n % len(values)]}"
        for n, day in enumerate(DAYS)
    )
    return "\n".join([f"date,home,away,{header}", *rows])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (season_of("home_margin", -3, 3), "--column home_spread=HEADER"),
        (season_of("spread", 3, -3), "--column home_margin=HEADER"),
        (season_of("spread", *range(1, 16)), "the favourite's"),
        (season_of("home_win_probability", 0.3, 0.7), "the visitors' chances"),
        (season_of("home_win_probability", 1.5, 2.4), "neither from 0 to 1"),
        (season_of("home_win_probability", 0.6, 0.4, 55), "row 4: the chance"),
        (season_of("home_margin", 3, -3, shift=1), "no game matches 29 of its 30 rows"),
        (season_of("margin", 5, -5), "the result itself"),
        (season_of("margin,spread", "3,-3"), "could both be"),
        (season_of("home_margin", "soon"), "'soon' is not a number"),
        (season_of("total", 30) + "\n2024-01-13,Foxes,Owls,31", "two different forecasts"),
        (season_of("elo", 0.5), "--column home_win_probability=HEADER"),
    ],
    ids=lambda value: value[-25:],
)
def test_forecasts_that_cannot_be_meant_are_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        forecasts(text)


def test_real_lines_and_published_forecasts_join_the_real_games():
    known = Known(load_league("nba"), real_games().filter(pl.col("season") >= 2000))
    lines = shared("data/nba_lines.csv").read_bytes()
    table, said = imported("forecasts", lines, known=known)
    assert len(table) == lines.count(b"\n") - 2
    assert "MIA at ATL on 2007-12-19" in said  # protested, and finished in March
    assert table.join(known.games, "game_id", maintain_order="left").select(
        "home", "away", "home_margin", "total_points"
    ).row(0) == ("SAS", "POR", 13, 189.5)
    published = shared("data/nba_published_forecasts.csv").read_bytes()
    table, _ = imported(
        "forecasts", published, known=known, columns={"home_win_probability": "raptor"}
    )
    assert len(table) == 6264


def test_a_bracket_needs_only_seeds_and_teams():
    text = "The winter cup\n\nTeam;Seed\nfoxes;#1\nOwls;2nd\n\nDrawn by lot"
    assert imported("bracket", text, season=2024)[0].rows() == [
        (2024, None, 1, "Foxes", None),
        (2024, None, 2, "Owls", None),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2024,East,1,Owls,1\n2024,East,2,owls,1", "Owls is in 2024's bracket twice"),
        ("2024,East,1,Owls,1\n2024,East,2,Foxs,1", "Did you mean Foxes?"),
        ("2024,East,1,Owls,1\n2024,East,,Foxes,1", "row 3: the seed is missing"),
        ("2024,East,1,Owls,1\n2024,,2,Foxes,1", "row 3: the region is missing"),
        ("2024,East,1,Owls,1\n2024,east.,2,Foxes,2", "East already has another semifinal"),
        ("2024,East,0,Owls,1", "'0' is not a whole number"),
    ],
)
def test_a_faulty_bracket_is_refused(rows, message):
    with pytest.raises(InputError, match=re.escape(message)):
        imported("bracket", f"season,region,seed,team,semifinal\n{rows}")


def box(*lines, header="player_id,player", day=0):
    """The Owls' lines in a game that they end with 20 points, each player with a fifth of all."""
    rows = (f"{DAYS[day]},{22300001 + day},Owls,{line}" for line in lines)
    return "\n".join([f"date,game_id,team,{header},min,pts", *rows])


FIVE = [f"{n},Player {name},4,4" for n, name in enumerate("ABCDE")]


def test_a_box_score_keeps_who_sat_and_drops_repeats_and_totals():
    more = ["4,Player E,4,4", "9,Bench,DNP,", ",Team Totals,20,20"]
    table, _ = imported("box_scores", box("0,Player A,3:30,4", *FIVE[1:], *more))
    assert table.select("game_id", "team", "player_id", "minutes", "points").rows() == [
        ("g0", "Owls", "nba:0", 3.5, 4),
        *(("g0", "Owls", f"nba:{n}", 4, 4) for n in range(1, 5)),
        ("g0", "Owls", "nba:9", 0, None),
    ]


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        (["0,Player A,4,5", *FIVE[1:]], "have 21 points, but the team 20"),
        ([line.replace(",4,", ",0,") for line in FIVE], "the minutes add up to 0"),
        (["0,Player A,12,4", *FIVE[1:]], "one player has 12"),
        (["1,Player B,3,4", *FIVE[1:]], "one player has two lines"),
    ],
)
def test_a_box_score_that_fails_a_check_is_left_out_and_replaces_nothing(lines, fault):
    with pytest.raises(InputError, match=f"every row is left out.*{fault}"):
        imported("box_scores", box(*lines))
    table, _ = imported("box_scores", box(*FIVE), box(*lines), force=True)
    assert table.equals(imported("box_scores", box(*FIVE))[0])


@pytest.mark.parametrize(
    ("nba", "espn", "ids"),
    [
        (["Nikola Jokić"], ["Nikola Jokic"], ["nba:10"]),
        (["P.J. Tucker"], ["PJ Tucker"], ["nba:10"]),
        (["Otto Porter Jr."], ["Otto Porter"], ["nba:10"]),
        (["Nicolas Claxton"], ["Nic Claxton"], ["nba:10"]),
        (["Jalen Williams", "Jaylin Williams"], ["Jaylin Williams"], ["nba:11"]),
        (["Marcus Morris"], ["Markieff Morris"], ["espn:20"]),
        (["Chris Wright", "Chris Wright"], ["Chris Wright"], ["espn:20"]),
    ],
)
def test_one_player_has_one_id_across_providers_in_any_order(nba, espn, ids):
    early = box(*FIVE, *(f"{n},{name},," for n, name in enumerate(nba, 10)))
    late = box(*FIVE, f"20,{espn[0]},,", header="athlete_id,player", day=2)
    for files in ((early, late), (late, early)):
        table = imported("box_scores", *files)[0].filter(game_id="g2")
        assert list(table["player_id"]) == [*(f"nba:{n}" for n in range(5)), *ids]


@pytest.mark.parametrize(
    "spoil", [{"minutes": 0.0}, {"points": 0}, {"player_id": pl.lit("1"), "player": pl.lit("B")}]
)
def test_a_sound_side_outlasts_a_sources_bad_files_until_a_sound_one_comes(spoil):
    good = parse_box_scores(box(*FIVE).encode())
    bad, better, worse = (
        conform(good.with_columns(**change), good.schema)
        for change in (spoil, {"assists": 1}, {"points": 9})
    )
    kind, held = KINDS["box_scores"], bad
    another_day = parse_box_scores(box(*FIVE, day=1).encode())
    for new in (good, another_day, bad, bad, worse, better):
        counted = better if new is better else good
        held = pl.concat([new, carried_lines(held, new, OFFICE)])
        columns = "minutes", "points", "assists"
        table = kind.table_rows(kind.settled(numbered(held), OFFICE))
        assert table.select(columns).equals(counted.select(columns))
    assert held.filter(game_date=DAYS[0]).equals(better)


def test_the_same_lines_show_one_player_under_two_names():
    def provider(header, name):
        lines = [f"0,{name},4,12", *(line[:-1] + "2" for line in FIVE[1:])]
        return [box(*lines, header=f"{header},player", day=day) for day in (0, 2)]

    files = *provider("player_id", "Nene"), *provider("athlete_id", "Maybyner Hilario")
    table, _ = imported("box_scores", *files, box("0,Nene,4,4", *FIVE[1:], day=4))
    assert table.filter(name="Nene")["player_id"].to_list() == ["espn:0"] * 3


def test_real_wnba_box_scores_join_the_real_games():
    known = Known(load_league("wnba"), real_games("wnba").filter(season=2024))
    path = shared("sportsdataverse/espn_wnba_player_boxscores/player_box_2024.parquet")
    table, said = imported("box_scores", path.read_bytes(), known=known)
    wilson = table.join(known.games.filter(stage="regular"), "game_id").filter(name="A'ja Wilson")
    assert (wilson["points"].sum(), set(wilson["team"])) == (1021, {"LVA"})
    assert table["game_id"].n_unique() == len(known.games)
    assert "for a team that is not in the league" in said


PLAYERS = pl.DataFrame(
    [
        ("p1", "Gary Payton", "Owls", 1999),
        ("p2", "Gary Payton II", "Foxes", 2024),
        ("p3", "Jalen Williams", "Owls", 2024),
        ("p4", "Jaylin Williams", "Foxes", 2024),
        ("p5", "Luka Dončić", "Owls", 2024),
    ],
    ["player_id", "name", "team", "season"],
    orient="row",
).with_columns(game_date=pl.date("season", 1, 1))


def test_a_typed_name_finds_one_player_or_names_the_candidates():
    typed = ["gary payton", "Payton II, Gary", "p3", "Williams (foxes)", "L. Doncic"]
    assert [find_player(name, PLAYERS) for name in typed] == list(PLAYERS["player_id"])
    with pytest.raises(InputError, match=r"Jalen Williams \(Owls, p3\) or Jaylin Williams"):
        find_player("J. Williams", PLAYERS)
    with pytest.raises(InputError, match="Did you mean Luka Dončić"):
        find_player("Luca Doncic", PLAYERS)


def test_absences_share_one_date_order_and_a_later_report_can_end_one():
    known = Known(OFFICE.league, SEASON, {"player_games": PLAYERS})
    first = (
        "Player;From;Until\nPayton;02/01/2024;13/01/2024\nDoncic;03/01/2024;TBD\n\nFrom the club"
    )
    later = "player,team,from,until\nDoncic,,2024-01-03,2024-01-05\nWilliams,foxes,2024-01-04,"
    assert imported("absences", first, later, known=known)[0].drop("season").rows() == [
        ("p2", date(2024, 1, 2), date(2024, 1, 13)),
        ("p5", date(2024, 1, 3), date(2024, 1, 5)),
        ("p4", date(2024, 1, 4), None),
    ]
    for row, message in (
        ("Williams,2024-01-04,", "could be"),
        ("p1,2024-01-04,2024-01-03", "ends"),
    ):
        with pytest.raises(InputError, match=f"row 2: .*{message}"):
            imported("absences", f"player,from,until\n{row}", known=known)


def test_an_absence_goes_only_to_a_player_of_its_time_and_team():
    known = Known(OFFICE.league, SEASON, {"player_games": PLAYERS})

    def absent(row):
        return imported("absences", f"player,team,from,until\n{row},", known=known)

    for row, player_id, remark in (
        ("Gary Payton,,2024-01-04", "p2", "'Gary Payton': Gary Payton II (Foxes in 2024, p2)"),
        ("Jalen Williams,Foxes,2024-03-01", "p3", "of Foxes: Jalen Williams (Owls in 2024, p3)"),
        ("p1,Foxes,2024-01-04", "p1", "Gary Payton (Owls in 1999, p1)"),
        ("Luka Doncic,Owls,2024-01-04", "p5", "1 absence in 2024."),
    ):
        table, said = absent(row)
        assert (table["player_id"].item(), said.endswith(remark)) == (player_id, True)
    for row, message in (
        ("Gary Payton,Owls,2024-01-04", "Gary Payton II (Foxes in 2024, p2) and Gary Payton (Owls"),
        ("Doncic,Foxes,2024-03-01", "'Doncic' of Foxes fits no player around 2024-03-01"),
        ("Doncic,Bears,2024-01-04", "no team 'Bears'"),
        ("Nobody,,2024-01-04", "No player is called"),
    ):
        with pytest.raises(InputError, match=re.escape(message)):
            absent(row)
