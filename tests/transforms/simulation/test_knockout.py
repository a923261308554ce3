"""Series in a league with no rules."""

from datetime import date, timedelta

import pytest

from courtrank.transforms.league import League
from courtrank.transforms.tables.series import series_rows
from tests.transforms.simulation.made_up import game, results, season_of

CUP = League("cup")


def shown(games):
    """A final is marked with !, and a series that only time can end with ?."""
    return " ".join(
        f"{row['round']}:{row['winner']}{row['winner_wins']}-{row['loser_wins']}{row['loser']}"
        + "!" * row["is_final"]
        + "?" * bool(row["shown_from"])
        for row in series_rows(season_of(CUP, games), CUP).to_dicts()
    )


@pytest.mark.parametrize(
    ("games", "expected"),
    [
        ("A>D B<C A<C", "1:A1-0D 1:C1-0B 2:C1-0A!?"),
        ("D>E B>C A>D A>B", "1:D1-0E 2:A1-0D 2:B1-0C 3:A1-0B!?"),  # two teams with byes meet
        ("A>D B>C C>D A>B", "1:A1-0D 1:B1-0C 2:A1-0B!?"),  # a game for third place
        ("A>D D>A B>C C=B D>B", "1:B1-0C 1:D1-1A 2:D1-0B!?"),  # two legs
        ("A>D B>C A>B B>A", "1:A1-0D 1:B1-0C"),  # a level final
        ("A>D B>C A>B A-B", "1:A1-0D 1:B1-0C"),  # a final with a game to come
        ("A>B A>B A-B", "1:A2-0B!?"),  # and one that needs it no more
        ("A>D A>D B>C B>C A>B", "1:A2-0D 1:B2-0C"),  # one shorter so far than the round before
        ("A>D B>C", "1:A1-0D? 1:B1-0C?"),
        ("A>B B>C C>A", ""),
        ("A>B C>D A>C B>D B>C A>B", ""),  # double elimination
    ],
)
def test_only_what_the_games_show(games, expected):
    assert shown(results(games, stage="playoff")) == expected


def test_a_cup_played_in_one_day():
    games = [game(0, *pair, 5, "playoff") for pair in ("AB", "AD", "BC")]
    assert shown(games) == "1:A1-0D 1:B1-0C 2:A1-0B!?"


@pytest.mark.parametrize(("days_ago", "champions"), [(3, []), (30, [("Owls", "Bears")])])
def test_the_last_series_is_over_once_its_teams_have_been_idle(courtrank, days_ago, champions):
    games = "Owls,Foxes,60,50", "Bears,Hawks,61,40", "Owls,Bears,55,52"
    days = (date.today() - timedelta(days_ago + n) for n in (2, 1, 0))
    rows = [f"{day},{text},playoff" for day, text in zip(days, games, strict=True)]
    text = "\n".join(["date,home,away,home_score,away_score,stage", *rows])
    courtrank("import", courtrank.file("cup.csv", text), "--league", "cup")
    assert courtrank.value("SELECT count(*) FROM series WHERE round = 1") == 2
    assert courtrank.rows("SELECT team, runner_up FROM champions") == champions
