"""Whether a day can have odds. Nothing here loads the compiled code."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from courtrank.transforms.arrays import Ints, day_date
from courtrank.transforms.league import League
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.simulation.config_lines import (
    addition,
    format_lines,
    length_lines,
    team_lines,
)
from courtrank.transforms.simulation.field import MANY_TEAMS, MOST_SEEDED, Field, rule_spans
from courtrank.transforms.simulation.layout import UnfitRules
from courtrank.transforms.simulation.real_seeding import by_record, pin_seeds
from courtrank.transforms.simulation.replay import gather_games
from courtrank.transforms.simulation.rules import rules_on
from courtrank.transforms.simulation.rules_hash import rules_hash
from courtrank.transforms.simulation.schedule import games_listed, games_missing, listed_games
from courtrank.transforms.simulation.tournament import (
    Tournament,
    bracket_of,
    tournament_of,
    why_incomplete,
    why_unplayable,
)


def field_on(season: Season, league: League, day: int) -> Field | None:
    """A bracket's teams once it is due, and otherwise the league's. None without rules."""
    if entries := bracket_of(season, league):
        if why_incomplete(season, league, entries):
            return None
        tournament = tournament_of(season, league, entries)
        if day >= tournament.first_odds_day:
            return tournament
    rules = rules_on(league.formats, season.year, day_date(day))
    if rules is None or not rules.rounds or not rules.games:
        return None
    listed = league.teams_in(season.year) if league.lists_all_teams else {}
    is_member = np.array([code in listed for code in season.codes])
    for side in (season.home, season.away):
        is_member[side[season.stage == REGULAR]] = True
    return Field.of(season, rules, is_member)


def why_no_odds(season: Season, league: League, day: int) -> str | None:
    """A reason to show the user, or None if that day can be simulated."""
    # A given bracket that later results contradict was wrong from its first day.
    known_through = int(season.days[-1]) if follows_bracket(season, league, day) else day
    return _why_unfit(season, league, known_through)


def follows_bracket(season: Season, league: League, day: int) -> bool:
    """Whether the day's odds would be those of a given bracket."""
    has_one = bool(bracket_of(season, league))
    return has_one and isinstance(field_on(season, league, day), Tournament)


def _why_unfit(season: Season, league: League, day: int) -> str | None:
    """Going by the results through that day alone."""
    field = field_on(season, league, day)
    if field is None:
        return _no_field(season, league)
    return why_unready(field, league, day) or _broken_bracket(field, day)


def why_unready(field: Field, league: League, day: int) -> str | None:
    """Going by that day's results, short of the search for a seeding that fits its series."""
    season = field.season
    if isinstance(field, Tournament):
        return why_unplayable(field, league, day)
    if day < season.days[0]:
        return f"Odds for {season.year} begin on {day_date(season.days[0])}, the season's eve."
    return (
        _changed_teams(field, league, day)
        or _unfit_teams(field, league)
        or _unfit_schedule(field, league, day)
    )


def odds_days(season: Season, league: League) -> Ints:
    """Those of `season.days` that can have odds."""
    return _days_without(partial(why_no_odds, season, league), season, league)


def fitting_days(season: Season, league: League) -> Ints:
    """Those of `season.days` through which the results fit the rules."""
    return _days_without(partial(_why_unfit, season, league), season, league)


def _days_without(fault: Callable[[int], str | None], season: Season, league: League) -> Ints:
    def has_one(day: int) -> bool:
        return fault(day) is not None

    # Under one set of rules, a day with a fault is followed only by more of them.
    spans, last = rule_spans(season, league), field_on(season, league, int(season.days[-1]))
    if isinstance(last, Tournament):
        first = last.first_odds_day
        spans = [
            d for d in (*(d[d < first] for d in spans), season.days[season.days >= first]) if d.size
        ]
    days = (d[: bisect_left(d, True, key=has_one)] if has_one(d[-1]) else d for d in spans)
    return np.concatenate(list(days))


def first_day_with_rules(season: Season, league: League) -> int:
    """From which day the season has rules or a bracket; past its last day if it has neither."""
    days = season.days.tolist()
    if field_on(season, league, days[0]) is not None:
        return int(days[0])
    first = bisect_left(days, True, key=lambda day: field_on(season, league, day) is not None)
    return int(days[0] + first)


def rules_digest(season: Season, league: League, day: int) -> str:
    """The day's `rules_hash`, followed for a bracket by as much as is known of its first day."""
    field = field_on(season, league, day) if bracket_of(season, league) else None
    if not isinstance(field, Tournament):
        return rules_hash(league, season.year, day_date(day))
    hashed = rules_hash(league, season.year, day_date(day), bracket=field.entries)
    return f"{hashed} {min(field.first_day, day + 1)}"


def rules_digests(season: Season, league: League, days: Iterable[int]) -> list[str]:
    """Without a bracket, one serves for each span of days that has the same rules."""
    firsts = [] if bracket_of(season, league) else [int(d[0]) for d in rule_spans(season, league)]
    hashed = cache(partial(rules_digest, season, league))
    return [hashed(max((first for first in firsts if first <= day), default=day)) for day in days]


def _no_field(season: Season, league: League) -> str:
    if entries := bracket_of(season, league):
        return why_incomplete(season, league, entries) or (
            f"The bracket of {season.year} has odds from "
            f"{day_date(tournament_of(season, league, entries).first_odds_day)}."
        )
    name = league.name or league.key
    first = min((entry.first_season for entry in league.formats), default=season.year)
    if season.year < first and any(entry.games for entry in league.formats):
        return (
            f"{name} playoff rules are known from {first}, so {season.year} has records and "
            "ratings but no seeds or odds."
        )
    if league.bracket_weekday and league.sources:
        return (
            f"The bracket of {season.year} is not loaded. It comes with the source's games once "
            "it is announced. For your own files, use `courtrank import --bracket FILE`."
        )
    cause = (
        f"{name} has no playoff rules for {season.year}. For a cup or a tournament, load its seeds "
        "with `courtrank import --bracket FILE`."
    )
    counts = np.bincount(np.append(season.home, season.away)[np.tile(season.stage == REGULAR, 2)])
    if not 2 <= np.count_nonzero(counts) <= MANY_TEAMS:
        return cause
    lines = format_lines(season.year, counts[counts > 0].tolist())
    return f"{cause} For a league, adapt (see docs/odds.md) and {addition(league, lines)}"


def _changed_teams(field: Field, league: League, day: int) -> str | None:
    """A team has joined, moved or left, in a way that seeding cannot follow without config."""
    season, rules = field.season, field.rules
    if not league.lists_all_teams:
        return None
    listed, counts = league.teams_in(season.year), games_listed(field, listed_games(field, day))
    teams = [season.teams[index] for index in field.members]
    new = [team for team in teams if team.code not in listed]
    # A team with no game has gone only if the others have many, and it was meant to have some.
    is_under_way = np.median(counts) > rules.most_filled
    gone = [
        team
        for team, count in zip(teams, counts, strict=True)
        if is_under_way and not count and rules.team_games.get(team.code, rules.games)
    ]
    if not gone and not any(team.code in field.unaligned for team in new):
        return None
    facts = [
        f"{cause} {', '.join(team.code for team in group)}"
        for cause, group in (("the config does not know", new), ("no game is listed for", gone))
        if group
    ]
    return (
        f"The teams of {season.year} have changed: {', and '.join(facts)}. Check the names and "
        f"places, then {addition(league, team_lines(season.year, rules, new, gone))}"
    )


def _unfit_teams(field: Field, league: League) -> str | None:
    if field.unaligned:
        return (
            f"No conference or division is known for {', '.join(field.unaligned[:5])}, so the "
            f"teams cannot be seeded. Give them in `teams`, in {league.user_file} in the data "
            "folder."
        )
    if not 2 <= len(field) <= MOST_SEEDED:
        return f"Odds need a league of 2 to {MOST_SEEDED} teams, and this one has {len(field):,}."
    try:
        _ = field.graph
    except UnfitRules as error:
        return f"{error} Check `teams` and [[formats]] in {league.user_file} in the data folder."
    return None


def _unfit_schedule(field: Field, league: League, day: int) -> str | None:
    rules, is_listed = field.rules, listed_games(field, day)
    counts, missing = games_listed(field, is_listed), games_missing(field, is_listed)
    if missing.min() < 0:
        team = missing.argmin()
        cause = (
            f"The schedule is too long: {field.codes[team]} has {counts[team]} regular-season "
            f"games, in a season of {counts[team] + missing[team]}. Look in `games` for fixtures "
            "that are listed on two dates, and for cup or playoff games in the wrong stage."
        )
    elif missing.max() > rules.most_filled:
        cause = (
            f"The schedule lacks {missing.max()} of {field.codes[missing.argmax()]}'s "
            f"regular-season games, and a simulation makes up {rules.most_filled} at most. Load "
            "the whole schedule, coming games included."
        )
    else:
        return None
    if 2 * counts.max() < rules.games:  # a few games are no season of another length
        return cause
    listed = dict(zip(field.codes, counts.tolist(), strict=True))
    lines = length_lines(field.season.year, rules, listed)
    return f"{cause} If the schedule is right as it is, {addition(league, lines)}"


def _broken_bracket(field: Field, day: int) -> str | None:
    if isinstance(field, Tournament) or not gather_games(field, day, {}):
        return None
    table = field.table(np.array([day]))
    if pin_seeds(field, table, day, by_record(field, table)) is not None:
        return None
    return (
        f"The postseason results through {day_date(day)} do not fit the bracket: a game is "
        "missing, doubled or in the wrong stage. Check the play-in and playoff rows of `games`."
    )


def unqualified_teams(season: Season, league: League) -> list[str]:
    """Those in postseason games although better records fill every place, as no lot can explain."""
    day = int(season.days[-1])
    field = field_on(season, league, day)
    if field is None or isinstance(field, Tournament) or field.rules.protected_seeds:
        return []
    playing = {team for _, pair in gather_games(field, day, {}) for team in pair} - {-1}
    share, found = field.table(np.array([day])).share[:, 0], []
    for team in sorted(playing):
        group = field.groups[field.group[team]]
        if (share[group] > share[team]).sum() >= len(field.graph.used_slots.intersection(group)):
            found.append(field.codes[team])
    return found
