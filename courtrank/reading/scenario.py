"""A stored date, with its model fitted again and what a user supposes applied to it."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from courtrank.reading.lookup import Lookup, Snapshot
from courtrank.reading.players import NEEDS_BOX_SCORES, player_ratings
from courtrank.reading.suppositions import Adjustment, Out, Suppositions, Trade
from courtrank.roles import ROLES
from courtrank.transforms.arrays import day_number
from courtrank.transforms.errors import InputError, ModelError
from courtrank.transforms.kinds.players import find_player
from courtrank.transforms.league import League
from courtrank.transforms.models.adjustments import adjusted, with_players
from courtrank.transforms.models.forecast import UNLISTED, Pairings, edges, forecast
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import PLAYOFF, REGULAR, Season
from courtrank.transforms.simulation import odds as simulation
from courtrank.transforms.tables.odds import snapshot_seed

_BEATS = re.compile(r"\s*[>:]\s*|\s+(?:over|beats)\s+", re.IGNORECASE)


class Scenario:
    def __init__(
        self, lookup: Lookup, snapshot: Snapshot, supposed: Suppositions | None = None
    ) -> None:
        if lookup.known_at:
            raise InputError(
                "--known-at reads what was stored, so it allows no what-if or samples."
            )
        history = lookup.history(snapshot.season)
        self.lookup, self.snapshot, self.supposed = lookup, snapshot, supposed or Suppositions()
        self._inputs = history.inputs(snapshot.season)
        self.league, self.season = history.league, self._inputs.season
        self.day, self.has_earlier_season = day_number(snapshot.as_of), bool(self._inputs.earlier)

    @cached_property
    def fit(self) -> Fit:
        changes = [Adjustment.parse(text) for text in self.supposed.adjust]
        name = self.snapshot.model
        if name not in MODELS:
            raise ModelError(f"The model {name} is not installed, so it cannot be fitted.")
        try:
            fit = run(MODELS[name], self._inputs, self.league)
        except ModelError as error:
            raise ModelError(f"The model {name} failed: {error}") from error
        for team, points, days in changes:
            fit = adjusted(fit, self.team(team), points, self.day + days)
        return self._with_players(fit) if self.supposed.out or self.supposed.trade else fit

    @property
    def state(self) -> tuple[Season, League, Fit, int]:
        """The first arguments of a simulation."""
        return self.season, self.league, self.fit, self.day

    def forecast(self, game: Mapping[str, Any]) -> dict[str, float | None]:
        """Of a listed game, or else of two teams on the next day, for the side named `home`."""
        season, (home, away) = self.season, map(self.team, (game["home"], game["away"]))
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
        pairing = self._unlisted(self.team(one), self.team(other), PLAYOFF, is_neutral=True)
        return float(
            (edges(self.season, self.fit, pairing) * self.fit.logit_per_unit[pairing.row])[0]
        )

    def odds(self, stakes_of: Sequence[str] = ()) -> simulation.Odds:
        """As they would be stored, with the stakes of the games that have these ids."""
        games = [self.season.game_id.index_of(game_id) or 0 for game_id in stakes_of]
        runs, seed = self.lookup.settings.odds_runs, self.seed(None)
        return simulation.simulate(*self.state, runs=runs, seed=seed, stakes_of=games)

    def team(self, typed: str) -> int:
        codes = self.season.codes
        return codes.index(typed if typed in codes else self.lookup.team(typed, self.season.year))

    def seed(self, seed: int | None) -> int:
        return (
            snapshot_seed(self.league.key, self.day, self.snapshot.model) if seed is None else seed
        )

    @cached_property
    def assumed(self) -> tuple[dict[int, bool], list[list[int]]]:
        """Each takes the next game not yet assumed: "BOS" its next, "BOS>NYK" their next.

        Those that find none listed are left for the postseason's known matchups.
        """
        season, assumed, unlisted = self.season, dict[int, bool](), []
        for text in self.supposed.assume:
            names = [text] if text in season.codes else _BEATS.split(text.strip(), maxsplit=1)
            teams = [self.team(name) for name in names]
            is_match = (season.day > self.day) | (
                season.is_coming(self.day) & (season.stage == REGULAR)
            )
            for team in teams:
                is_match &= (season.home == team) | (season.away == team)
            games = [game for game in np.flatnonzero(is_match).tolist() if game not in assumed]
            if len(set(teams)) < len(teams):
                raise InputError(f"--assume {text!r} matches no game after {self.snapshot.as_of}.")
            if games:
                assumed[games[0]] = bool(season.home[games[0]] == teams[0])
            else:
                unlisted.append(teams)
        return assumed, unlisted

    def _with_players(self, fit: Fit) -> Fit:
        if fit.rosters is None:
            can = MODELS[ROLES.players].applies(self._inputs)
            raise InputError(
                f"{self.snapshot.model} knows nothing of players. Use --adjust"
                + (f", or --model {ROLES.players}." if can else f". {NEEDS_BOX_SCORES}.")
            )
        rated = player_ratings(self.lookup, self.snapshot)
        players = pl.DataFrame(rated.rows, rated.columns, orient="row")
        if players.is_empty():
            raise InputError(f"No box score had shown a player by {self.snapshot.as_of}.")
        out, moved = dict[str, float](), dict[str, int]()
        for name, days in (Out.parse(text, fit.rosters.player_ids) for text in self.supposed.out):
            player_id = find_player(name, players)
            out[player_id] = max(self.day + days, out.get(player_id, -math.inf))
        for name, typed_team in map(Trade.parse, self.supposed.trade):
            player_id, team = find_player(name, players), self.team(typed_team)
            known, code = players.filter(player_id=player_id).to_dicts()[0], self.season.codes[team]
            if known["team"] == code:
                raise InputError(f"{known['name']} is already with {code}. Name the new team.")
            if moved.setdefault(player_id, team) != team:
                raise InputError(f"--trade sends {known['name']} to two teams. Keep one.")
        return with_players(fit, fit.rosters, out, moved)

    def _unlisted(self, home: int, away: int, stage: int, *, is_neutral: bool) -> Pairings:
        facts = self.season.row_on(self.day), UNLISTED, home, away, self.day + 1, stage, is_neutral
        return Pairings._make(np.array([fact]) for fact in facts)
