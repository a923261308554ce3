import numpy as np
import pytest

from testbed.shared import real_games

LUCK = """
    SELECT luck, rating, l.wins
    FROM luck($1, league := $2) l
    JOIN ratings_as_of($1, model := 'margin', league := $2) USING (team)
    ORDER BY team
"""


def test_good_teams_are_no_luckier_than_bad_ones(courtrank):
    games = real_games().filter(season=2017, stage="regular")
    columns = "game_date", "home", "away", "home_score", "away_score"
    courtrank("import", courtrank.file("g.csv", games.select(columns).write_csv()), "--no-odds")
    for day in ("2016-11-15", "2017-01-15", "2017-04-12"):
        luck, rating, _ = np.array(courtrank.rows(LUCK, day, "nba")).T
        assert abs(np.corrcoef(luck, rating)[0, 1]) < 0.05
        assert luck.sum() == pytest.approx(0, abs=1e-9)


def test_close_wins_are_lucky_and_a_forfeit_is_not(courtrank):
    scores = "51,50", "61,60", "71,70", "50,53", "W,F"
    rows = [f"2024-01-0{day},Ants,Bees,{score},1" for day, score in enumerate(scores, 1)]
    text = "\n".join(["date,home,away,home_score,away_score,neutral", *rows])
    courtrank("import", courtrank.file("g.csv", text), "--league", "two")
    found = np.array(courtrank.rows(LUCK, "2024-01-05", "two"))
    assert found == pytest.approx(np.array([[1, 0, 4], [-1, 0, 1]]))
