"""What config says about a league: its teams, calendar, corrections and rules."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from courtrank.transforms.simulation.graph import Graph
from courtrank.transforms.simulation.layout import Group, UnfitRules, lay_out
from courtrank.transforms.simulation.rules import Format, rules_on

Stage = Literal["regular", "play_in", "playoff", "cup_final"]
Source = Annotated[str, Meta(pattern="^(basketball-reference|sportsdataverse)$")]
Text = Annotated[str, Meta(min_length=1)]


class Team(Struct, frozen=True, forbid_unknown_fields=True):
    """A team under one code and name, from its first season through its last."""

    code: Text
    name: Text
    first_season: int = 0
    last_season: int = 9999
    franchise: str = ""  # the code under which a rating carries over; empty for the team's own
    conference: str | None = None
    division: str | None = None
    aliases: tuple[Text, ...] = ()
    is_member: bool = False  # if any of a season's teams has it, all the others are outsiders

    def __post_init__(self) -> None:
        if self.first_season > self.last_season:
            raise ValueError("`first_season` is after `last_season`")

    @property
    def lineage(self) -> str:
        return self.franchise or self.code


class Calendar(Struct, frozen=True, forbid_unknown_fields=True):
    """The dates of one season that its pages do not reveal."""

    opening_day: date | None = None  # of the regular season; earlier games are preseason
    regular_end: date | None = None
    play_in_end: date | None = None
    cup_final: date | None = None
    neutral_from: date | None = None  # every game from this date on had a neutral floor
    last_day: date | None = None  # only where the season ran into the next one's months
    void_teams: tuple[str, ...] = ()  # not in that season; any games were struck from the record
    semifinals: tuple[tuple[Text, Text], ...] = ()  # as the league's, for this season alone

    def __post_init__(self) -> None:
        if self.opening_day and self.regular_end and self.opening_day > self.regular_end:
            raise ValueError(f"`opening_day` is after `regular_end`, which is {self.regular_end}")


class Correction(Struct, frozen=True, forbid_unknown_fields=True):
    """Overrides for the games of two teams on one date."""

    date: date
    teams: tuple[str, str]
    drop: bool = False
    neutral: bool | None = None
    stage: Stage | None = None
    scores: tuple[int, int] | None = None  # in the order of `teams`
    file: str = ""  # the user's file that it stands in; empty for a packaged one

    def __post_init__(self) -> None:
        if self.scores and not 0 <= min(self.scores) <= max(self.scores) < 2**31:
            raise ValueError(f"the correction for {self.date} has an impossible score")


class BracketEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """A team's place in a bracket."""

    season: int
    region: str | None
    seed: int
    team: str
    semifinal: int | None  # regions that share one meet in it
    is_imported: bool = True  # or else it was read from a source's games


class Resumes(Struct, frozen=True, forbid_unknown_fields=True):
    """The ranks of the teams that a record is measured against."""

    bubble: Annotated[int, Meta(ge=1)] = 45
    contender: Annotated[int, Meta(ge=1)] = 25


class League(Struct, frozen=True, forbid_unknown_fields=True):
    key: str
    name: str = ""
    sources: tuple[Source, ...] = ()
    is_made_up: bool = False  # then no real site is ever asked for it
    time_zone: str = "America/New_York"
    first_season: int | None = None
    # A season's year turns on the first of this month. Unset, it is found from the games.
    turn_month: Annotated[int, Meta(ge=1, le=12)] | None = None
    # Once this month is over, a season with no schedule is a fault rather than early.
    opening_month: Annotated[int, Meta(ge=1, le=12)] | None = None
    allows_draws: bool | None = None
    # Where nothing names the members, a new team needs this share of a full schedule to be one.
    full_schedule_share: Annotated[float, Meta(ge=0, le=1)] | None = None
    resumes: Resumes | None = None
    home_win_share: Annotated[float, Meta(ge=0, le=1)] = 0.5  # the usual one; far less is refused
    one_game_a_day_from: int | None = None  # the season since which no team plays twice in a day
    game_minutes: Annotated[int, Meta(ge=1)] | None = None  # without overtime, to check box scores
    box_scores_from: int | None = None  # the first season whose box scores are downloaded
    cup_notes: tuple[Text, ...] = ()
    neutral_places: tuple[Text, ...] = ()
    teams: tuple[Team, ...] = ()
    has_unlisted_teams: bool = False  # then `teams` only gives some of them a code or aliases
    # Each list has the names of one team, or of one conference. Data may use any of them.
    spellings: tuple[tuple[Text, ...], ...] = ()
    conference_spellings: tuple[tuple[Text, ...], ...] = ()
    seasons: dict[int, Calendar] = {}
    corrections: tuple[Correction, ...] = ()
    formats: tuple[Format, ...] = ()
    brackets: tuple[BracketEntry, ...] = ()  # from `import --bracket`, or from a source's games
    bracket_regions: int = 0  # a bracket that names fewer, but not none, is incomplete
    semifinals: tuple[tuple[Text, Text], ...] = ()  # the regions that meet, by words in their names
    play_in_names: dict[int, Text] = {}  # of a bracket's play-in, by its number of games
    bracket_weekday: Annotated[int, Meta(ge=1, le=7)] | None = None  # announced then; 7 is Sunday
    models: dict[str, dict[str, Any]] = {}

    @property
    def lists_all_teams(self) -> bool:
        return bool(self.teams) and not self.has_unlisted_teams

    @property
    def user_file(self) -> str:
        """Where a user's config goes, under the data folder."""
        return f"leagues/{self.key}.toml"

    def teams_in(self, season: int) -> dict[str, Team]:
        """The listed teams by code. A later entry, such as a source's, replaces an earlier one."""
        active = (team for team in self.teams if team.first_season <= season <= team.last_season)
        void = self.calendar(season).void_teams
        return {team.code: team for team in active if team.code not in void}

    def calendar(self, season: int) -> Calendar:
        return self.seasons.get(season, Calendar())

    def last_day(self, season: int) -> date:
        """The last date that belongs to a season, its off-season included."""
        month = self.turn_month or 1
        turn = date(season + (month == 1), month, 1)
        return self.calendar(season).last_day or turn - timedelta(days=1)

    def series_patterns(self, season: int) -> list[str]:
        """By playoff round: each game's venue, H, A or N, for the side with home court."""
        rules = rules_on(self.formats, season, self.last_day(season))
        return [max(each.patterns, key=len) for each in rules.rounds] if rules else []

    def postseason(self, season: int) -> Graph | None:
        """The shape of a season's matches, whoever plays them; None where the rules give none."""
        rules = rules_on(self.formats, season, self.last_day(season))
        if rules is None or not rules.rounds:
            return None
        names = {getattr(team, rules.seed_by, "") or "" for team in self.teams_in(season).values()}
        seeds = range(1, 101)  # enough for any league that is seeded
        try:
            return lay_out(rules, [Group(name, seeds) for name in sorted(names) or [""]])
        except UnfitRules:
            return None

    def season_on(self, day: date) -> int:
        return day.year if day <= self.last_day(day.year) else day.year + 1
