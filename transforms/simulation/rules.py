"""A league's seeding and playoff rules, as config states them."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

Step = Literal[
    "head_to_head",
    "division_winner",
    "division_record",
    "conference_record",
    "own_contenders",
    "other_contenders",
    "winning_teams",
    "head_to_head_points",
    "points",
]
Grouping = Literal["league", "conference", "division"]
Ranking = Literal["seed", "record"]
Count = Annotated[int, Meta(ge=0, le=10_000)]
Positive = Annotated[int, Meta(ge=1, le=10_000)]
# Each game's venue for the side with home court: at home, away, or on a neutral floor.
Pattern = Annotated[str, Meta(pattern="^[HAN]{1,15}$")]
# A seed of every group, or "Eastern 2", "winner NAME" or "loser NAME".
Side = Positive | Annotated[str, Meta(pattern=r"^((winner|loser) .+|(.+ )?[1-9][0-9]{0,3})$")]


class Pairing(Struct, frozen=True, forbid_unknown_fields=True):
    """A match that a round spells out."""

    teams: tuple[Side, Side]
    name: str = ""
    pattern: Pattern | None = None


class Round(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    pattern: Pattern
    byes: Count | None = None  # in each group; unset, as few as the later rounds need
    reseed: Ranking | None = None
    matches: tuple[tuple[Side, Side] | Pairing, ...] = ()
    round_robin: Count = 0  # if set, all of a group's teams meet, and this many go on
    last_day: date | None = None  # of a round robin
    home_court: Ranking | None = None
    host_seeds: Positive | None = None  # worse seeds have no home floor

    def __post_init__(self) -> None:
        if not self.round_robin and any(len(pattern) % 2 == 0 for pattern in self.patterns):
            raise ValueError("a series needs an odd number of games")
        if bool(self.matches) + bool(self.round_robin) + bool(self.byes or self.reseed) > 1:
            raise ValueError(
                "a round takes one of `matches`, `round_robin`, or `byes` and `reseed`"
            )
        if self.last_day and not self.round_robin:
            raise ValueError("only a round robin has a `last_day`")

    @property
    def pairings(self) -> list[Pairing]:
        return [each if isinstance(each, Pairing) else Pairing(each) for each in self.matches]

    @property
    def patterns(self) -> list[str]:
        return [each.pattern or self.pattern for each in self.pairings] or [self.pattern]


class Tie(Struct, frozen=True, forbid_unknown_fields=True):
    """Level teams that a coin or extra games put in order, and the date on which that was done."""

    order: Annotated[tuple[str, ...], Meta(min_length=2)]
    date: date


class TablePoints(Struct, frozen=True, forbid_unknown_fields=True):
    win: Count
    draw: Count | None = None  # unset, it is worth a loss
    loss: Count = 0

    def __post_init__(self) -> None:
        if self.win <= self.loss or not self.loss <= self.per_draw <= self.win:
            raise ValueError("a win must be worth more than a loss, with a draw between them")

    @property
    def per_draw(self) -> int:
        return self.loss if self.draw is None else self.draw


class PlayIn(Struct, frozen=True, forbid_unknown_fields=True):
    """The holders of two seeds meet. The winner takes the better one and the loser the other."""

    seeds: tuple[Positive, Positive]
    pattern: Pattern = "H"
    head_start: Count = 0  # wins that the better seed begins with
    within_games: float | None = None  # played only if the worse seed is at most this far behind

    def __post_init__(self) -> None:
        if self.seeds[0] >= self.seeds[1]:
            raise ValueError("a play-in needs two different seeds, the better one first")
        if (len(self.pattern) + self.head_start) % 2 == 0 or self.head_start >= len(self.pattern):
            raise ValueError("a play-in's games must outnumber its head start by an odd number")


class Rules(Struct, frozen=True):
    """Everything in force on one date."""

    games: int = 0
    team_games: dict[str, int] = {}  # by code, where a team's season has another length
    most_filled: int = 4  # the most games that a simulation makes up for one team
    fixtures_through: date | None = None  # later games were not yet on the schedule
    seed_by: Grouping = "league"
    table_points: TablePoints | None = None  # unset, teams rank by winning percentage
    two_way: tuple[Step, ...] = ()
    multi_way: tuple[Step, ...] = ()
    contenders: int = 8  # a conference's playoff teams, as the tiebreaks count them
    protected_seeds: int = 0  # the top seeds, for division winners and then the best of the rest
    protected_per_division: int = 1
    ranked_last: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()
    settled_ties: tuple[Tie, ...] = ()  # those whose date has come
    qualifiers: int = 0  # of each group; 0 for as many as the rounds hold
    play_in: tuple[PlayIn, ...] = ()
    play_in_name: str = "Play-in"
    rounds: tuple[Round, ...] = ()
    home_court: Ranking = "seed"  # within a group; between two it goes by record
    neutral_floor: bool = False

    @property
    def needs_divisions(self) -> bool:
        return self.seed_by == "division" or self.protected_seeds > 0

    def round_name(self, number: int) -> str:
        return self.rounds[number - 1].name if number else self.play_in_name


class Format(Struct, frozen=True, forbid_unknown_fields=True):
    """Changes to the rules, and when they hold. What it leaves unset stays as it was."""

    first_season: int
    last_season: int = 9999
    from_date: date = date.min
    before_date: date = date.max

    games: Positive | None = None
    team_games: dict[str, Count] | None = None
    most_filled: Count | None = None
    fixtures_through: date | None = None
    seed_by: Grouping | None = None
    by_conference: bool | None = None  # short for `seed_by`
    table_points: TablePoints | None = None
    two_way: tuple[Step, ...] | None = None
    multi_way: tuple[Step, ...] | None = None
    contenders: Positive | None = None
    protected_seeds: Count | None = None
    protected_per_division: Positive | None = None
    ranked_last: tuple[str, ...] | None = None
    ties: tuple[Tie, ...] = ()
    qualifiers: Count | None = None
    play_in: tuple[PlayIn, ...] | None = None
    rounds: tuple[Round, ...] | None = None
    home_court: Ranking | None = None
    neutral_floor: bool | None = None

    def __post_init__(self) -> None:
        if self.first_season > self.last_season:
            raise ValueError("`first_season` is after `last_season`")
        if self.from_date >= self.before_date:
            raise ValueError("`from_date` is not before `before_date`")
        if self.by_conference is not None and self.seed_by:
            raise ValueError("`by_conference` and `seed_by` say the same thing, so give only one")

    def ties_of(self, season: int) -> list[Tie]:
        """A tie belongs to one season: of those that the entry covers, the nearest to its date."""
        first, last = self.first_season, self.last_season
        return [tie for tie in self.ties if min(max(tie.date.year, first), last) == season]

    @property
    def teams_named(self) -> dict[str, Iterable[str]]:
        """By the key that names them."""
        tied = [code for tie in self.ties for code in tie.order]
        return {
            "team_games": self.team_games or (),
            "ranked_last": self.ranked_last or (),
            "ties": tied,
        }

    @property
    def changes(self) -> dict[str, Any]:
        named = structs.asdict(self)
        if self.by_conference is not None:
            named["seed_by"] = "conference" if self.by_conference else "league"
        return {n: v for n, v in named.items() if v is not None and n in Rules.__struct_fields__}


def formats_of(formats: Iterable[Format], season: int) -> list[Format]:
    """The entries that cover a season, in the order that they apply."""
    covering = (entry for entry in formats if entry.first_season <= season <= entry.last_season)
    return sorted(covering, key=lambda entry: entry.first_season)


def rules_on(formats: Iterable[Format], season: int, when: date) -> Rules | None:
    entries = [e for e in formats_of(formats, season) if e.from_date <= when < e.before_date]
    changes = {name: value for entry in entries for name, value in entry.changes.items()}
    changes["ties"] = tuple(tie for entry in entries for tie in entry.ties_of(season))
    settled = tuple(tie for tie in changes["ties"] if tie.date <= when)
    return Rules(**changes, settled_ties=settled) if entries else None
