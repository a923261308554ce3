"""A league's facts, in the form that the models take."""

from collections import defaultdict

import polars as pl
from msgspec import Struct

from courtrank.transforms.games.teams import with_source_teams
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import Season, build_seasons
from courtrank.warehouse.reader import Reader


class History(Struct, frozen=True, weakref=True):
    league: League  # completed from the scraped standings
    seasons: dict[int, Season]
    moves: dict[int, dict[str, float]]  # by season and team: the net value gained
    box_scores: pl.DataFrame | None = None
    absences: pl.DataFrame | None = None

    @classmethod
    def read(cls, reader: Reader, league: League) -> "History":
        standings, brackets, *facts = (
            reader.frame(f"state.{name}", league=league.key)
            for name in (
                "source_standings",
                "brackets",
                "games",
                "roster_moves",
                "box_scores",
                "absences",
            )
        )
        return cls.of(with_brackets(with_source_teams(league, standings), brackets), *facts)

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
        return cls(league, build_seasons(games, league), dict(net), box_scores, absences)

    def inputs(self, year: int) -> Inputs:
        return Inputs.of(self.seasons, year, self.moves.get(year))
