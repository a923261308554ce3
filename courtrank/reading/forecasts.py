"""Forecasts of the next games, and of any two teams in one game and in a series.

They are read from the warehouse. The model is fitted again only for a supposition, or for a real
series with no stored odds.
"""

from typing import TYPE_CHECKING, Any

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.reading.suppositions import Suppositions
from courtrank.transforms.errors import InputError
from courtrank.transforms.simulation.series_chance import series_probability
from courtrank.warehouse.reader import Rows

if TYPE_CHECKING:
    from courtrank.reading.scenario import Scenario

BEST_OF_SEVEN = "HHAAHAH"  # for a league with no playoff rules
NOTHING = Suppositions()
Row = dict[str, Any]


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
    game = game_between(lookup, snapshot, home, away, neutral=neutral)
    scenario = _scenario(lookup, snapshot, supposed) if supposed else None
    if scenario:
        game |= scenario.forecast(game)
    series = _real_series(lookup, snapshot, home, away, scenario)
    return Rows.of(
        [game | (series or _new_series(lookup, snapshot, home, away, neutral, scenario))]
    )


def game_between(lookup: Lookup, snapshot: Snapshot, home: str, away: str, *, neutral: bool) -> Row:
    return lookup.rows(
        "matchup", home=home, away=away, neutral=neutral, **_asked(lookup, snapshot)
    ).dicts()[0]


def _real_series(
    lookup: Lookup, snapshot: Snapshot, home: str, away: str, scenario: "Scenario | None"
) -> Row | None:
    """The one that the two are playing, or are known to play next."""
    for series in _bracket(lookup, snapshot, scenario):
        if (
            series["is_set"]
            and not series["is_over"]
            and {series["high_team"], series["low_team"]} == {home, away}
        ):
            own, other = ("high", "low") if series["high_team"] == home else ("low", "high")
            return {
                "series_probability": series["p_high"] if own == "high" else 1 - series["p_high"],
                "best_of": series["best_of"],
                "home_series_wins": series[f"{own}_wins"],
                "away_series_wins": series[f"{other}_wins"],
            }
    return None


def _bracket(lookup: Lookup, snapshot: Snapshot, scenario: "Scenario | None") -> list[Row]:
    """As it was stored with the odds, if those answer this question, and otherwise drawn now."""
    stored = None if scenario else lookup.stored_odds(snapshot)
    is_apt = (
        stored and stored.model == snapshot.model and (lookup.known_at or not stored.is_outdated)
    )
    rows = (
        lookup.reader.rows("read.series_odds", odds_id=stored.odds_id).dicts()
        if stored and is_apt
        else []
    )
    when = {"season": snapshot.season, "day": snapshot.as_of}
    if rows or lookup.known_at or not lookup.rows("in_postseason", **when).rows:
        return rows
    if lookup.why_no_odds(snapshot):
        return []
    return (scenario or _scenario(lookup, snapshot, NOTHING)).series()


def _new_series(
    lookup: Lookup,
    snapshot: Snapshot,
    home: str,
    away: str,
    neutral: bool,
    scenario: "Scenario | None",
) -> Row:
    """With home court for `home`, in the format of the last round in which the two could meet."""
    (terms,) = lookup.rows("series_terms", home=home, away=away, **_asked(lookup, snapshot)).dicts()
    gap = scenario.playoff_log_odds(home, away) if scenario else terms["gap"]
    patterns = lookup.config.series_patterns(snapshot.season) or [BEST_OF_SEVEN]
    pattern = patterns[-2:][0] if terms["is_inside"] else patterns[-1]
    floors = {} if neutral else {"H": terms["home_edge"], "A": -terms["home_edge"]}
    log_odds = [gap + floors.get(venue, 0) for venue in pattern]
    return {
        "series_probability": series_probability(log_odds, terms["spread"]),
        "best_of": len(pattern),
        "home_series_wins": None,
        "away_series_wins": None,
    }


def _asked(lookup: Lookup, snapshot: Snapshot) -> Row:
    return {"day": snapshot.as_of, "model": snapshot.model, "known_at": lookup.known_at}


def _scenario(lookup: Lookup, snapshot: Snapshot, supposed: Suppositions) -> "Scenario":
    from courtrank.reading.scenario import Scenario

    return Scenario(lookup, snapshot, supposed)
