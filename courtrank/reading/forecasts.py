"""Forecasts of the next games, and of any two teams in one game and in a series.

They are read from the warehouse. Only a supposition needs the model to be fitted again.
"""

from typing import TYPE_CHECKING, Any

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.reading.suppositions import Suppositions
from courtrank.transforms.errors import InputError
from courtrank.transforms.simulation.series_chance import series_probability
from courtrank.warehouse.reader import Rows

if TYPE_CHECKING:
    from courtrank.reading.what_if import Scenario

BEST_OF_SEVEN = "HHAAHAH"  # for a league with no playoff rules
NOTHING = Suppositions()


def next_games(lookup: Lookup, snapshot: Snapshot, supposed: Suppositions = NOTHING) -> Rows:
    """Those left on the snapshot's day, and those of the next day that has any."""
    games = lookup.rows("next_games", **_asked(lookup, snapshot))
    if not supposed or not games.rows:
        return games
    scenario = _scenario(lookup, snapshot, supposed)
    return Rows.of([game | scenario.forecast(game) for game in games.dicts()])


def matchup(
    lookup: Lookup,
    snapshot: Snapshot,
    home: str,
    away: str,
    *,
    neutral: bool,
    supposed: Suppositions = NOTHING,
) -> Rows:
    """The game is the pair's listed one, if that is next for both and on the floor asked for."""
    home, away = (lookup.team(typed, snapshot.season) for typed in (home, away))
    if home == away:
        raise InputError(f"{home} cannot play itself. Name two teams.")
    pair = {"home": home, "away": away}
    (game,) = lookup.rows("matchup", neutral=neutral, **pair, **_asked(lookup, snapshot)).dicts()
    (terms,) = lookup.rows("series_terms", **pair, **_asked(lookup, snapshot)).dicts()
    if supposed:
        scenario = _scenario(lookup, snapshot, supposed)
        game |= scenario.forecast(game)
        terms["gap"] = scenario.playoff_log_odds(home, away)
    pattern = _pattern(lookup, snapshot, is_inside=terms["is_inside"])
    floors = {"H": terms["home_edge"], "A": -terms["home_edge"]} if not neutral else {}
    log_odds = [terms["gap"] + floors.get(venue, 0) for venue in pattern]
    series = {
        "series_probability": series_probability(log_odds, terms["spread"]),
        "best_of": len(pattern),
    }
    return Rows.of([game | series])


def _pattern(lookup: Lookup, snapshot: Snapshot, *, is_inside: bool) -> str:
    """Of the last round in which the two could meet."""
    patterns = lookup.config.series_patterns(snapshot.season) or [BEST_OF_SEVEN]
    return patterns[-2:][0] if is_inside else patterns[-1]


def _asked(lookup: Lookup, snapshot: Snapshot) -> dict[str, Any]:
    return {"day": snapshot.as_of, "model": snapshot.model, "known_at": lookup.known_at}


def _scenario(lookup: Lookup, snapshot: Snapshot, supposed: Suppositions) -> "Scenario":
    from courtrank.reading.what_if import Scenario

    return Scenario(lookup, snapshot, supposed)
