"""Forecasts of the next games, and of any two teams in one game and in a series.

They are read from the warehouse. The model is fitted again only for a supposition, or for stakes
or a real series that the stored odds do not have.
"""

from typing import TYPE_CHECKING, Any

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.reading.stored_odds import can_simulate, comparable_odds
from courtrank.reading.suppositions import Suppositions
from courtrank.transforms.errors import InputError
from courtrank.transforms.simulation.series_chance import series_probability
from courtrank.warehouse.reader import Rows

if TYPE_CHECKING:
    from courtrank.reading.scenario import Scenario

BEST_OF_SEVEN = "HHAAHAH"  # for a league with no playoff rules
NOTHING = Suppositions()
Row = dict[str, Any]


def supposing(lookup: Lookup, snapshot: Snapshot, supposed: Suppositions) -> "Scenario | None":
    """None with nothing supposed, when what is stored can answer."""
    return _scenario(lookup, snapshot, supposed) if supposed else None


def next_games(lookup: Lookup, snapshot: Snapshot, scenario: "Scenario | None" = None) -> Rows:
    """Those left on the snapshot's day, and those of the next day that has any."""
    games = lookup.rows("next_games", **_asked(lookup, snapshot))
    if not scenario or not games.rows:
        return games
    return Rows.of([game | scenario.forecast(game) for game in games.dicts()])


def with_stakes(
    lookup: Lookup, snapshot: Snapshot, games: Rows, scenario: "Scenario | None"
) -> Rows | None:
    """The `next_games` with the columns of `stakes`; None where the date has no odds."""
    stored = None if scenario else comparable_odds(lookup, snapshot)
    kept = lookup.reader.rows("odds.stakes", odds_id=stored and stored.odds_id)
    stakes = {_fixture(row): row for row in kept.dicts()}
    fixtures = list(map(_fixture, games.dicts()))
    # An earlier date's odds may be from before one of these games was listed.
    if not stakes.keys() >= set(fixtures) and can_simulate(lookup, snapshot):
        scenario = scenario or _scenario(lookup, snapshot, NOTHING)
        stakes = {_fixture(row): row for row in scenario.odds([f[0] for f in fixtures]).stakes}
    added = [name for name in kept.columns if name not in games.columns]
    found = [stakes.get(fixture, {}) for fixture in fixtures]
    rows = [(*game, *map(own.get, added)) for game, own in zip(games.rows, found, strict=True)]
    return Rows(games.columns + added, rows) if any(found) else None


def _fixture(game: Row) -> tuple[str, str]:
    """An id does not say who is at home."""
    return game["game_id"], game["home"]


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
    scenario = supposing(lookup, snapshot, supposed)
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
    stored = None if scenario else comparable_odds(lookup, snapshot)
    if rows := lookup.reader.rows("odds.series", odds_id=stored and stored.odds_id).dicts():
        return rows
    is_due = lookup.rows("in_postseason", season=snapshot.season, day=snapshot.as_of).rows
    if not (is_due and can_simulate(lookup, snapshot)):
        return []
    return (scenario or _scenario(lookup, snapshot, NOTHING)).odds().series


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
