"""A league's facts, in the form that the models take."""

from collections import defaultdict
from dataclasses import replace

import polars as pl
from msgspec import Struct

from courtrank.transforms.games.rule_teams import require_rule_teams
from courtrank.transforms.games.teams import with_source_teams
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.kinds.season_teams import with_season_teams
from courtrank.transforms.league import League
from courtrank.transforms.models.dynamic import SEASONS_BACK
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.roster import seen_moves
from courtrank.transforms.players.absences import Absence, bearing_on, build_absences
from courtrank.transforms.players.box_scores import BoxScores, build_box_scores
from courtrank.transforms.players.schemas import BOX_SCORES
from courtrank.transforms.season import Season, build_seasons
from courtrank.warehouse.reader import Reader


class History(Struct, frozen=True, weakref=True):
    league: League  # completed with each season's members and bracket
    seasons: dict[int, Season]
    moves: dict[int, dict[str, float]]  # by season and team: the net value gained
    lines: pl.DataFrame  # BOX_SCORES, each with the `season` of its game
    absences: list[Absence]
    _built: dict[int, dict[int, BoxScores]] = {}  # by the season that was asked for

    @classmethod
    def read(cls, reader: Reader, league: League, year: int | None = None) -> "History":
        """With a year, only the box scores that its `inputs` need are read."""
        standings, brackets, games, moves, absences = (
            reader.frame(f"state.{name}", league=league.key)
            for name in ("source_standings", "brackets", "games", "roster_moves", "absences")
        )
        lines = reader.frame("state.box_scores", league=league.key, year=year, back=SEASONS_BACK)
        teams = reader.frame("kinds.rows", table="store.season_teams", league=league.key)
        league = with_season_teams(with_source_teams(league, standings), teams)
        league = with_brackets(league, brackets)
        return cls.of(league, games, moves, lines, absences)

    @classmethod
    def of(
        cls,
        league: League,
        games: pl.DataFrame,
        moves: pl.DataFrame,
        box_scores: pl.DataFrame | None = None,
        absences: pl.DataFrame | None = None,
    ) -> "History":
        gains = pl.concat(
            moves.select("season", team=end, gain=sign * pl.col("value"))
            for end, sign in (("to_team", 1), ("from_team", -1))
        )
        totals = gains.drop_nulls().group_by("season", "team").agg("gain").sort("season", "team")
        net: dict[int, dict[str, float]] = defaultdict(dict)
        for season, team, values in totals.iter_rows():
            net[season][team] = round(sum(sorted(values)), 9)
        seasons = build_seasons(games, league)
        require_rule_teams(league, {year: season.codes for year, season in seasons.items()})
        lines = BOX_SCORES.to_frame() if box_scores is None else box_scores
        year = pl.col("game_id").replace_strict(games["game_id"], games["season"], default=None)
        lines = lines.with_columns(season=year.cast(pl.Int32))
        spells = [] if absences is None else build_absences(absences)
        return cls(league, seasons, dict(net), lines, spells)

    def inputs(self, year: int) -> Inputs:
        inputs = Inputs.of(self.seasons, year, self.moves.get(year))
        years = [season.year for season in (*inputs.earlier[-SEASONS_BACK:], inputs.season)]
        last = inputs.earlier[-1] if inputs.earlier else None
        inputs = replace(
            inputs,
            box_scores={y: built for each in years for y, built in self._box_scores(each).items()},
            absences=bearing_on(inputs.season, last, self.absences),
        )
        return replace(inputs, seen_moves=seen_moves(inputs, self.league))

    def _box_scores(self, year: int) -> dict[int, BoxScores]:
        """That season's, if it has any. Most runs need few seasons, so each is built on demand."""
        if year not in self._built:
            lines = self.lines.filter(season=year)
            self._built[year] = build_box_scores(lines, {year: self.seasons[year]})
        return self._built[year]
