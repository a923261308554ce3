"""Settle each game's stage and floor by the league's rules."""

import polars as pl

from courtrank.transforms.games.identity import is_played
from courtrank.transforms.league import League

_BEST_OF_SEVEN_WINS = 4
_day, _stage = pl.col("game_date"), pl.col("stage")
_note = pl.col("note").fill_null("")


def with_stages_and_floors(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """A correction's `fixed_stage` and `fixed_neutral` come first."""
    games = games.join(_calendars(league), on="season", how="left")
    games = games.with_columns(stage=pl.coalesce("fixed_stage", _settled_stage(league)))
    games = games.with_columns(is_neutral=pl.coalesce("fixed_neutral", _settled_floor(league)))
    return _without_needless_fixtures(games, league)


def _calendars(league: League) -> pl.DataFrame:
    dates = ("regular_end", "play_in_end", "cup_final", "neutral_from")
    rows = [(year, *(getattr(c, name) for name in dates)) for year, c in league.seasons.items()]
    return pl.DataFrame(rows, {"season": pl.Int32, **dict.fromkeys(dates, pl.Date)}, orient="row")


def _settled_stage(league: League) -> pl.Expr:
    """The source's own stage, its notes, what follows a postseason game, then the calendar."""
    is_play_in = _note.str.contains("(?i)play-?in") | (_stage == "play_in")
    is_late = _day > pl.col("regular_end")
    is_play_in_week = is_late & (_day <= pl.col("play_in_end"))
    last_play_in = _day.filter(is_play_in).max().over("season")
    first_play_in = _day.filter(is_play_in).min().over("season")
    first_playoff = _day.filter(_stage == "playoff").min().over("season")
    steps = (
        (_stage == "cup_final", "cup_final"),
        (_is_cup_final(league), "cup_final"),
        (is_play_in | (is_play_in_week & _stage.ne_missing("regular")), "play_in"),
        (_note.str.contains("(?i)tie-?breaker") | (_stage == "playoff"), "playoff"),
        (_stage == "regular", "regular"),
        (_day > last_play_in, "playoff"),
        (_day >= first_play_in, "play_in"),
        (is_late.fill_null(_day >= first_playoff), "playoff"),
    )
    return pl.coalesce(
        *(pl.when(test).then(pl.lit(name)) for test, name in steps), pl.lit("regular")
    )


def _is_cup_final(league: League) -> pl.Expr:
    is_cup = _mentions(_note, league.cup_notes)
    is_alone = _day.is_unique()
    is_last_of_cup = is_cup & (_day == _day.filter(is_cup).max().over("season"))
    is_on_the_day = _day == pl.col("cup_final")
    return (is_on_the_day & (is_alone | is_cup)).fill_null(False) | (
        pl.col("cup_final").is_null() & is_last_of_cup & is_alone
    )


def _settled_floor(league: League) -> pl.Expr:
    places = league.neutral_places
    by_rule = pl.any_horizontal(
        _mentions(_note, places),
        _mentions(pl.col("arena"), places),
        _day >= pl.col("neutral_from"),
        (_stage == "cup_final") & bool(league.cup_notes),
    )
    return pl.coalesce("is_neutral", by_rule, False)


def _mentions(text: pl.Expr, phrases: tuple[str, ...]) -> pl.Expr:
    if not phrases:
        return pl.lit(False)
    return text.str.contains_any(list(phrases), ascii_case_insensitive=True).fill_null(False)


def _without_needless_fixtures(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """Sources list every game that a series might need, and are slow to take them down."""
    is_playoff, series = _stage == "playoff", ("season", "first", "second")
    is_fixture = is_playoff & ~is_played
    winner = pl.when(pl.col("home_score") > pl.col("away_score")).then("home").otherwise("away")
    for season, *pair in games.filter(is_fixture).select(series).unique().iter_rows():
        is_pair = pl.all_horizontal(pl.col("first", "second").is_in(pair))
        results = games.filter(is_playoff, is_played, season=season)
        results = results.filter(_day <= _day.filter(is_pair).max())
        rounds = max(
            results.filter(pl.any_horizontal(pl.col("first", "second") == team)).n_unique(series)
            for team in pair
        )
        graph = league.postseason(season)
        needed = (graph and graph.most_wins_needed(rounds)) or _BEST_OF_SEVEN_WINS
        if needed in results.filter(is_pair).group_by(winner).len()["len"]:
            games = games.filter(~(is_fixture & is_pair & (pl.col("season") == season)))
    return games
