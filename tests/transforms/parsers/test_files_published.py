"""The layouts that providers publish, and the questions that doubtful ones raise."""

import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import ReadOptions


def reading(text, **options):
    return read_games(text.encode(), "games.csv", ReadOptions(**options))


def games(text, **options):
    """Each game as "home score-score away", then its stage and whatever is unusual about it."""
    described = []
    for game in reading(text, **options).rows.iter_rows(named=True):
        score = "v" if game["home_score"] is None else "{home_score}-{away_score}".format(**game)
        marks = (game["is_neutral"] and "neutral", not game["has_margin"] and "no margin")
        words = (game["home"], score, game["away"], game["stage"], *marks)
        described.append(" ".join(filter(None, words)))
    return described


NBA_API = (
    "SEASON_ID,TEAM_ID,TEAM_ABBREVIATION,TEAM_NAME,GAME_ID,GAME_DATE,MATCHUP,WL,PF,PTS,PLUS_MINUS"
)
GAME_LOG = f"""{NBA_API}
12023,1610612743,DEN,Denver Nuggets,0012300001,2023-10-10,DEN @ PHX,W,20,115,8.0
12023,1610612756,PHX,Phoenix Suns,0012300001,2023-10-10,PHX vs. DEN,L,21,107,-8.0
22023,1610612743,DEN,Denver Nuggets,0022300061,2023-10-24,DEN vs. LAL,W,15,119,11.4
42023,1610612742,DAL,Dallas Mavericks,0042300405,2024-06-17,DAL @ BOS,L,20,88,-18.0
22023,1610612747,LAL,Los Angeles Lakers,0022300061,2023-10-24,LAL @ DEN,L,18,107,-12.0
42023,1610612738,BOS,Boston Celtics,0042300405,2024-06-17,BOS vs. DAL,W,15,106,18.0"""
TEAM_LOG = (
    'Team_ID,Game_ID,GAME_DATE,MATCHUP,WL,W,L,PTS\n1,0022300061,"OCT 24, 2023",LAL @ DEN,L,0,1,107'
)
BY_TEAM = "date,team,opponent,location,team_score,opp_score"
PLAIN = "date,home,away,home_score,away_score"

PUBLISHED = {
    "nba_api's league log": (GAME_LOG, ["DEN 119-107 LAL regular", "BOS 106-88 DAL playoff"]),
    "nba_api: one team, neutral floors, a live game": (
        f"""{NBA_API}
        22023,1,LAL,Lakers,0022300061,2023-10-24,LAL @ DEN,L,18,107,-12
        22024,2,MIA,Heat,0022400147,2024-11-02,MIA @ WAS,W,18,118,20
        22024,3,WAS,Wizards,0022400147,2024-11-02,WAS @ MIA,L,18,98,-20
        22024,4,IND,Pacers,0022400621,2025-01-23,SAS @ IND,L,18,110,-30
        22024,5,SAS,Spurs,0022400621,2025-01-23,SAS @ IND,W,18,140,30
        22024,1,LAL,Lakers,0022400630,2025-01-24,LAL vs. BOS,,9,54,6""",
        [
            *("DEN 119-107 LAL regular", "MIA 118-98 WAS regular neutral"),
            *("IND 110-140 SAS regular", "LAL v BOS regular"),
        ],
    ),
    "nba_api without game ids": (
        """SEASON_ID,GAME_DATE,MATCHUP,WL
        12023,2023-10-10,DEN @ PHX,W\n42023,2024-06-17,DAL @ BOS,L""",
        ["BOS 1-0 DAL playoff no margin"],
    ),
    "nba_api's schedule": (
        """gameDate,gameId,gameStatus,gameStatusText,homeTeam_teamId,homeTeam_teamTricode,\
homeTeam_score,awayTeam_teamId,awayTeam_teamTricode,awayTeam_score
        10/22/2024 00:00:00,0022400061,3,Final,38,BOS,132,52,NYK,109
        10/24/2024 00:00:00,0022400072,1,7:00 pm ET,64,WAS,0,38,BOS,0""",
        ["BOS 132-109 NYK regular", "WAS v BOS regular"],
    ),
    "CollegeBasketballData": (
        """seasonType,startDate,gameType,homeTeam,homePoints,awayTeam,awayPoints
        regular,2024-11-13T02:00:00.000Z,TRNMNT,Owls,77,Foxes,72
        postseason,2025-03-21T18:50:00.000Z,TRNMNT,Foxes,93,Elk,49""",
        ["Owls 77-72 Foxes regular", "Foxes 93-49 Elk playoff"],
    ),
    "hoopR's team box": (
        """game_id,season,season_type,game_date,game_date_time,team_id,team_location,team_name,\
team_display_name,team_home_away,team_score,team_winner,opponent_team_id,opponent_team_name,\
opponent_team_display_name,opponent_team_score
        1,2024,3,2024-06-17,2024-06-18T00:30Z,6,D,Mavs,Dallas Mavs,away,88,FALSE,2,C,Boston C,106
        1,2024,3,2024-06-17,2024-06-18T00:30Z,2,B,C,Boston C,home,106,TRUE,6,Mavs,Dallas Mavs,88""",
        ["Boston C 106-88 Dallas Mavs playoff"],
    ),
    "hoopR's schedule": (
        """id,date,neutral_site,type_abbreviation,status_type_name,home_name,home_display_name,\
home_score,away_name,away_display_name,away_score,season_type,game_date
        1,2023-12-10T01:30Z,TRUE,CC,STATUS_FINAL,L,LAL,123,P,IND,109,2,2023-12-09
        2,2024-01-18T02:00Z,FALSE,STD,STATUS_POSTPONED,J,UTA,0,W,GSW,0,2,2024-01-17
        3,2024-02-19T01:00Z,FALSE,ALLSTAR,STATUS_FINAL,E,East,211,W,West,186,2,2024-02-18
        4,2024-04-17T00:00Z,FALSE,STD,STATUS_SCHEDULED,P,NOP,0,L,LAL,0,5,2024-04-16""",
        ["LAL 123-109 IND cup_final neutral", "NOP v LAL play_in"],
    ),
    "Kaggle's games.csv": (
        """GAME_DATE_EST,GAME_ID,GAME_STATUS_TEXT,HOME_TEAM_ID,VISITOR_TEAM_ID,SEASON,TEAM_ID_home,\
PTS_home,TEAM_ID_away,PTS_away,HOME_TEAM_WINS
        2024-06-17,42300405,Final,1610612738,1610612742,2023,1610612738,106.0,1610612742,88.0,1
        2023-10-10,12300001,Final,1610612756,1610612743,2023,1610612756,107.0,1610612743,115.0,0""",
        ["1610612738 106-88 1610612742 playoff"],
    ),
    "Kaggle's Games.csv": (
        """gameId,gameDate,hometeamCity,hometeamName,hometeamId,awayteamCity,awayteamName,\
homeScore,awayScore,winner,gameType
        62300001,2023-12-09 20:30:00,Los Angeles,Lakers,47,Indiana,Pacers,123,109,47,NBA Cup
        52300121,2024-04-16 19:30:00,New Orleans,Pelicans,40,Los Angeles,Lakers,106,110,47,""",
        ["Lakers 123-109 Pacers cup_final", "Pelicans 106-110 Lakers play_in"],
    ),
    "Kaggle's TeamStatistics.csv": (
        """gameId,gameDate,teamName,opponentTeamName,home,win,teamScore,opponentScore
        22300061,2023-10-24 19:30:00,Lakers,Nuggets,0,0,107,119
        22300061,2023-10-24 19:30:00,Nuggets,Lakers,1,1,119,107""",
        ["Nuggets 119-107 Lakers regular"],
    ),
    "the WNBA's game ids, a summer league's, and ids of no such kind": (
        f"""game_id,{PLAIN}
        1012400001,2024-05-03,A,B,80,70\n1052400001,2024-06-25,A,B,80,71
        1522400001,2024-07-12,A,B,80,72\n10000001,2024-07-13,A,B,80,73""",
        ["A 80-71 B cup_final", "A 80-73 B"],
    ),
    "FiveThirtyEight's nba_elo": (
        """date,season,neutral,playoff,team1,team2,score1,score2
        2023-10-24,2024,0,,DEN,LAL,119,107\n2024-04-16,2024,0,p,NOP,LAL,106,110
        2024-04-20,2024,0,q,DEN,LAL,114,103\n2024-06-17,2024,0,f,BOS,DAL,106,88""",
        [
            *("DEN 119-107 LAL", "NOP 106-110 LAL play_in"),
            *("DEN 114-103 LAL playoff", "BOS 106-88 DAL playoff"),
        ],
    ),
    "FiveThirtyEight's nbaallelo": (
        """game_id,_iscopy,year_id,date_game,is_playoffs,team_id,fran_id,pts,opp_id,opp_pts,\
game_location,game_result,notes
        194611130CHS,1,1947,11/13/1946,0,BOS,Celtics,61,CHS,71,A,L,
        194611130CHS,0,1947,11/13/1946,0,CHS,Stags,71,BOS,61,H,W,""",
        ["CHS 71-61 BOS regular"],
    ),
    "FiveThirtyEight's WNBA ratings": (
        """season,date,team1,team2,neutral,playoff,score1,score2,is_home1
        2024,6/4/2024,SEA,PHO,0,0,80,62,1\n2024,6/4/2024,PHO,SEA,0,0,62,80,0
        2024,6/14/2024,CHI,WAS,0,0,81,83,0\n2024,6/14/2024,WAS,CHI,0,0,83,81,1
        2024,6/18/2024,LAS,CON,1,0,70,79,0\n2024,6/18/2024,CON,LAS,1,0,79,70,0""",
        ["SEA 80-62 PHO regular", "WAS 83-81 CHI regular", "CON 79-70 LAS regular neutral"],
    ),
    "Massey's scores": (
        """Date,Team1,Home1,Score1,Team2,Home2,Score2
        20240105,Owls,1,80,Foxes,-1,62\n20240106,Bears,-1,83,Owls,1,81
        20240107,Foxes,0,79,Bears,0,70""",
        ["Owls 80-62 Foxes", "Owls 81-83 Bears", "Foxes 79-70 Bears neutral"],
    ),
    "the NCAA's results by team": (
        """year,month,day,team,opponent,location,teamscore,oppscore,canceled,postponed,OT
        2018,11,7,Owls,Foxes,H,81,34,FALSE,FALSE,NA\n2018.0,11,9,Owls,Bears,V,57,67,FALSE,FALSE,NA
        2018,11,16,Owls,Elk,N,66,60,FALSE,FALSE,NA\n2018,11,17,Owls,Hens,H,NA,NA,TRUE,FALSE,NA
        2018,11,18,Owls,To Be Announce,N,NA,NA,FALSE,FALSE,NA
        2018,11,7,Foxes,Owls,V,34,81,FALSE,FALSE,NA""",
        ["Owls 81-34 Foxes", "Bears 67-57 Owls", "Owls 66-60 Elk neutral"],
    ),
    "Stathead": (
        """Rk,Team,Date,PTS,,Opp,Result,MP,FT,PTS,FT,PTS
        1,Owls,2025-03-07,+27,N,Foxes,W 98-71,200,36,98,27,71
        2,Bears,2025-03-02,-4,@,Owls,L 60-64 (OT),200,22,60,25,64
        3,Owls,2025-03-02,4,,Bears,W 64-60 (OT),200,25,64,22,60""",
        ["Owls 98-71 Foxes neutral", "Owls 64-60 Bears"],
    ),
    "a Sports Reference team log": (
        """Team,G,Date,,Opp,W/L,Tm,Opp,FG,PF
        LAL,1,2023-10-24,@,DEN,L,107,119,41,18\nLAL,2,2023-10-26,,PHO (12),W,100,95,38,16""",
        ["DEN 119-107 LAL", "LAL 100-95 PHO"],
    ),
    "Torvik": (
        """date,type,team,opp,venue,result
        11/16/23,nc,Owls,Foxes,A,"L, 78-73"\n3/14/24,conf_t,Owls,Elk,N,"W, 70-60\"""",
        ["Foxes 78-73 Owls regular", "Owls 70-60 Elk playoff neutral"],
    ),
    "a betting sheet's pairs of rows": (
        """Date,Rot,VH,Team,1st,2nd,Final,Open,ML
        2023-10-24,501,V,Owls,50,57,107,228,180\n2023-10-24,502,H,Foxes,60,59,119,5,-220
        2023-10-24,503,N,Elk,50,58,108,230,110\n2023-10-24,504,N,Hens,50,54,104,2,-130""",
        ["Foxes 119-107 Owls", "Elk 108-104 Hens neutral"],
    ),
    "rows that only a game id pairs": (
        """game_id,date,team,is_home,pts
        7,2024-01-05,Owls,false,80\n8,2024-01-05,Elk,true,60
        7,2024-01-05,Foxes,true,70\n8,2024-01-05,Hens,false,61\n8,2024-01-05,Hens,false,61""",
        ["Foxes 70-80 Owls", "Elk 60-61 Hens"],
    ),
    "the EuroLeague": (
        """game_id,date,round,phase,season_code,score_a,score_b,team_a,team_b,team_id_a,team_id_b
        E2012_001,2012-10-18,1,REGULAR SEASON,E2012,85,70,OWLS,FOXES,OWL,FOX
        E2012_003,2013-01-17,11,TOP SIXTEEN,E2012,90,81,BEARS,OWLS,BEA,OWL""",
        ["OWLS 85-70 FOXES regular neutral", "BEARS 90-81 OWLS regular neutral"],
    ),
    "football results with trailing commas": (
        """Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H
        E0,14/08/04,Owls,Foxes,2,0,H,1.9\nE0,21/08/04,Foxes,Bears,1,1,D,2.1
        E0,23/04/05,Bears,Owls,0,1,A,2.4,,,,,""",
        ["Owls 2-0 Foxes", "Foxes 1-1 Bears", "Bears 0-1 Owls"],
    ),
    "fixtures with no score columns": (
        """Week,Court,GAME_DATE,HOME_TEAM,AWAY_TEAM,LOCATION,GAME_TIME
        1,2,2024-05-14,Mystics,Liberty,"Washington, DC",7:00PM""",
        ["Mystics v Liberty"],
    ),
    "a fixture's time in the column of scores": (
        "date,home,away,result\n2024-01-05,A,B,90-80\n2024-01-06,B,A,19:30",
        ["A 90-80 B", "B v A"],
    ),
    "one team's W or L beside home and away": (
        "date,home,pts,away,pts,result\n2024-01-05,A,80,B,90,W 90-80\n2024-01-06,B,70,C,60,W 70-60",
        ["A 80-90 B", "B 70-60 C"],
    ),
    "a W that need not be the host's": (f"{PLAIN},W/L\n2024-01-05,A,B,80,90,W", ["A 80-90 B"]),
    "a venue under a header of its own": (
        "date,team,home/visitor,opponent,score,opponentScore\n2007-10-30,Utah,@,Oakland,117,96",
        ["Oakland 96-117 Utah"],
    ),
    "a start time for a date": (
        "start_time,away_team,away_score,home_team,home_score\n2017-10-18 00:01:00+00:00,A,9,B,8",
        ["B 8-9 A"],
    ),
    "quarters' points beside the teams'": (
        """gmDate,teamAbbr,teamLoc,teamPTS,teamPTS1,teamPTS2,opptAbbr,opptPTS,opptPTS1
        2012-10-30,WAS,Away,84,24,15,CLE,94,31""",
        ["CLE 94-84 WAS"],
    ),
    "a scoreboard": ("Date,Home,Score,Score,Away\n2024-01-05,A,90,80,B", ["A 90-80 B"]),
    "a header whose first row would do for fixtures": (
        "Date,Home,,Away,\n,Team,Score,Team,Score\n2024-01-05,A,90,B,80",
        ["A 90-80 B"],
    ),
    "v beside @": (
        "Date,Team,Where,Opponent,PF,PA\n2024-01-05,A,v,B,90,80\n2024-01-06,A,@,C,90,80",
        ["A 90-80 B", "C 80-90 A"],
    ),
    "low-scoring mirrors, and doubleheaders in either order": (
        f"""{BY_TEAM}
        2024-03-02,Owls,Foxes,H,2,1\n2024-03-02,Owls,Foxes,H,0,3\n2024-03-02,Owls,Foxes,H,2,1
        2024-03-02,Foxes,Owls,A,3,0\n2024-03-02,Foxes,Owls,A,1,2\n2024-03-02,foxes,Owls.,A,1,2""",
        ["Owls 2-1 Foxes", "Owls 0-3 Foxes", "Owls 2-1 Foxes"],
    ),
    "mirrors with winners only": (
        "date,team,opponent,result\n2024-03-02,Owls,Foxes,W\n2024-03-02,Foxes,Owls,L",
        ["Owls 1-0 Foxes neutral no margin"],
    ),
    "a same-day rematch under Team 1 and Team 2": (
        "date,team1,team2,score\n2024-03-02,A,B,2-1\n2024-03-02,B,A,3-0",
        ["A 2-1 B neutral", "B 3-0 A neutral"],
    ),
}


@pytest.mark.parametrize("source", PUBLISHED)
def test_a_published_layout_needs_no_flag(source):
    text, expected = PUBLISHED[source]
    assert games(text) == expected


BETWEEN = (
    "Date,Home/Neutral,PTS,PTS.1,Unnamed: 5,Visitor/Neutral\n2024-06-04,Storm,62,80,Box,Mercury"
)
QUESTIONS = [
    (BETWEEN, "whose scores 'PTS' and 'PTS.1' are.*--column 'home_score="),
    ("Date,Home,PTS,PTS.1,Visitor\n2024-06-04,A,62,80,B", "whose scores"),
    ("Date,Visitor,Home,PTS.1,PTS\n2024-06-04,A,B,62,80", "whose scores"),
    ("Date,Home,Away,WScore,LScore\n2024-06-04,A,B,80,62", "whose scores"),
    ("Date,Home,Away,Ergebnis\n2024-06-04,A,B,80-62", "--column score=HEADER"),
    ("Season,DayNum,WTeamID,WScore,LTeamID,LScore\n2024,7,1101,70,1102,61", "a DayZero column"),
    (TEAM_LOG, "row 2: .*--column score= reads winners only"),
    (TEAM_LOG.replace("Team_ID", "Player_ID"), "a row for each player"),
    ("G,Date,,Opponent,,Tm,Opp\n1,2023-10-24,@,Nuggets,L,107,119", "no column for team1"),
    (f"{BY_TEAM}\n2024-03-02,A,B,0,80,70", "the venue '0'.*--column venue="),
    (f"{BY_TEAM}\n2024-03-02,A,B,H,80,70\n2024-03-03,A,B,S,80,70", "row 3: the venue 'S'"),
    (f"{BY_TEAM}\n2024-03-02,A,B,H,80,70\n2024-03-02,B,A,A,71,80", "row 2: .*disagree"),
    (f"{BY_TEAM}\n2024-03-02,A,B,H,80,70\n2024-03-02,B,A,H,70,80", "row 3: .*disagree"),
    ("date,team1,team2,score,neutral\n2024-03-02,A,B,9-8,0\n2024-03-02,B,A,8-9,0", "disagree"),
    (
        "Date,VH,Team,Final\n2024-03-02,V,A,80\n2024-03-03,H,B,70",
        "row 2: .*no one row for the opponent",
    ),
    (f"{PLAIN},status\n2024-03-02,A,B,80,70,OT", "the status 'OT'.*--column status="),
    (f"{PLAIN},status\n2024-03-02,A,B,8,7,Final\n2024-03-03,A,B,8,7,", "row 3: .*status is empty"),
    (f"{PLAIN},notes\n2024-03-02,A,B,,,forfeit", "who won by forfeit"),
    (f"{BY_TEAM},W/L\n2024-03-02,A,B,H,70,80,W", "the winner has the lower score"),
    ("date,team,opponent,result\n2024-03-02,A,@ B,W 80-70", "@ or vs before it"),
    ("date,team1,team2,score\n2024-03-02,A,@B,80-70\n2024-03-03,C,B,80-70", "row 2: .*@ or vs"),
    (f"{PLAIN}\n2024-03-02,A,B,F,F", "the same letter"),
    (f"{PLAIN}\n2024-03-02,A,B,W,20", "the winner has the lower score"),
    (f"{PLAIN}\n2024-03-02,Seed 1,B,80,70", "a placeholder for a team"),
]


@pytest.mark.parametrize(("text", "message"), QUESTIONS)
def test_what_a_file_does_not_say_is_asked(text, message):
    with pytest.raises(InputError, match=message):
        reading(text)


def test_the_flag_that_a_question_names_answers_it():
    assert games(BETWEEN, columns={"home_score": "#4", "away_score": "#3"}) == [
        "Storm 80-62 Mercury"
    ]
    assert games(TEAM_LOG, columns={"score": ""}) == ["DEN 1-0 LAL regular no margin"]
    assert games("date,home,away,x,y\n2024-06-04,A,B,1,2", columns={"score": ""}) == ["A v B"]


def test_day_numbers_count_from_day_zero():
    text = "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,DayZero\n2024,7,1,70,2,61,A,10/30/2023"
    assert games(text) == ["2 61-70 1"]
    assert str(reading(text).rows["game_date"].item()) == "2023-11-06"


def test_only_a_final_status_gives_a_result():
    ended = ["Final", "Final/2OT", "F", "FT", "STATUS_FINAL", "Completed", "post", "closed"]
    open_ = ["3rd Qtr", "Halftime", "Q3", "Q4 2:31", "End of 1st", "Delayed", "Not played"]
    open_ += ["7:30 PM ET", "2024-01-16T00:30:00Z", "STATUS_END_PERIOD", "pre"]
    rows = (f"2024-01-15,A,B,66,70,{status}" for status in ended + open_)
    expected = ["A 66-70 B"] * len(ended) + ["A v B"] * len(open_)
    assert games("\n".join((f"{PLAIN},status", *rows))) == expected


def test_a_forfeit_keeps_its_recorded_score_and_has_no_margin():
    forfeits = {
        "20,0,Final,forfeit": "20-0",
        "0,2,Forfeit,": "0-2",
        "45,30,FF,": "45-30",
        "20,0,Final,FF": "20-0",
        "W,F,Final,": "1-0",
        "FF,,Final,": "0-1",
        "20,FF,Final,": "20-0",
        "20,0 (F),Final,": "20-0",
    }
    rows = [f"2024-01-15,A,B,{cells}" for cells in (*forfeits, "80,70,Final,FF")]
    expected = [f"A {score} B no margin" for score in forfeits.values()] + ["A 80-70 B"]
    assert games("\n".join((f"{PLAIN},status,notes", *rows))) == expected
    one_cell = "date,home,away,score\n2024-01-15,A,B,20-0 (forfeit)\n2024-01-16,A,B,F-W\n"
    assert games(one_cell + "2024-01-17,A,B,9-8")[:2] == ["A 20-0 B no margin", "A 0-1 B no margin"]


def test_placeholders_are_no_teams():
    placeholders = [
        "BYE",
        "TBD",
        "TBA (East)",
        "Seed 1",
        "#4 seed",
        "2nd place",
        "Winner of game 3",
    ]
    placeholders += ["Loser SF1", "Game 3 Winner", "To Be Announce"]
    teams = ["Winner Winner", "Byers", "Seeds", "Game Changers", "Game Winner", "TBC Eagles"]
    rows = (f"2024-01-15,Owls,{name},," for name in placeholders + teams)
    text = "\n".join((PLAIN, *rows, "2024-01-16,Owls,BYE,20,0"))
    assert reading(text).rows["away"].to_list() == teams


def test_a_season_stays_as_typed():
    text = f"{PLAIN},season\n2023-10-24,A,B,9,8,2023\n2024-01-05,A,B,9,8,2023"
    assert reading(text).rows["season"].to_list() == [2023, 2023]


def test_the_summary_says_how_a_file_was_read():
    rows, summary = reading(GAME_LOG)
    assert rows.select("home_name", "away_name").row(0) == ("Denver Nuggets", "Los Angeles Lakers")
    assert rows["has_host"].all()
    for fact in ("date from 'GAME_DATE'", "score1 from 'PTS'", "game ids", "one team's side"):
        assert fact in summary
    assert "Left out 2 preseason or All-Star rows." in summary and "neutral" not in summary
    rows, summary = reading(PUBLISHED["the EuroLeague"][0])
    assert not rows["has_host"].any()
    assert "stage from 'phase'" in summary and "Took every game as neutral" in summary


@pytest.mark.parametrize(
    ("header", "win", "loss"),
    [("W/L", "W", "L"), ("Win/Loss", "w", "L (OT)"), ("Outcome", "Win", "Loss"), ("", "W", "L")],
)
def test_a_score_in_one_cell_follows_the_letter_beside_it(header, win, loss):
    rows = (f"Us,B,H,{win},60-50", f"Us,C,A,{loss},70-55", f"Us,D,H,{loss},55-70")
    text = f"Date,Team,Opponent,H/A,{header},Score" + "".join(f"\n2024-01-15,{r}" for r in rows)
    assert games(text) == ["Us 60-50 B", "C 70-55 Us", "Us 55-70 D"]


TWO_SCORES = "Date,Home,Away,Result,Home Points,Away Points\n2024-01-16,A,B,78-70"
HOME_WIN = "Date,Home,Away,Home Win\n2024-01-15,A,B,1\n2024-01-16,C,B,0"
PAIRS = "Date,Home,Away,{}\n2024-01-15,A,B,{}".format


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TWO_SCORES},2,1", "'Home Points' and 'Result' give different scores.*--column score="),
        (PAIRS("Score,Final Score", "40-30,70-80"), "different scores"),
        (PAIRS("Score,Final", "40-30,70-80"), "different scores"),
        (PAIRS("Endstand", "80:70"), "'Endstand' could hold results.*--column score=HEADER"),
        (PAIRS("Res", "W 80-70 (2OT)"), "'Res' could hold results"),
        (PAIRS("Summary", '"A 80, B 70"'), "'Summary' could hold results"),
        (PAIRS("Margin", "-3"), "'Margin' could hold results"),
        (HOME_WIN, "'Home Win' could hold results.*--column winner="),
        (PAIRS("W/L,Score", "L,70-55"), "lower score.*--column winner="),
        (f"{BY_TEAM},Outcome\n2024-03-02,A,B,H,80,70,Loss", "lower score.*--column winner="),
        (f"{BY_TEAM}\n2024-03-02,A,B,Home,8,7\n2024-03-03,A,C,Semi-Away,8,7", "row 3: the venue"),
        ("date,team,opponent,H/A,score\n2024-03-02,A,B,Heim,8-7", "'Heim'.*--column venue="),
        (
            f"{PLAIN},state\n2024-03-02,A,B,8,7,Final\n2024-03-03,A,B,8,7,Pause",
            "'Pause'.*--column status=",
        ),
    ],
)
def test_a_column_that_may_change_the_result_is_asked_about(text, message):
    with pytest.raises(InputError, match=message):
        reading(text)


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        (f"{TWO_SCORES},2,1", {"score": "Result"}, ["A 78-70 B"]),
        (f"{TWO_SCORES},2,1", {"home_score": "#5", "away_score": "#6"}, ["A 2-1 B"]),
        (f"{TWO_SCORES} (2OT),78.0,70.0", {}, ["A 78-70 B"]),
        (HOME_WIN, {"winner": "Home Win"}, ["A 1-0 B no margin", "C 0-1 B no margin"]),
        (PAIRS("Beginn,Home Win Prob", "19:30,0.6"), {}, ["A v B"]),
        (PAIRS("Score,State,Fee status", "8-7,IN,pending"), {}, ["A 8-7 B"]),
        (PAIRS("Score,Quad", "8-7,Q1"), {}, ["A 8-7 B"]),
        ("date,winner,loser,result\n2024-03-02,A,B,upset", {}, ["A 1-0 B neutral no margin"]),
        (PAIRS("Result,W/L", "70-55,L"), {"winner": ""}, ["A 70-55 B"]),
        ("date,team,opp,site,score,ATS\n2024-03-02,A,B,H,80-70,L", {}, ["A 80-70 B"]),
        ("date,team,opp,result,W/L\n2024-03-02,A,B,W 80-70,W", {}, ["A 80-70 B neutral"]),
    ],
)
def test_answers_and_lookalikes_give_the_right_result(text, columns, expected):
    assert games(text, columns=columns) == expected


@pytest.mark.parametrize("header", ["status_type_description", "game_state", "Stand"])
def test_a_status_is_found_by_its_values(header):
    text = f"{PLAIN},{header}\n2024-01-15,A,B,110,100,Final\n2024-01-16,C,D,51,48,Halftime"
    assert games(text) == ["A 110-100 B", "C v D"]


def test_the_time_zone_flag_makes_midnight_stamps_times():
    text = f"{PLAIN}\n2024-01-16T00:00:00Z,A,B,110,100\n2024-01-16T00:00:00Z,C,D,110,100"
    rows, summary = reading(text)
    assert rows["starts_at"].count() == 0 and "as plain dates (--time-zone UTC" in summary
    rows, summary = reading(text, time_zone="UTC")
    assert list(map(str, rows["starts_at"])) == ["2024-01-16 00:00:00+00:00"] * 2
    assert "plain dates" not in summary
    eastern = reading(text.replace("date", "gameDateEst"), time_zone="UTC").rows
    assert eastern["starts_at"].count() == 0


def test_ids_give_the_stage_only_where_the_dates_bear_them_out():
    text = f"game_id,{PLAIN}\n12400001,2024-01-16,A,B,60,50\n22300002,2024-01-17,A,C,60,51"
    assert games(text) == ["A 60-50 B", "A 60-51 C"]
    assert games(text.replace("2024-01-16", "2024-10-06")) == ["A 60-51 C regular"]
    assert games(text.replace("12400001", "0012300001")) == ["A 60-51 C regular"]


def test_poll_ranks_and_stars_are_no_part_of_a_name():
    names = ("#5 Kansas", "No. 7 Kansas", "Kansas*", "(3) Kansas *", "A*", "No Fear", "#1s")
    text = PLAIN + "".join(f"\n2024-01-15,Duke,{name},80,70" for name in names)
    assert reading(text).rows["away"].to_list() == ["Kansas"] * 4 + list(names[4:])


@pytest.mark.parametrize(
    ("more", "typed", "kept"),
    [
        ("x", "22300061", ("nba", "0022300061")),
        ("x", "202310240DEN", ("basketball-reference", "202310240DEN")),
        ("status_type_name", "401584689", ("espn", "401584689")),
        ("x", "401584689", (None, None)),
        ("x", "17", (None, None)),
    ],
)
def test_a_game_id_is_kept_where_its_provider_is_plain(more, typed, kept):
    rows = reading(f"{PLAIN},game_id,{more}\n2023-10-24,DEN,LAL,119,107,{typed},Final").rows
    assert rows.select("provider", "provider_id").row(0) == kept
