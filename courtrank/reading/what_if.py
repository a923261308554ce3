"""Simulate from a stored date, and store nothing."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, get_args

import numpy as np
import polars as pl

from courtrank.reading.lookup import By, Lookup, Snapshot
from courtrank.reading.players import NEEDS_BOX_SCORES, player_ratings
from courtrank.reading.suppositions import Adjustment, Out, Suppositions, Trade
from courtrank.roles import ROLES
from courtrank.transforms.arrays import day_number
from courtrank.transforms.errors import InputError
from courtrank.transforms.kinds.players import find_player
from courtrank.transforms.models.adjustments import adjusted, with_players
from courtrank.transforms.models.forecast import UNLISTED, Pairings, edges, forecast
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation import odds as simulation
from courtrank.transforms.tables.odds import snapshot_seed

MOST_RUNS = 100_000_000
MOST_SAMPLED_VALUES = 10_000_000
_BEATS = re.compile(r"\s*[>:]\s*|\s+(?:over|beats)\s+", re.IGNORECASE)
# As the stored odds are listed.
_ORDERS = {
    "team": [-pl.col("p_title"), -pl.col("p_playoffs"), -pl.col("expected_wins"), pl.col("team")],
    "seed": [
        pl.col("conference"),
        (pl.col("seed") * pl.col("probability")).sum().over("team"),
        pl.col("team"),
    ],
    "round": [-pl.col("probability").sum().over("team"), pl.col("team")],
}


class Scenario:
    def __init__(
        self, lookup: Lookup, snapshot: Snapshot, supposed: Suppositions | None = None
    ) -> None:
        if lookup.known_at:
            raise InputError(
                "--known-at reads what was stored, so it allows no what-if or samples."
            )
        history = lookup.history(snapshot.season)
        self._lookup, self._snapshot, self._supposed = lookup, snapshot, supposed or Suppositions()
        self._inputs = history.inputs(snapshot.season)
        self.league, self.season = history.league, self._inputs.season
        self.day, self.has_earlier_season = day_number(snapshot.as_of), bool(self._inputs.earlier)

    @cached_property
    def fit(self) -> Fit:
        changes = [Adjustment.parse(text) for text in self._supposed.adjust]
        if (model := MODELS.get(self._snapshot.model)) is None:
            raise InputError(
                f"The model {self._snapshot.model} is not installed, so it cannot be fitted."
            )
        fit = run(model, self._inputs, self.league)
        for team, points, days in changes:
            fit = adjusted(fit, self._team(team), points, self.day + days)
        return self._with_players(fit) if self._supposed.out or self._supposed.trade else fit

    @property
    def why_no_odds(self) -> str | None:
        return self._lookup.why_no_odds(self._snapshot)

    def forecast(self, game: Mapping[str, Any]) -> dict[str, float | None]:
        """Of a listed game, or else of two teams on the next day, for the side named `home`."""
        season, (home, away) = self.season, map(self._team, (game["home"], game["away"]))
        listed = season.game_id.index_of(game["game_id"]) if game["game_id"] else None
        if listed is None:
            pairing = self._unlisted(home, away, REGULAR, is_neutral=game["is_neutral"])
        else:
            row = season.row_on(min(self.day, season.day[listed] - 1))
            pairing = Pairings.listed(season, row, np.array([listed]))
        found = forecast(season.through(self.day), self.fit, pairing)
        if pairing.home[0] != home:
            lost = 1 - found.home_win_probability - np.nan_to_num(found.draw_probability)
            found = found._replace(home_win_probability=lost, home_margin=-found.home_margin)
        return {
            name: None if np.isnan(v[0]) else float(v[0]) for name, v in found._asdict().items()
        }

    def playoff_log_odds(self, one: str, other: str) -> float:
        """On a neutral floor, before any caution."""
        pairing = self._unlisted(self._team(one), self._team(other), PLAYOFF, is_neutral=True)
        return float(
            (edges(self.season, self.fit, pairing) * self.fit.logit_per_unit[pairing.row])[0]
        )

    def odds(self, runs: int | None, seed: int | None, by: By = "team") -> pl.DataFrame:
        """With the default runs and seed, and nothing supposed, these are the stored odds."""
        self._lookup.require_odds(self._snapshot)
        settings, snapshot = self._lookup.settings, self._snapshot
        runs = settings.odds_runs if runs is None else runs
        if not 1 <= runs <= MOST_RUNS:
            raise InputError(f"The number of runs must be from 1 to {MOST_RUNS:,}.")
        odds = simulation.simulate(
            *(self.season, self.league, self.fit, self.day),
            runs=runs,
            seed=self._seed(seed),
            assume=self._assumed(),
            threads=settings.cores,
        )
        teams = {team.code: team for team in self.season.teams}
        rows = simulation.odds_frames(self.season, odds)[get_args(By).index(by)]
        rows = rows.select(
            pl.lit(self.league.key).alias("league"),
            pl.lit(snapshot.season).alias("season"),
            pl.lit(snapshot.as_of).alias("as_of"),
            pl.lit(snapshot.model).alias("model"),
            pl.lit(None, pl.Int32).alias("version"),
            "team",
            pl.Series("name", [teams[code].name for code in rows["team"]]),
            pl.Series("conference", [teams[code].conference for code in rows["team"]], pl.String),
            pl.exclude("team"),
            runs=pl.lit(runs),
            is_outdated=False,
            has_earlier_season=self.has_earlier_season,
        )
        return self._with_changes(rows, by).sort(_ORDERS[by], maintain_order=True)

    def bracket(self, seed: int | None) -> pl.DataFrame:
        self._lookup.require_odds(self._snapshot)
        state = self.season, self.league, self.fit, self.day
        return simulation.draw_bracket(*state, seed=self._seed(seed), assume=self._assumed())

    def series(self) -> list[dict[str, Any]]:
        """The likeliest bracket, as it would be stored with the odds."""
        state, runs = (
            (self.season, self.league, self.fit, self.day),
            self._lookup.settings.odds_runs,
        )
        return simulation.simulate(*state, runs=runs, seed=self._seed(None)).series

    def stakes(self, game_ids: Sequence[str]) -> pl.DataFrame:
        """What each side stands to win or lose in each of these coming games."""
        from courtrank.transforms.simulation.stakes import game_stakes

        games = [self.season.game_id.index_of(game_id) or 0 for game_id in game_ids]
        state = self.season, self.league, self.fit, self.day
        runs = self._lookup.settings.odds_runs
        return game_stakes(*state, games, runs=runs, seed=self._seed(None))

    def samples(self, count: int, seed: int | None) -> pl.DataFrame:
        """Joint draws of the ratings from the model's uncertainty: one row a draw and team."""
        if self.fit.covariance is None:
            raise InputError(
                f"{self._snapshot.model} has no uncertainty to draw from. Use {ROLES.talent}."
            )
        row = self.day - int(self.season.days[0])
        rated = np.flatnonzero(~np.isnan(self.fit.rating[row]))
        if not 1 <= count <= MOST_SAMPLED_VALUES // len(rated):
            raise InputError(f"Ask for 1 to {MOST_SAMPLED_VALUES // len(rated):,} samples.")
        mean, spread = self.fit.rating[row, rated], self.fit.covariance(row)[np.ix_(rated, rated)]
        generator = np.random.default_rng(self._seed(seed))
        drawn = generator.multivariate_normal(mean, spread, count, "ignore", method="eigh")
        return pl.DataFrame(
            {
                "sample": np.arange(1, count + 1).repeat(len(rated)),
                "team": pl.Series(self.season.codes).gather(np.tile(rated, count)),
                "rating": drawn.ravel(),
            }
        )

    def _with_players(self, fit: Fit) -> Fit:
        if fit.rosters is None:
            can = MODELS[ROLES.players].applies(self._inputs)
            raise InputError(
                f"{self._snapshot.model} knows nothing of players. Use --adjust"
                + (f", or --model {ROLES.players}." if can else f". {NEEDS_BOX_SCORES}.")
            )
        rated = player_ratings(self._lookup, self._snapshot)
        players = pl.DataFrame(rated.rows, rated.columns, orient="row")
        if players.is_empty():
            raise InputError(f"No box score had shown a player by {self._snapshot.as_of}.")
        out, moved = dict[str, float](), dict[str, int]()
        for name, days in map(Out.parse, self._supposed.out):
            player_id = find_player(name, players)
            out[player_id] = max(self.day + days, out.get(player_id, -math.inf))
        for name, typed_team in map(Trade.parse, self._supposed.trade):
            player_id, team = find_player(name, players), self._team(typed_team)
            known, code = players.filter(player_id=player_id).to_dicts()[0], self.season.codes[team]
            if known["team"] == code:
                raise InputError(f"{known['name']} is already with {code}. Name the new team.")
            if moved.setdefault(player_id, team) != team:
                raise InputError(f"--trade sends {known['name']} to two teams. Keep one.")
        return with_players(fit, fit.rosters, out, moved)

    def _with_changes(self, odds: pl.DataFrame, by: By) -> pl.DataFrame:
        """Each chance less the stored one; null where no odds are stored."""
        key = list(dict.fromkeys(["team", by]))
        values = odds.select(pl.col("^(p_.*|probability|expected_wins)$")).columns
        schema = odds.select(*key, *values).schema
        stored = self._lookup.stored_odds(self._snapshot)
        before = pl.DataFrame(self._lookup.odds_rows(stored, by).dicts() if stored else [], schema)
        both = odds.join(before, key, "left", suffix="_change", maintain_order="left")
        return both.with_columns(
            (pl.col(v) - pl.col(f"{v}_change")).alias(f"{v}_change") for v in values
        )

    def _unlisted(self, home: int, away: int, stage: int, *, is_neutral: bool) -> Pairings:
        facts = self.season.row_on(self.day), UNLISTED, home, away, self.day + 1, stage, is_neutral
        return Pairings._make(np.array([fact]) for fact in facts)

    def _team(self, typed: str) -> int:
        codes = self.season.codes
        return codes.index(typed if typed in codes else self._lookup.team(typed, self.season.year))

    def _seed(self, seed: int | None) -> int:
        return (
            snapshot_seed(self.league.key, self.day, self._snapshot.model) if seed is None else seed
        )

    def _assumed(self) -> dict[int, bool]:
        """Each takes the next game not yet assumed: "BOS" its next, "BOS>NYK" their next."""
        season, assumed = self.season, dict[int, bool]()
        for text in self._supposed.assume:
            names = [text] if text in season.codes else _BEATS.split(text.strip(), maxsplit=1)
            teams = [self._team(name) for name in names]
            is_match = (season.day > self.day) | (
                season.is_coming(self.day) & (season.stage == REGULAR)
            )
            for team in teams:
                is_match &= (season.home == team) | (season.away == team)
            games = [game for game in np.flatnonzero(is_match).tolist() if game not in assumed]
            if not games or len(set(teams)) < len(teams):
                raise InputError(f"--assume {text!r} matches no game after {self._snapshot.as_of}.")
            assumed[games[0]] = bool(season.home[games[0]] == teams[0])
        return assumed
