"""A cup or a tournament whose seeds are given by a bracket, in a league of any size."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from courtrank.transforms.arrays import Bools, Ints, day_date
from courtrank.transforms.league import BracketEntry, League
from courtrank.transforms.season import CUP_FINAL, PLAY_IN, PLAYOFF, REGULAR, Season
from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.layout import LAST_ROUNDS, rounds_for
from courtrank.transforms.simulation.replay import Replay, Teams, gather_games
from courtrank.transforms.simulation.rules import Round, Rules, rules_on
from courtrank.transforms.wording import counted

# Its table holds every pair of teams, so its memory grows with the square of this.
MOST_TEAMS = 1_024
# If most of this many opening pairs have lately met, it was hardly by chance.
MANY_OPENERS = 8


@dataclass(frozen=True)
class Tournament(Field):
    """Each region is a group, and a team's number is its place in the bracket."""

    entries: tuple[BracketEntry, ...]
    first_day: int  # of its games
    is_candidate: Bools  # by game of the season: its stage allows it to be one of them
    is_in_doubt: bool = False  # games with no stage may or may not be its opening ones
    announced_on: int | None = None  # the day, where the league has one

    has_walkovers = True

    @cached_property
    def alignments(self) -> list[tuple[str, str]]:
        return [(entry.region or "", "") for entry in self.entries]

    @cached_property
    def seed(self) -> Ints:
        return np.array([entry.seed for entry in self.entries])

    @cached_property
    def series_stage(self) -> Ints:
        home, away = self.sides
        is_own = (
            self.is_candidate & (self.season.day >= self.first_day) & (np.maximum(home, away) >= 0)
        )
        is_play_in = (self.group[home] == self.group[away]) & (self.seed[home] == self.seed[away])
        return np.where(is_own, np.where(is_play_in, PLAY_IN, PLAYOFF), REGULAR)

    @cached_property
    def first_odds_day(self) -> int:
        """Its announcement, or else the last day with a result before it begins."""
        season = self.season
        if self.announced_on is not None:
            return int(np.clip(self.announced_on, season.days[0], season.days[-1]))
        before = season.day[season.is_played & (season.day < self.first_day)]
        return int(before.max(initial=season.days[0]))

    def replay(self, day: int) -> Replay:
        holders = [Teams([team]) for team in range(len(self))]
        games = gather_games(self, day, {})
        return Replay(self, day, holders, games, self.table(np.array([day])))


def bracket_of(season: Season, league: League) -> list[BracketEntry]:
    """In the order of its places, with regions that meet side by side."""
    entries = [entry for entry in league.brackets if entry.season == season.year]
    entries.sort(key=lambda e: (e.region or "", e.seed, e.team))
    # Numbered afresh, so that the odds do not depend on which semifinal is called the first.
    order = list(dict.fromkeys([None, *(entry.semifinal for entry in entries)]))
    entries = [structs.replace(e, semifinal=order.index(e.semifinal) or None) for e in entries]
    return sorted(entries, key=lambda entry: entry.semifinal or 0)


def why_incomplete(season: Season, league: League, entries: list[BracketEntry]) -> str | None:
    is_imported, faults = entries[0].is_imported, list(_faults(entries, league.bracket_regions))
    if not faults:
        return None if is_imported else _why_unpaired(season, league, entries)
    advice = (
        "Correct the file and import it again with --bracket."
        if is_imported
        else "Wait for the source to list the rest, or load it with `courtrank import --bracket`."
    )
    more = f", and {counted(len(faults) - 5, 'more fault')}" * (len(faults) > 5)
    return f"The bracket of {season.year} is incomplete: {'; '.join(faults[:5])}{more}. {advice}"


def _why_unpaired(season: Season, league: League, entries: list[BracketEntry]) -> str | None:
    if all(entry.semifinal for entry in entries):
        return None
    regions = ", ".join(sorted({entry.region or "" for entry in entries}))
    rule = league.calendar(season.year).semifinals or league.semifinals
    misfit = f" `semifinals` has {', '.join(map(' and '.join, rule))}, which do not pair them."
    return (
        f"The bracket of {season.year} is incomplete: the source does not yet say which of its "
        f"regions ({regions}) meet in the semifinals.{misfit * bool(rule)} Name the pairs in "
        f"{league.user_file} in the data folder, and load the season again:"
        f"\n\n[seasons.{season.year}]\n"
        'semifinals = [["REGION", "ITS OPPONENT"], ["REGION", "ITS OPPONENT"]]'
    )


def tournament_of(season: Season, league: League, entries: list[BracketEntry]) -> Tournament:
    """Of a complete bracket. It begins with the first game between two teams that open it."""
    members = np.array([season.codes.index(entry.team) for entry in entries])
    is_marked = (season.stage == PLAY_IN) | (season.stage == PLAYOFF)
    rules, never = _rules(season, league, entries), int(season.days[-1]) + 1
    is_final = season.stage == CUP_FINAL  # it may end this bracket, but cannot show its start
    # The same seeds give the same odds, wherever they came from.
    places = tuple(structs.replace(entry, is_imported=True) for entry in entries)
    field = Tournament(season, rules, members, places, never, is_marked | is_final)
    is_inside = np.minimum(*field.sides) >= 0
    for games in (is_marked & _openers(field).any(axis=0), is_marked & is_inside):
        if games.any():
            first, weekday = int(season.day[games][0]), league.bracket_weekday
            since = weekday and (day_date(first - 1).isoweekday() - weekday) % 7 + 1
            return replace(field, first_day=first, announced_on=since and first - since)
    if league.calendar(season.year).regular_end:
        return field
    return _found_in_unmarked_games(replace(field, is_candidate=np.ones_like(is_marked)))


def _faults(entries: list[BracketEntry], fewest_regions: int) -> Iterator[str]:
    seeds, semifinals = defaultdict[str, Counter[int]](Counter), defaultdict[str, set[int]](set)
    for entry in entries:
        seeds[entry.region or ""][entry.seed] += 1
        semifinals[entry.region or ""] |= {entry.semifinal or 0}
    if not 2 <= len(entries) <= MOST_TEAMS:
        yield f"it needs 2 to {MOST_TEAMS} teams, and has {len(entries):,}"
    worst = min(max(entry.seed for entry in entries), MOST_TEAMS)
    if not entries[0].is_imported:  # a source's has no byes, so its last seeds may be missing
        worst = 1 << rounds_for(worst)
        if lost := [entry.team for entry in entries if entry.region is None]:
            yield f"no region is given for {', '.join(lost[:8])}" + " and so on" * (len(lost) > 8)
            del seeds[""]
    for region, counts in seeds.items():
        name = region or ("it" if len(seeds) == 1 else "the part with no region")
        if missing := [str(seed) for seed in range(1, worst + 1) if seed not in counts]:
            yield f"{name} has no seed {', '.join(missing[:8])}" + " and so on" * (len(missing) > 8)
        for seed in (seed for seed, count in counts.items() if count > 2):
            yield f"{name} has more than two teams with seed {seed}"
        if len(semifinals[region]) > 1:
            yield f"{name} has more than one `semifinal`"
    sizes = Counter(min(numbers) for numbers in semifinals.values())
    if len(seeds).bit_count() > 1:
        yield f"it has {len(seeds)} regions ({', '.join(seeds)}), so one has no other to meet"
    elif any(seeds) and len(seeds) < fewest_regions:
        yield f"it has only {len(seeds)} of its {fewest_regions} regions ({', '.join(seeds)})"
    elif entries[0].is_imported and len(seeds) > 2 and (0 in sizes or set(sizes.values()) != {2}):
        yield "every two regions that meet need a `semifinal` number of their own"


def _rules(season: Season, league: League, entries: list[BracketEntry]) -> Rules:
    """Single games on neutral floors, unless config has rounds, which count back from the last."""
    config = rules_on(league.formats, season.year, league.last_day(season.year)) or Rules()
    seeds, regions = max(entry.seed for entry in entries), {entry.region for entry in entries}
    rounds = []
    for back in range(rounds_for(seeds) + rounds_for(len(regions))):
        name = LAST_ROUNDS[back] if back < len(LAST_ROUNDS) else f"Round of {2 << back}"
        own = config.rounds[-1 - back] if back < len(config.rounds) else Round(name, "N")
        pattern = "N" if own.round_robin else own.pattern
        rounds.append(
            Round(
                own.name, pattern, reseed=own.reseed, home_court="seed", host_seeds=own.host_seeds
            )
        )
    play_ins = len(entries) - len({(entry.region, entry.seed) for entry in entries})
    return Rules(
        play_in_name=league.play_in_names.get(play_ins, config.play_in_name),
        seed_by="conference",
        qualifiers=seeds,
        rounds=tuple(reversed(rounds)),
        neutral_floor=config.neutral_floor,
    )


def _openers(field: Tournament) -> Bools:
    """By match that waits for no other, and game of the season: it is between those two teams."""
    low, high = np.minimum(*field.sides), np.maximum(*field.sides)
    pairs = [sorted(match.sides) for match in field.graph.matches if max(match.sides) < len(field)]
    return np.array([(low == a) & (high == b) for a, b in pairs])


def _found_in_unmarked_games(field: Tournament) -> Tournament:
    """Begin it on the earliest day from which its teams' games all fit it, if there is one.

    A league's last games could be the opening pairs by chance, so that is in doubt until a winner
    has gone on.
    """
    season, openers = field.season, _openers(field)
    inside = season.day[season.is_played & (np.minimum(*field.sides) >= 0)]
    recent = inside[-2 * sum(len(match.pattern) for match in field.graph.matches) :]
    openers &= season.is_played & np.isin(season.day, recent)
    misfits = {}
    for day in np.unique(season.day[openers.any(axis=0)]).tolist():
        begun = replace(field, first_day=day)
        replay = begun.replay(int(season.days[-1]))
        misfits[day] = len(replay.strays)
        if not replay.strays:
            teams = [team for match in replay.series for team in replay.teams(match.sides) or ()]
            has_gone_on = len(set(teams)) < len(teams)
            return replace(begun, is_in_doubt=not has_gone_on and day > season.day[0])
    if len(openers) >= MANY_OPENERS and openers.any(axis=1).mean() > 0.5:
        return replace(field, first_day=min(misfits, key=misfits.__getitem__))
    return field


def why_unplayable(field: Tournament, league: League, day: int) -> str | None:
    year, first = field.season.year, day_date(field.first_day)
    if field.is_in_doubt:
        return (
            f"The games from {first} may be those of the bracket, but they have no stage that says "
            "so. Import them with a `stage` column, or give the regular season's last day in "
            f"{league.user_file} in the data folder:\n\n"
            f"[seasons.{year}]\nregular_end = {day_date(field.first_odds_day)}"
        )
    strays = field.replay(day).strays
    if not strays:
        return None
    season, (stage, pair) = field.season, strays[0]
    is_theirs = (np.minimum(*field.sides) == min(pair)) & (np.maximum(*field.sides) == max(pair))
    game = np.flatnonzero(is_theirs & season.is_played & (field.series_stage == stage))[0]
    teams = sorted(season.codes[side[game]] for side in (season.home, season.away))
    absent = "".join(f", as it lacks {team}" for team in teams if team not in field.codes)
    return (
        f"The results do not fit the bracket of {year}, which has no place for a game between "
        f"{' and '.join(teams)}{absent}. Check its teams and seeds, and the playoff rows of "
        "`games`. For series of several games, give `rounds` in [[formats]]: see docs/odds.md."
    )
