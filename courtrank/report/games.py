"""The season's results and coming games, each with its forecast."""

from datetime import date

import polars as pl

from courtrank.reading.forecasts import next_games as forecasts
from courtrank.report.figures import Chance, sides
from courtrank.report.league_day import LeagueDay, Row
from courtrank.report.track_record import Scored

COMING = 6  # games for each team
_FORECAST = ("home_win_probability", "draw_probability", "home_margin")


def results(league_day: LeagueDay, scored: Scored) -> list[Row]:
    """A forecast is the one published before the game or, failing that, the backtest's."""
    stored = pl.concat(
        frame.filter(model=league_day.snapshot.model).select(
            "game_id", *_FORECAST, is_published=frame is scored.published
        )
        for frame in scored
    ).unique("game_id", keep="first", maintain_order=True)
    games = league_day.frame("report.results", **league_day.key)
    return games.join(stored, "game_id", "left", maintain_order="left").to_dicts()


def coming(league_day: LeagueDay, odds: Row | None) -> list[Row]:
    """A past date leaves out the postseason games whose teams were not yet known."""
    games = league_day.rows(
        "coming", model=league_day.snapshot.model, most=COMING, **league_day.key
    )
    is_seeded = odds and not odds["has_open_seeds"] and not odds["has_open_wins"]
    return [
        game
        for game in games
        if league_day.progress.is_latest
        or game["game_date"] == games[0]["game_date"]
        or (game["stage"] == "regular" and not is_seeded)
        or (odds and {game["home"], game["away"]} in odds["set_pairs"])
    ]


def packed(league_day: LeagueDay, game: Row) -> Row:
    """For the script. Each pair has the home side first."""
    shown: Row = {
        "date": game["game_date"],
        "stage": game["stage"],
        "teams": [league_day.numbers[game[side]] for side in ("home", "away")],
        "neutral": game["is_neutral"],
    }
    if "home_score" in game:
        shown |= {
            "score": [game["home_score"], game["away_score"]],
            "scored": game["has_margin"],
            "wins": [game["home_wins"], game["away_wins"]],
            "published": game["is_published"],
        }
    if game["home_win_probability"] is not None:
        shown["chances"] = [str(chance) for chance in sides(game)]
    if game["home_margin"] is not None:
        shown["margin"] = round(game["home_margin"], 1) + 0.0
    return shown


def next_games(league_day: LeagueDay, ranks: dict[str, int]) -> list[Row]:
    """By day. In a large league those between the best teams come first, and else the closest."""

    def place(game: Row) -> tuple[date, float]:
        if league_day.is_large:
            worse = max(ranks.get(game[side], len(ranks) + 1) for side in ("home", "away"))
            return game["game_date"], worse
        home, away = sides(game)
        return game["game_date"], abs(home.value - away.value)

    stored = {row["game_id"]: row for row in league_day.rows("stakes", **league_day.key)}
    games = forecasts(league_day.lookup, league_day.snapshot).dicts()
    return [
        game | {"stakes": _stakes(stored.get(game["game_id"]))} for game in sorted(games, key=place)
    ]


def _stakes(row: Row | None) -> list[tuple[str, str, Chance, Chance]]:
    """Visitors first: the team, what it plays for, and that chance after a win and after a loss.

    A side for which the game changes nothing that a reader could see is left out.
    """
    found = []
    for side in ("away", "home"):
        if row and row[f"{side}_stake"]:
            win, loss = (
                Chance(row[f"{side}_stake_if_{result}"], row[f"is_{side}_{result}_settled"])
                for result in ("win", "loss")
            )
            if str(win) != str(loss):
                found.append((row[side], row[f"{side}_stake"], win, loss))
    return found
