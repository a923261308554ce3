"""Schedule files in sportsdataverse's layout, with the junk rows that the real ones have."""

import io
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import polars as pl

ESPN_CODES = {"GSW": "GS", "NOP": "NO", "NYK": "NY", "SAS": "SA", "UTA": "UTAH", "WAS": "WSH"}
ESPN_CODES |= {"BRK": "BKN", "PHO": "PHX", "CHO": "CHA"}
SEASON_TYPES = {"regular": 2, "cup_final": 2, "playoff": 3, "play_in": 5}


def espn_parquet(games, names=None, junk=True):
    """A GAMES-like frame as a file. `names` gives full names by code; else each gets a mascot."""
    return as_parquet(espn_frame(games, names, junk))


def as_parquet(frame):
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


def espn_frame(games, names=None, junk=True):
    ids = {team: n for n, team in enumerate(sorted({*games["home"], *games["away"]}), 1)}
    rows = []
    for number, game in enumerate(games.iter_rows(named=True)):
        row = _game(401_000_000 + number, game)
        for side in ("home", "away"):
            team = game[side]
            name = (names or {}).get(team, f"{team} Owls")
            row |= _side(side, ids[team], team, name) | {
                f"{side}_score": game[f"{side}_score"] or 0
            }
        rows.append(row)
    return pl.DataFrame(rows + (_junk(rows[0]) if junk else []))


def _game(game_id, game):
    day, stage = game["game_date"], game.get("stage", "regular")
    start = datetime.combine(day, time(21, 30), ZoneInfo("America/New_York")).astimezone(UTC)
    is_final = game["home_score"] is not None
    return {
        "game_id": game_id,
        "season": game.get("season"),
        "season_type": SEASON_TYPES[stage],
        "type_abbreviation": "CC" if stage == "cup_final" else "STD",
        "date": f"{start:%Y-%m-%dT%H:%MZ}",
        "game_date": day,
        "neutral_site": game.get("is_neutral", False),
        "status_type_name": "STATUS_FINAL" if is_final else "STATUS_SCHEDULED",
        "status_type_completed": is_final,
        "notes_headline": "",
        "venue_full_name": f"{game['home']} Arena",
    }


def _side(side, team_id, team, name):
    return {
        f"{side}_id": team_id,
        f"{side}_location": team,
        f"{side}_abbreviation": ESPN_CODES.get(team, team),
        f"{side}_display_name": name,
    }


def _junk(real):
    unplayed = {"status_type_completed": False, "home_score": 0, "away_score": 0}
    final = {"status_type_name": "STATUS_FINAL", "home_score": 150, "away_score": 140}
    all_stars = _side("home", 901, "EAST", "Eastern All-Stars") | _side("away", 902, "WEST", "West")
    unknown = _side("home", -1, "TBD", "TBD") | _side("away", -2, "TBD", "TBD")
    changes = [
        final | {"season_type": 1},
        final | all_stars | {"type_abbreviation": "ALLSTAR"},
        unplayed | unknown | {"status_type_name": "STATUS_SCHEDULED"},
        unplayed | {"status_type_name": "STATUS_POSTPONED"},
        unplayed | {"status_type_name": "STATUS_CANCELED"},
    ]
    others = [
        real | change | {"game_id": n, "game_date": real["game_date"] - timedelta(days=n)}
        for n, change in enumerate(changes, 1)
    ]
    return [real, *others]
