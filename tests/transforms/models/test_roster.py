"""The `roster` model, and the moves that `bayes` takes from box scores, on a made-up league."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import permutations

import numpy as np
import polars as pl
import pytest

from courtrank.transforms.arrays import day_number
from courtrank.transforms.models import bayes, dynamic, roster
from courtrank.transforms.models.adjustments import with_players
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.registry import run
from courtrank.transforms.players.schemas import ABSENCES, BOX_SCORES, COUNTS
from courtrank.transforms.schemas import conform
from courtrank.transforms.tables.hashes import context_hashes, fingerprint, players_hashes
from courtrank.transforms.tables.players import player_rows
from testbed.games import as_games
from testbed.players import history_of, real_history

OPENING = date(2023, 11, 1)
MINUTES = np.array([38, 34, 32, 30, 28, 24, 20, 18, 16])
# A0 is hurt for good on the first of these days of 2024, and B0 is traded for C8 on the second.
INJURY, TRADE = 20, 30
A, B, C, D = range(4)


def on(row):
    return OPENING + timedelta(row - 1)


def squad(team, year, row):
    players = [f"{team}{number}" for number in range(len(MINUTES))]
    if year == 2024 and row >= TRADE:
        players = [{"B0": "C8", "C8": "B0"}.get(player, player) for player in players]
    return [p for p in players if not (p == "A0" and year == 2024 and row >= INJURY)]


@cache
def league():
    """Four teams play two games a day. Each one's player 0 is its star."""
    rng, games, lines = np.random.default_rng(3), [], []
    orders = list(permutations("ABCD"))
    for year, row in ((year, row) for year in (2023, 2024) for row in range(1, 49)):
        order = orders[row * 7 % len(orders)]
        for home, away in (order[:2], order[2:]):
            game = {"game_id": f"{year}-{row}-{home}", "season": year, "home": home, "away": away}
            for side, team in (("home_score", home), ("away_score", away)):
                players = squad(team, year, row)
                numbers = np.array([int(player[1]) for player in players])
                minutes = 240 * MINUTES[numbers] / MINUTES[numbers].sum()
                points = rng.poisson(minutes * np.where(numbers == 0, 0.8, 0.35))
                game[side] = int(points.sum())
                sheet = {"player_id": players, "minutes": minutes, "points": points}
                sheet["field_goals_attempted"] = (minutes * 0.35).round().astype(int)
                lines.append(pl.DataFrame(sheet | {"game_id": game["game_id"], "team": team}))
            games.append(game | {"game_date": on(row) - timedelta(365 * (2024 - year))})
    return as_games(games), conform(pl.concat(lines), BOX_SCORES)


def absences(*spells):
    rows = [(who, on(first), last and on(last)) for who, first, last in spells]
    return pl.DataFrame(rows, ABSENCES, orient="row")


def fitted(games=None, lines=None, spells=(), model=roster.MODEL):
    games, lines = (
        a if a is not None else b for a, b in zip((games, lines), league(), strict=True)
    )
    history = history_of(games, lines, absences(*spells))
    inputs = history.inputs(2024)
    return run(model, inputs, history.league), inputs, history.league


def players(fit, row):
    rows = player_rows({"roster": fit.rosters}, pl.String()).filter(as_of=on(row))
    return {each["player_id"]: each for each in rows.to_dicts()}


def lift(fit, row, days_ahead, team):
    return fit.lift(
        np.array([row]), np.array([day_number(on(row)) + days_ahead]), np.array([team])
    )[0]


def published(model, last_row, *given):
    """All that the snapshots through a day hold, and the forecasts through the next."""
    fit, inputs, config = fitted(*given, model=model)
    chances = day_ahead(inputs.season, fit).home_win_probability[: 2 * (last_row + 1)]
    numbers = [*fit.rating[: last_row + 1].ravel(), *fit.std_error[last_row], *chances]
    numbers += [lift(fit, last_row, 9, A)] if fit.lift else []
    hashes = players_hashes(model, inputs)[: last_row + 1], context_hashes(model, inputs, config)
    return numbers, hashes, fit.rosters and players(fit, last_row)


@pytest.mark.parametrize("model", [roster.MODEL, bayes.MODEL], ids=lambda model: model.name)
@pytest.mark.parametrize("row", [0, 1, INJURY, TRADE - 1, TRADE + 3])
def test_later_box_scores_and_absences_change_no_snapshot(model, row):
    games, lines = league()
    is_later = pl.col("game_id").is_in(
        games.filter(pl.col("game_date") > on(row))["game_id"].implode()
    )
    past, later = lines.filter(~is_later), lines.filter(is_later)
    strangers = later.with_columns(player_id="0" + pl.col("player_id"), minutes=9.0, steals=3)
    scores = pl.when(~is_later).then(pl.col("home_score", "away_score"))
    known = [("D0", 1, None), ("C0", row, row + 4)]
    futures = (
        (games, pl.concat([past, conform(strangers, BOX_SCORES)]), [*known, ("B0", row + 1, None)]),
        (games.with_columns(scores), past.sample(fraction=1, shuffle=True, seed=1), known),
    )
    numbers, *rest = published(model, row, games, lines, known)
    for future in futures:
        other_numbers, *others = published(model, row, *future)
        assert other_numbers == pytest.approx(numbers, abs=1e-10)
        assert others == rest


def test_a_change_to_a_line_or_an_absence_changes_the_hashes_from_its_day_on():
    games, lines = league()
    is_one = (pl.col("game_id") == games.filter(game_date=on(9))["game_id"][0]).is_first_distinct()
    is_one &= pl.col("game_id").str.starts_with("2024")
    changed = [
        lines.with_columns(pl.when(is_one).then(7).otherwise(c).alias(c))
        for c in ("minutes", "fouls")
    ]
    _, inputs, config = fitted()
    for given in ({"spells": [("D0", 9, None)]}, *({"lines": each} for each in changed)):
        _, other, _ = fitted(**given)
        pairs = zip(*(players_hashes(roster.MODEL, each) for each in (inputs, other)), strict=True)
        assert [old == new for old, new in pairs] == [True] * 9 + [False] * 40
        assert fingerprint(other, config, 0) != fingerprint(inputs, config, 0)
    last_season = fitted(lines=lines[1:].filter(pl.col("player_id") != "D7"))[1]
    assert players_hashes(roster.MODEL, last_season)[0] != players_hashes(roster.MODEL, inputs)[0]


def test_stars_are_worth_most_and_a_teams_minutes_fill_a_game():
    rated = players(fitted()[0], INJURY - 1)
    assert set(sorted(rated, key=lambda p: -rated[p]["value"])[:4]) == {"A0", "B0", "C0", "D0"}
    assert sum(p["minutes"] for p in rated.values() if p["team"] == "A") == pytest.approx(
        240, abs=0.01
    )
    assert rated["A0"]["usual_minutes"] == pytest.approx(38, abs=1)
    assert rated["A0"]["minutes"] == pytest.approx(38 * rated["A0"]["p_plays"], abs=1)
    assert sum(p["minutes"] * p["value"] for p in rated.values()) == pytest.approx(0, abs=0.1)


def test_an_injury_and_a_trade_move_ratings_at_once_and_the_injured_are_expected_back():
    fit, plain = fitted()[0], fitted(model=dynamic.MODEL)[0]
    for team, row, sign in ((A, INJURY, -1), (B, TRADE, -1), (C, TRADE, 1)):
        ours, theirs, lineup = (
            sign * (values[row + 2, team] - values[row - 1, team])
            for values in (fit.rating, plain.rating, fit.lineup)
        )
        assert min(ours - theirs, lineup) > 2
    assert players(fit, INJURY + 5)["A0"]["p_plays"] < 0.2
    assert [players(fit, row)["B0"]["team"] for row in (TRADE - 1, TRADE)] == ["B", "C"]
    assert (
        0
        == lift(fit, INJURY + 5, 1, A)
        < lift(fit, INJURY + 5, 9, A)
        < lift(fit, INJURY + 5, 60, A)
    )


def test_an_absence_holds_until_its_last_day_or_the_player_is_seen_again():
    usual, hurt = fitted()[0], fitted(spells=[("A0", INJURY - 1, INJURY + 9)])[0]
    chances = [players(hurt, row)["A0"]["p_plays"] for row in range(INJURY - 2, INJURY + 11)]
    assert chances[0] > 0.9
    assert chances[1:-2] == [0] * 10
    assert chances[-2] > 0.8 > 0.1 > chances[-1]  # due back, and then missed that game too
    assert hurt.rating[INJURY - 1, A] < usual.rating[INJURY - 1, A] - 2
    assert lift(hurt, INJURY, 9, A) == 0 < lift(hurt, INJURY, 10, A) - 2
    false_alarm = fitted(spells=[("D0", 5, None)])[0]
    assert np.flatnonzero((false_alarm.rating != usual.rating).any(axis=1)).tolist() == [5]


@pytest.mark.parametrize("end", [INJURY + 4, None])
def test_a_later_absence_does_not_cut_short_one_with_a_last_day(end):
    long = ("A0", INJURY, INJURY + 15)
    alone, both = (fitted(spells=s)[0] for s in ([long], [long, ("A0", INJURY + 3, end)]))
    for row in range(INJURY, INJURY + 15):
        assert players(both, row)["A0"]["p_plays"] == 0
        assert lift(both, row, 20, A) == lift(alone, row, 20, A)


def test_an_absence_of_unknown_length_ends_with_a_later_one():
    dated = ("A0", INJURY + 3, INJURY + 6)
    alone, both = (fitted(spells=s)[0] for s in ([dated], [("A0", INJURY, None), dated]))
    assert np.array_equal(both.rating[INJURY + 3 :], alone.rating[INJURY + 3 :])


@pytest.mark.parametrize("spells", [[], [("A0", INJURY, INJURY + 25)], [("A0", INJURY, None)]])
def test_supposing_a_player_out_raises_no_chance_of_playing(spells):
    rosters, row = fitted(spells=spells)[0].rosters, INJURY + 5
    today = day_number(on(row))
    supposed = rosters.supposing(dict.fromkeys(rosters.player_ids, today + 3), {})
    for day in range(today + 1, today + 30):
        expected = rosters.chance(row, day) * (day > today + 3)
        assert np.array_equal(supposed.chance(row, day), expected)


def test_a_trade_to_a_team_with_no_box_scores_is_worth_about_as_much():
    gains = []
    for lines in (league()[1], league()[1].filter(pl.col("team") != "B")):
        fit = fitted(lines=lines)[0]
        gains.append(lift(with_players(fit, fit.rosters, {}, {"D0": B}), 10, 1, B))
    assert gains[1] == pytest.approx(gains[0], rel=0.15)


def test_only_an_absence_with_a_last_day_outlasts_the_summer():
    fit = fitted(spells=[("A0", -317, None), ("B0", -317, 9), ("C0", -30, None)])[0]
    assert [players(fit, 0)[p]["p_plays"] > 0 for p in ("A0", "B0", "C0")] == [True, False, False]


def test_supposing_a_player_out_equals_reporting_it_and_a_trade_moves_two_teams():
    fit, reported = fitted()[0], fitted(spells=[("D0", 10, 13)])[0]
    out = with_players(fit, fit.rosters, {"D0": day_number(on(13))}, {})
    for ahead in (1, 3, 4):
        gaps = [
            f.rating[10, D] + lift(f, 10, ahead, D) - f.rating[10, B] - lift(f, 10, ahead, B)
            for f in (out, reported)
        ]
        assert gaps[0] == pytest.approx(gaps[1])
    traded = with_players(fit, fit.rosters, {}, {"D0": B})
    assert np.sign([lift(traded, 10, 1, team) for team in range(4)]).tolist() == [0, 1, 0, -1]
    nobody = with_players(fit, fit.rosters, dict.fromkeys(squad("D", 2024, 0), np.inf), {})
    assert -60 < lift(nobody, 10, 400, D) < -5


def test_with_no_box_scores_it_is_dynamic_and_gaps_in_them_are_no_trouble():
    _, lines = league()
    fit, inputs, _ = fitted(lines=lines.clear())
    plain = fitted(model=dynamic.MODEL)[0]
    assert np.array_equal(day_ahead(inputs.season, fit), day_ahead(inputs.season, plain))
    assert not roster.applies(inputs)
    bare = lines.with_columns(pl.col(COUNTS) + None)
    for some in (lines.filter(pl.col("team") != "A"), lines.gather_every(7), bare):
        fit, inputs, _ = fitted(lines=some)
        assert roster.applies(inputs)
        assert np.abs(fit.rating - plain.rating).max() < 15


@pytest.mark.parametrize("years_back", [1, 2])
def test_a_season_whose_box_scores_are_late_keeps_the_model(years_back):
    games, lines = league()
    third = games.filter(season=2024).with_columns(
        pl.col("game_date") + timedelta(365), pl.col("season") + 1, pl.col("game_id") + "+"
    )
    games, lines = pl.concat([games, third]), lines.filter(pl.col("game_id") < "2024")
    for so_far in (games.head(96 * years_back + 6), games):
        assert roster.applies(history_of(so_far, lines).inputs(2023 + years_back))


def test_a_count_that_one_team_lacks_is_not_taken_as_zero():
    lines, counts = league()[1].with_columns(minutes=24.0), {"assists": 3, "threes_made": 1}
    full = lines.with_columns(**counts)
    mixed = full.with_columns(pl.when(pl.col("team") != "A").then(pl.col(*counts)))
    whole, partial = (fitted(lines=conform(each, BOX_SCORES))[0] for each in (full, mixed))
    assert partial.rating[:INJURY] == pytest.approx(whole.rating[:INJURY])
    assert partial.rosters.days.value[:INJURY] == pytest.approx(whole.rosters.days.value[:INJURY])


def test_points_without_shots_are_worth_as_much_as_with_the_usual_shots():
    bare = league()[1].with_columns(pl.col("points") * 5, field_goals_attempted=None)
    full = bare.with_columns(field_goals_attempted=pl.col("points") * 4 // 5)
    with_shots, without = (
        fitted(lines=conform(each, BOX_SCORES))[0].rosters.days.value for each in (full, bare)
    )
    assert without == pytest.approx(with_shots)


def test_bayes_sees_a_move_on_its_day_unless_the_user_gave_moves():
    (fit, inputs, config), plain = (
        fitted(model=bayes.MODEL),
        fitted(lines=league()[1].clear(), model=bayes.MODEL)[0],
    )
    assert np.array_equal(fit.rating[:TRADE], plain.rating[:TRADE])
    assert players_hashes(bayes.MODEL, inputs)[TRADE - 1] == ""
    gain = fit.prior.moves_seen
    assert gain[C] == -gain[B] > 5 > gain[A] == gain[D] == 0
    moves = dict(zip("ABCD", gain, strict=True))
    told = replace(inputs, roster_moves=moves, seen_moves=None)
    assert fit.rating[-1] == pytest.approx(run(bayes.MODEL, told, config).rating[-1])
    assert roster.seen_moves(told, config) is None


def test_it_beats_dynamic_on_real_seasons_after_those_it_was_fitted_on():
    history, losses = real_history("wnba"), {}
    for model in (roster.MODEL, dynamic.MODEL):
        misses = []
        for season in (history.seasons[year] for year in range(2019, 2025)):
            fit = run(model, history.inputs(season.year), history.league)
            misses += [np.abs(day_ahead(season, fit).home_win_probability - season.outcome)]
        losses[model.name] = -np.log(1 - np.concatenate(misses)).mean()
    assert losses["roster"] < 0.59 < 0.6 < losses["dynamic"]
