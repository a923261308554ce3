"""The page of a season that has only a schedule, and no team that is rated yet."""

from datetime import date

from courtrank.reading.lookup import Lookup
from courtrank.report.league_day import Row, season_name


def unrated_season(lookup: Lookup, season: int | None) -> int | None:
    """The one that is asked for. With none named, a league that has ratings shows those."""
    seasons = loaded_seasons(lookup)
    if season is not None:
        return season if season in seasons and not seasons[season] else None
    return min(seasons) if seasons and not any(seasons.values()) else None


def loaded_seasons(lookup: Lookup) -> dict[int, date | None]:
    """Latest first, each with its last date that has ratings."""
    asked = {"league": lookup.league, "models": lookup.settings.forecast_models}
    return dict(lookup.reader.rows("report.seasons", **asked).rows)


def gather_fixtures(lookup: Lookup, season: int) -> Row:
    games = lookup.rows("games", season=season).dicts()
    return {
        "league": lookup.config,
        "season_name": season_name(games[0]["game_date"].year, season),
        "names": dict(lookup.rows("teams", season=season, known_at=None).rows),
        "games": games,
    }
