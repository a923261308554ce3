import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.files.roster_moves import read_roster_moves
from courtrank.transforms.schemas import ROSTER_MOVES
from testbed.shared import shared, shared_csv

HEADER = "season;player;from_team;to_team;value"


def read(*lines, **options):
    return read_roster_moves("\n".join(lines).encode(), "moves.csv", ReadOptions(**options)).rows


def test_arrivals_departures_and_clutter():
    moves = read(
        "Summer moves",
        "Year;Name;From;New team;Worth",
        "2016-17;Guard  One;AAA;BBB;6,48",
        "2017;Center Two;;AAA;−0,5",
        "2017;Forward Three;BBB;-;+2",
        "Total;;;;7,98",
        columns={"value": "Worth"},
    )
    assert moves.schema == ROSTER_MOVES
    assert moves.rows() == [
        (2017, "Guard One", "AAA", "BBB", 6.48),
        (2017, "Center Two", None, "AAA", -0.5),
        (2017, "Forward Three", "BBB", None, 2.0),
    ]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1.234,5", "1 234,5"], [1234.5, 1234.5]),
    ],
)
def test_one_decimal_mark_holds_for_the_file(texts, values):
    assert read(HEADER, *(f"2017;P;A;B;{text}" for text in texts))["value"].to_list() == values


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (";P;A;B;1", "the season is missing"),
        ("2017;;A;B;1", "the player is missing"),
        ("2017;P;;;1", "both teams are missing"),
        ("2017;P;A;B;", "is not a number"),
        ("2017;P;A;B;1e999", "is not a number"),
        ("2017;P;A;B;1,234", "could mark decimals or thousands"),
        ("2017;P;Jr;A;B;1", "more fields than the header"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    with pytest.raises(InputError, match=rf"(?s)^moves\.csv: .*row 3: .*{cause}"):
        read(HEADER, "2017;Q;A;B;2", row)


def test_a_missing_column_names_the_flag():
    with pytest.raises(InputError, match="--column value=HEADER"):
        read("season,player,from,to", "2017,P,A,B")


def test_the_real_file_matches_a_plain_reading():
    name = "nba_roster_moves_2017.csv"
    moves = read_roster_moves(shared(f"data/{name}").read_bytes(), name, ReadOptions()).rows
    assert moves.rows() == shared_csv(name).rows()
