"""Whether a league's results have stopped coming. Nothing here imports Polars or NumPy."""

from datetime import date
from statistics import median_high
from typing import NamedTuple

from courtrank.config.settings import today_in
from courtrank.transforms.league import League
from courtrank.transforms.simulation.rules import Rules, rules_on
from courtrank.transforms.wording import counted
from courtrank.warehouse.reader import Reader

# A result is due by the second morning after its game.
DUE_DAYS = 2
# A game that has had no result for longer than this, while no others wait, was called off.
CALLED_OFF_DAYS = 14
# The NBA's All-Star break and its wait for the Finals are shorter than this.
MOST_QUIET_DAYS = 10


class LatestSeason(NamedTuple):
    """The newest season that has a result."""

    season: int
    last_result: date
    last_listed: date  # of any game, played or not
    has_postseason: bool


class Fixture(NamedTuple):
    season: int
    game_date: date
    is_passed_over: bool  # each of its teams has played on, or has no later game


def staleness(
    reader: Reader, league: League, today: date | None = None, *, shown_season: int | None = None
) -> str | None:
    """Why the league is behind, in words that follow "is"; None if it is not.

    A `shown_season` that newer results have left behind is history, and so is never stale.
    """
    latest = _latest_season(reader, league)
    if latest and shown_season is not None and shown_season < latest.season:
        return None
    today = today or league_today(reader, league)
    awaited = _awaited(reader, league, latest, today)
    if overdue := [game.game_date for game in awaited if (today - game.game_date).days >= DUE_DAYS]:
        return f"stale: no result for {counted(len(overdue), 'game')} since {min(overdue)}"
    if latest is None or any(game.season == latest.season for game in awaited):
        return None
    is_quiet = (today - latest.last_result).days > MOST_QUIET_DAYS
    if is_quiet and (part := _unfinished_part(reader, league, latest)):
        return f"stale: season {latest.season} is unfinished, {part}, and {_age(latest, today)}"
    return None


def unknown_end(reader: Reader, league: League, today: date | None = None) -> str | None:
    """The age of a season that has gone quiet, where no config says whether it is over."""
    latest, today = _latest_season(reader, league), today or league_today(reader, league)
    if latest is None or latest.last_listed > today:
        return None
    is_known = league.calendar(latest.season).regular_end or _rules(league, latest).games
    if is_known or (today - latest.last_result).days <= MOST_QUIET_DAYS:
        return None
    return (
        f"{_age(latest, today)}, and season {latest.season} may be unfinished. No game is to come, "
        "and its config has no `regular_end` or [[formats]] to say when it ends"
    )


def league_today(reader: Reader, league: League) -> date:
    """The real date. Only a made-up league has its own: the furthest that nightly has taken it."""
    nights = reader.rows("health.nights", league=league.key).rows if league.is_made_up else []
    return max((night for (night,) in nights), default=today_in(league.time_zone))


def _latest_season(reader: Reader, league: League) -> LatestSeason | None:
    rows = reader.rows("health.latest_season", league=league.key).rows
    return LatestSeason(*rows[0]) if rows else None


def _awaited(
    reader: Reader, league: League, latest: LatestSeason | None, today: date
) -> list[Fixture]:
    """The games without a result, from the latest season on, less those that were called off."""
    rows = reader.rows("health.fixtures", league=league.key, season=latest.season if latest else 0)
    fixtures = [Fixture(*row) for row in rows.rows]
    if latest is None:
        return fixtures
    # Several games after the last result mean that the source stopped; one may be a lost finale.
    tail = [g for g in fixtures if g.season == latest.season and g.game_date > latest.last_result]

    def is_called_off(game: Fixture) -> bool:
        if game.game_date < latest.last_result and game.is_passed_over:
            return True
        is_alone = game.game_date <= latest.last_result or tail == [game]
        return is_alone and (today - game.game_date).days > CALLED_OFF_DAYS

    return [game for game in fixtures if not is_called_off(game)]


def _unfinished_part(reader: Reader, league: League, latest: LatestSeason) -> str | None:
    rules, key = _rules(league, latest), {"league": league.key, "season": latest.season}
    if not latest.has_postseason:
        if end := league.calendar(latest.season).regular_end:
            is_short = latest.last_listed < end
        else:  # the middle team, since a game that was struck off leaves two teams short
            listed = reader.rows("health.regular_games", **key).rows
            lacks = [rules.team_games.get(team, rules.games) - games for team, games in listed]
            is_short = median_high(lacks or [0]) > 0
        if is_short:
            return "with regular-season games to play"
    # A bracket's games may have no stage, and then none of them shows a champion here.
    if (rules.games or latest.has_postseason) and (graph := league.postseason(latest.season)):
        rounds, needed = graph.fewest_series[graph.final.winner], graph.final.wins_needed
        paths = reader.rows("health.playoff_paths", **key).rows
        if not any(series >= rounds and wins >= needed for series, wins in paths):
            return "with no champion"
    return None


def _rules(league: League, latest: LatestSeason) -> Rules:
    return rules_on(league.formats, latest.season, latest.last_result) or Rules()


def _age(latest: LatestSeason, today: date) -> str:
    days = counted((today - latest.last_result).days, "day")
    return f"the last result, of {latest.last_result}, is {days} old"
