"""Gather what a page shows."""

from courtrank.report import games, odds, strengths, teams
from courtrank.report.age import aging
from courtrank.report.conferences import conferences
from courtrank.report.headlines import headlines
from courtrank.report.league_day import PAGE, LeagueDay, Row
from courtrank.report.replay import Replay
from courtrank.report.track_record import scored_forecasts, track_record


def gather(league_day: LeagueDay) -> Row:
    """For the templates. `data` is the part that the page's script draws."""
    key, replay, scored = league_day.key, Replay(league_day), scored_forecasts(league_day)
    chances, table = odds.playoff_odds(league_day), replay.table(replay.model)
    ranks = {row["team"]: row["rank"] for row in table}
    champion = next(iter(league_day.rows("champion", **key)), None)
    sections: Row = {
        "league_day": league_day,
        "forecaster": league_day.snapshot.model,
        "model": replay.model,
        "table": table,
        "ranks": ranks,
        "results": games.results(league_day, scored),
        "coming": games.coming(league_day, chances),
        "next_games": games.next_games(league_day, ranks),
        "players": teams.players(league_day, is_over=bool(champion)),
        "odds": chances,
        "why_no_odds": None if chances else odds.why_none(league_day),
        "series": [] if chances else league_day.rows("series", **key),
        "champion": champion,
        "best_record": league_day.rows("best_record", **key),
        "conferences": conferences(league_day, table, chances),
        "resumes": league_day.lookup.rows("resumes", **key).dicts()
        if league_day.league.resumes
        else [],
        "schedule": strengths.schedule(league_day),
        "schedule_model": strengths.schedule_model(league_day),
        "luck": strengths.luck(league_day),
        "track_record": track_record(league_day, scored),
        "sources": league_day.rows("sources", **key),
        "files": league_day.rows("files", season=league_day.season),
        "checks": league_day.rows("checks", season=league_day.season),
    }
    return sections | {
        "headlines": headlines(league_day, sections),
        "age": aging(league_day, sections),
        "data": replay.packed() | _for_script(league_day, sections),
    }


def _for_script(league_day: LeagueDay, sections: Row) -> Row:
    records, members = sections["track_record"], len(league_day.members)
    return {
        "teams": teams.packed(league_day, sections),
        "members": members,
        "page": PAGE if league_day.is_large else members,
        "in_points": league_day.in_points,
        "digits": league_day.digits,
        "postseason_from": league_day.progress.postseason_from,
        "first_round": sections["odds"]["round_names"][0] if sections["odds"] else "Playoffs",
        "play_in_name": sections["odds"]["play_in_name"] if sections["odds"] else "Play-in",
        "results": [games.packed(league_day, game) for game in sections["results"]],
        "coming": [games.packed(league_day, game) for game in sections["coming"]],
        "most_coming": games.COMING,
        "talent": strengths.talent(league_day),
        "bands": {kind: record["bands"] for kind, record in records.items() if record},
    }
