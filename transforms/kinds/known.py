"""A league's teams and games, as the things that the names and dates in a file can mean."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from courtrank.transforms.frames import looked_up
from courtrank.transforms.games.names import TeamIndex, playing_index, team_index
from courtrank.transforms.games.seasons import season_of, with_local_dates
from courtrank.transforms.league import League

# Why a row does not count.
AWAITED = "outside the dates of the loaded games, until more games are loaded"
NO_GAME = "for matching no game"
REPEATED = "for repeating another"

_day = pl.col("game_date")


@dataclass(frozen=True)
class Known:
    league: League
    games: pl.DataFrame
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)  # those settled so far

    def teams(self, season: int) -> TeamIndex:
        return team_index(self.league, season) if self.league.lists_all_teams else self._as_listed

    @cached_property
    def _as_listed(self) -> TeamIndex:
        playing = sorted({*self.games["home"].unique(), *self.games["away"].unique()})
        aliases = self.tables.get("team_aliases")
        pairs = [] if aliases is None else aliases.select("alias", "team").unique().rows()
        return playing_index(self.league, playing, pairs)

    def with_codes(self, rows: pl.DataFrame, column: str, *others: str) -> pl.DataFrame:
        """Turn a column of teams into codes, trying the `others` for a name that is not known.

        Such a name stays as typed, and `unknown` says so.
        """
        spellings, found = rows.select("season", column, *others).drop_nulls(column).unique(), []
        indexes = {year: self.teams(year) for year in spellings["season"].unique()}
        for year, typed, *more in spellings.iter_rows():
            code = next(filter(None, map(indexes[year].find, filter(None, (typed, *more)))), None)
            hint = "" if code else indexes[year].hint(typed)
            found.append((code, None if code else f"no team {typed!r} is known in {year}.{hint}"))
        answers = pl.DataFrame(found, dict.fromkeys(("code", "why"), pl.String), orient="row")
        rows = looked_up(rows, spellings.hstack(answers), spellings.columns)
        unknown = pl.coalesce(pl.col("^unknown$"), "why").alias("unknown")
        return rows.with_columns(unknown, pl.coalesce("code", column).alias(column)).drop(
            "code", "why"
        )

    def with_seasons(self, rows: pl.DataFrame, column: str) -> pl.DataFrame:
        """By the league's calendar or, where it has none, by the nearest game."""
        rows = with_local_dates(rows, self.league) if "starts_at" in rows else rows
        if self.league.turn_month or self.games.is_empty():
            return rows.with_columns(season=season_of(pl.col(column), self.league))
        seasons = self.games.group_by(_day.alias(column)).agg(pl.col("season").max()).sort(column)
        days = rows.select(column).unique().sort(column)
        nearest = days.join_asof(seasons, on=column, strategy="nearest")
        return rows.join(nearest, column, "left", maintain_order="left")

    def why_no_game(self) -> pl.Expr:
        """For a row whose `game_date` has no such game."""
        spans = self.games.group_by("season").agg(first=_day.min(), last=_day.max())
        first, last = (
            pl.col("season").replace_strict(
                spans["season"], spans[end], default=None, return_dtype=pl.Date
            )
            for end in ("first", "last")
        )
        is_covered = _day.is_between(first, last)
        return pl.when(is_covered).then(pl.lit(NO_GAME)).otherwise(pl.lit(AWAITED))
