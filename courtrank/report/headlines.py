"""The news at the top of the page. A headline that would say nothing is left out."""

from datetime import timedelta
from typing import NamedTuple

from courtrank.report.figures import record, sides, signed
from courtrank.report.league_day import LeagueDay, Row
from courtrank.report.replay import WEEK
from courtrank.transforms.wording import counted

MOST = 4
LEAST_RISE, LEAST_LUCK, UPSET_CHANCE = 0.5, 1.0, 1 / 3  # in points, wins and the winner's chance
# With fewer games than this for each team, a week's change or a team's luck is noise.
SETTLING_GAMES = 5


class Headline(NamedTuple):
    label: str
    name: str
    detail: str


def headlines(league_day: LeagueDay, sections: Row) -> list[Headline]:
    progress = league_day.progress
    news = [champion(league_day, sections) or _favourite(league_day, sections)]
    news.append(top_rated(league_day, sections))
    if progress.postseason_from:
        news.append(best_record(league_day, sections))
    if not sections["champion"] and _has_settled(league_day):
        week = league_day.day - timedelta(WEEK)
        recent = [game for game in sections["results"] if game["game_date"] > week]
        if not progress.postseason_from:
            news.append(_rise(league_day, sections, recent))
        news += [_upset(league_day, recent), _flattered(league_day, sections)]
    return [headline for headline in news if headline][:MOST]


def champion(league_day: LeagueDay, sections: Row) -> Headline | None:
    if not (row := sections["champion"]):
        return None
    score = f" {row['winner_wins']}–{row['loser_wins']}" * (row["winner_wins"] > 1)
    beaten = league_day.names[row["runner_up"]]
    return Headline("Champion", row["name"], f"Beat {beaten}{score} in the final")


def top_rated(league_day: LeagueDay, sections: Row) -> Headline | None:
    table = sections["table"]
    if not table or table[0]["rank"] == table[-1]["rank"]:
        return None
    best = [row for row in table if row["rank"] == table[0]["rank"]]
    value = signed(best[0]["value"], league_day.digits) + " points" * league_day.in_points
    detail = f"{value} in the {sections['model']} model"
    return Headline("Top rated", _named(league_day, best), detail)


def best_record(league_day: LeagueDay, sections: Row) -> Headline | None:
    if not (best := sections["best_record"]):
        return None
    detail = f"{record(best[0])} in the regular season"
    return Headline("Best record", _named(league_day, best), detail)


def _favourite(league_day: LeagueDay, sections: Row) -> Headline | None:
    """With few games and no earlier season, it would be picked by luck."""
    odds = sections["odds"]
    if not odds or not (_has_settled(league_day) or odds["has_earlier_season"]):
        return None
    best = max(odds["teams"], key=lambda row: row["p_title"])
    detail = f"{best['rounds'][-1]} to win the title"
    return Headline("Title favourite", league_day.names[best["team"]], detail)


def _rise(league_day: LeagueDay, sections: Row, recent: list[Row]) -> Headline | None:
    """Where a model's regularizing stops, every rating moves, and that is no news."""
    week = [row for row in league_day.snapshots if row["days_ago"] <= WEEK]
    if len({row["is_regularized"] for row in week if row["model"] == sections["model"]}) > 1:
        return None
    playing = {game[side] for game in recent for side in ("home", "away")}
    rows = [row for row in sections["table"] if row["team"] in playing and row["change"]]
    best = max(rows, key=lambda row: row["change"], default=None)
    if not best or not league_day.in_points or best["change"] < LEAST_RISE:
        return None
    detail = f"{signed(best['change'])} points, now ranked {best['rank']} by {sections['model']}"
    return Headline("Biggest rise this week", league_day.names[best["team"]], detail)


def _upset(league_day: LeagueDay, recent: list[Row]) -> Headline | None:
    wins = []
    for game in recent:
        if game["home_win_probability"] is None or game["home_score"] == game["away_score"]:
            continue
        won = int(game["away_score"] > game["home_score"])
        teams = game["home"], game["away"]
        if all(map(league_day.is_member, teams)):
            wins.append((sides(game)[won], teams[won], teams[1 - won]))
    if not wins or min(wins)[0].value > UPSET_CHANCE:
        return None
    chance, winner, loser = min(wins)
    detail = f"Beat {league_day.names[loser]}, with a chance of {chance}"
    return Headline("Upset of the week", league_day.names[winner], detail)


def _flattered(league_day: LeagueDay, sections: Row) -> Headline | None:
    luck = sections["luck"]
    if not luck or luck[0]["luck"] < LEAST_LUCK:
        return None
    detail = f"{luck[0]['luck']:.1f} wins beyond its margins"
    return Headline("Most flattering record", league_day.names[luck[0]["team"]], detail)


def _has_settled(league_day: LeagueDay) -> bool:
    return 2 * league_day.progress.played >= SETTLING_GAMES * len(league_day.members)


def _named(league_day: LeagueDay, tied: list[Row]) -> str:
    first, *others = (league_day.names[row["team"]] for row in tied)
    if not others:
        return first
    return f"{first} and {counted(len(others), 'other') if others[1:] else others[0]}"
