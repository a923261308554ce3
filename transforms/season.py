"""One season's games as arrays: what every model and the simulator work from."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.league import League, Team
from courtrank.transforms.members import Schedule, members_by_schedule
from courtrank.transforms.schemas import STAGES

REGULAR, PLAY_IN, PLAYOFF, CUP_FINAL = range(len(STAGES))
# A team expected back keeps its prior rating this long into a season without playing.
GRACE_DAYS = 30


def digest(*parts: bytes) -> bytes:
    return blake2b(b"\0".join(parts), digest_size=12).digest()


@dataclass(frozen=True)
class Season:
    """Games in an order that does not depend on the source's: by day, pair and score.

    `teams` holds those of every listed game, future ones too, so nothing computed for a day may
    depend on its length or on a team that `has_played` and `is_known` leave out on that day.
    """

    year: int
    teams: tuple[Team, ...]  # sorted by code
    is_member: Bools  # by team; the rest are outsiders
    is_expected: Bools  # by team: known on the eve to be a member
    game_id: pl.Series
    day: Ints
    home: Ints  # an index into teams
    away: Ints
    stage: Ints
    is_neutral: Bools
    is_non_conference: Bools  # the source leaves it out of conference records
    home_score: Floats  # NaN until played
    away_score: Floats
    outcome: Floats  # the home side's share of the win: 1, 0.5 or 0; NaN until played
    margin: Floats  # home less away; NaN until played, and where only the winner is known
    counts_outsiders: bool = True

    @cached_property
    def codes(self) -> tuple[str, ...]:
        return tuple(team.code for team in self.teams)

    @cached_property
    def is_played(self) -> Bools:
        return ~np.isnan(self.outcome)

    @cached_property
    def counts(self) -> Bools:
        """By game: played, and part of a team's record."""
        counts = self.is_played & np.not_equal(self.stage, CUP_FINAL)
        return counts if self.counts_outsiders else counts & self.is_among_members

    @cached_property
    def is_among_members(self) -> Bools:
        """By game."""
        return self.is_member[self.home] & self.is_member[self.away]

    @property
    def among_members(self) -> "Season":
        """What models are fitted on: the same teams and games, but outsiders' do not count."""
        return self._without_outsiders or self

    @cached_property
    def _without_outsiders(self) -> "Season | None":
        has_any = self.counts_outsiders and not self.is_member.all()
        return replace(self, counts_outsiders=False) if has_any else None

    @cached_property
    def members_have_met(self) -> bool:
        return bool(self.among_members.counts.any())

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule.of(self.home, self.away, self.is_neutral, len(self.teams))

    @cached_property
    def days(self) -> Ints:
        """Every snapshot day: the eve of the season, then each day through the last result."""
        played = self.day[self.is_played]
        if not played.size:
            return self.day[:1] - 1
        return np.arange(played[0] - 1, played[-1] + 1)

    @property
    def eve(self) -> int:
        return int(self.days[0])

    def row_on(self, day: Ints | int) -> Ints:
        """The index of the latest snapshot on or before a day, or else of the eve."""
        return np.asarray(np.clip(day - self.eve, 0, len(self.days) - 1))

    def is_coming(self, day: int) -> Bools:
        """By game: after a day or, if no later result is known, left to play on it."""
        is_left = (self.day == day) & ~self.is_played & (day >= self.days[-1])
        return np.asarray((self.day > day) | is_left)

    def through(self, day: int) -> "Season":
        """With every later game still to play."""
        home_score, away_score, outcome, margin = (
            np.where(self.day <= day, values, np.nan)
            for values in (self.home_score, self.away_score, self.outcome, self.margin)
        )
        known = replace(
            self, home_score=home_score, away_score=away_score, outcome=outcome, margin=margin
        )
        vars(known)["days"] = self.days[: self.row_on(day) + 1]
        return known

    def cumulative(self, games: Bools, home_value: Floats, away_value: Floats) -> Floats:
        """By snapshot day and team: the running total of a value over the chosen played games."""
        teams, size = len(self.teams), len(self.days) * len(self.teams)
        offset = (self.day[games] - self.days[0]) * teams
        daily = np.bincount(offset + self.home[games], home_value[games], size)
        daily += np.bincount(offset + self.away[games], away_value[games], size)
        return daily.reshape(-1, teams).cumsum(axis=0, dtype=np.float64)

    def record(self, games: Bools) -> tuple[Ints, Ints, Ints]:
        """By snapshot day and team: wins, losses and draws in the chosen played games."""
        won, lost, drew = ((self.outcome == share) * 1.0 for share in (1, 0, 0.5))
        wins, losses, draws = (
            self.cumulative(games, *values).astype(np.int64)
            for values in ((won, lost), (lost, won), (drew, drew))
        )
        return wins, losses, draws

    @cached_property
    def games_played(self) -> Floats:
        """By snapshot day and team."""
        one = np.ones(len(self.day))
        return self.cumulative(self.counts, one, one)

    @cached_property
    def has_played(self) -> Bools:
        """By snapshot day and team: who has a row in a model of this season alone."""
        return self.games_played > 0

    @cached_property
    def is_known(self) -> Bools:
        """By snapshot day and team: who has a row in a model with a prior."""
        is_early = self.days - self.days[0] <= GRACE_DAYS
        return self.has_played | np.outer(is_early, self.is_expected)

    @cached_property
    def result_digests(self) -> list[bytes]:
        """By snapshot day: a hash of every result through that day."""
        names = np.array([int.from_bytes(digest(c.encode())[:6]) for c in self.codes], float)
        names[~self.is_member] *= -1
        columns = (
            *(self.day, names[self.home], names[self.away], self.stage, self.is_neutral),
            *(self.home_score, self.away_score, np.isnan(self.margin)),
        )
        rows = np.column_stack(columns).astype("<f8")[self.is_played]
        ends = np.searchsorted(self.day[self.is_played], self.days, side="right").tolist()
        running, digests = blake2b(digest_size=12), []
        for start, end in zip([0, *ends], ends, strict=False):
            running.update(rows[start:end].tobytes())
            digests.append(running.digest())
        return digests

    @cached_property
    def roster_digest(self) -> bytes:
        """A hash of the teams expected on the eve, and of the franchises that they continue."""
        teams = [team for team, is_due in zip(self.teams, self.is_expected, strict=True) if is_due]
        return digest(*(f"{team.code}\0{team.lineage}".encode() for team in teams))


def build_seasons(games: pl.DataFrame, league: League) -> dict[int, Season]:
    """Each season of a GAMES frame, oldest first."""
    home, away = pl.col("home"), pl.col("away")
    ordered = games.sort(
        "season", "game_date", pl.min_horizontal(home, away), pl.max_horizontal(home, away),
        "home_score", "away_score", "home", "game_id",
    ).with_columns(pl.col("stage").cast(pl.Enum(STAGES)).to_physical())  # fmt: skip
    seasons: dict[int, Season] = {}
    for rows in ordered.partition_by("season"):
        year = rows["season"][0]
        seasons[year] = _season(year, rows, league, seasons.get(year - 1))
    return seasons


def _season(year: int, games: pl.DataFrame, league: League, last: Season | None) -> Season:
    listed = league.teams_in(year)
    named = {code for code, team in listed.items() if team.is_member or league.lists_all_teams}
    expected = named or _members_seen(last)
    sides = games["home"].to_list(), games["away"].to_list()
    seeded = {entry.team for entry in league.brackets if entry.season == year}
    codes = sorted(expected.union(*sides, seeded))
    teams = tuple(listed.get(code) or Team(code, code) for code in codes)
    index = {code: i for i, code in enumerate(codes)}
    home, away = (np.array([index[code] for code in side], np.int64) for side in sides)
    home_score, away_score = (
        games[side].to_numpy().astype(np.float64) for side in ("home_score", "away_score")
    )
    margin, is_neutral = home_score - away_score, games["is_neutral"].to_numpy().copy()
    is_expected = np.array([code in expected for code in codes])
    is_member = is_expected | league.lists_all_teams
    if not (named or league.lists_all_teams):
        schedule = Schedule.of(home, away, is_neutral, len(codes))
        before = {last.teams[i].lineage for i in np.flatnonzero(last.is_member)} if last else ()
        was_member = np.array([team.lineage in before for team in teams])
        share, last_schedule = league.full_schedule_share, last.schedule if last else None
        is_member = members_by_schedule(schedule, share, was_member, last_schedule)
    is_member[[index[code] for code in seeded]] = True
    return Season(
        year=year,
        teams=teams,
        is_member=is_member,
        is_expected=is_expected & is_member,
        game_id=games["game_id"],
        day=games["game_date"].to_physical().to_numpy().astype(np.int64),
        home=home,
        away=away,
        stage=games["stage"].to_numpy().astype(np.int64),
        is_neutral=is_neutral,
        is_non_conference=games["is_non_conference"].fill_null(False).to_numpy(),
        home_score=home_score,
        away_score=away_score,
        outcome=(np.sign(margin) + 1) / 2,
        margin=np.where(games["has_margin"].to_numpy(), margin, np.nan),
    )


def _members_seen(season: Season | None) -> set[str]:
    if season is None:
        return set()
    return {season.codes[i] for i in np.flatnonzero(season.has_played[-1] & season.is_member)}
