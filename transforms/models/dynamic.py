"""A state-space model: strength drifts by day and regresses between seasons.

margin = strength_home − strength_away + home advantage + shift + noise. The rating is the lasting
strength; what fades or belongs to one game (form, a team's own floor, rest) is in the shift.

The model follows Glickman and Stern (1998), "A state-space model for National Football League
scores", JASA 93, 25-35. It is fitted by the filter in kalman.py.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.models.dynamic_situation import Effect, Situation, situations
from courtrank.transforms.models.interface import Fit, Inputs, Model, Playoffs
from courtrank.transforms.models.kalman import Filter, Games, Rates, State, Trace
from courtrank.transforms.models.scale import Positive
from courtrank.transforms.models.totals import Spread, Totals, scoring
from courtrank.transforms.models.win_matrix import venues
from courtrank.transforms.season import Season, digest

SEASONS_BACK = 2
RIVALRY_POWER = 4.0  # so that a home-and-away pair outweighs a dozen single meetings
OFF_SEASON_DAYS = 150  # of drift in the home advantage

Share = Annotated[float, Meta(ge=0, le=1)]
Gain = Annotated[float, Meta(ge=0, le=0.2)]


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    """Spreads are standard deviations, and all but `noise` are in noise units."""

    noise: Positive  # one game's noise in points, until the games say otherwise
    noise_games: Positive  # the weight of that guess
    spread: Spread  # of strength, where nothing is known of a team
    newcomer: Effect  # the strength expected of a team that joins
    drift: Spread  # by day
    carry_over: Share
    off_season: Spread
    rivals: Share  # how far a team regresses toward its rivals, rather than the league
    rivals_spread: Spread  # of the off-season change that rivals share
    home: Effect
    home_spread: Spread
    home_drift: Spread  # by day
    form_gain: Gain
    form_decay: Annotated[float, Meta(ge=0, lt=1)]  # by day
    court_gain: Gain
    court_carry_over: Share
    outlier: Positive  # a surprise is squashed toward this size
    slope: Positive  # log-odds per noise unit, until the games say otherwise
    slope_spread: Spread  # as a share of the slope
    evidence_carry_over: Share  # the weight of last season's games on the noise and the slope
    situation: Situation
    totals: Totals


class Explained(NamedTuple):
    """What something other than scores says of one season, in points. The filter holds the rest."""

    strength: Floats  # by day and team
    reported: Floats  # by day and team: it adds to the ratings, but the filter learns without it
    surprise: Floats  # by game: how far the gap in `strength` proved to be from the day before's
    luck: Floats  # by game: the part of the margin that says nothing of strength
    kept: Floats  # by team: the part of the last `strength` that the filter carries as its own
    carry_over: Floats  # by team, into the next season

    @classmethod
    def nothing(cls, season: Season, settings: Parameters) -> "Explained":
        by_day, by_game = np.zeros(season.is_known.shape), np.zeros(len(season.day))
        return cls(by_day, by_day, by_game, by_game, by_day[0], by_day[0] + settings.carry_over)


class _Run(NamedTuple):
    """A filtered season."""

    season: Season
    explained: Explained
    home: tuple[float, float]  # the closing mean and variance of that part of the state
    noise: Floats
    trace: Trace
    slope_evidence: Floats  # by day: the slope's score and information


def fit(inputs: Inputs, settings: Parameters, explained: Sequence[Explained] = ()) -> Fit:
    """`explained` is for each of the seasons looked back on, then this one."""
    season, known, last = inputs.season, inputs.season.is_known, None
    earlier = inputs.earlier[-SEASONS_BACK:]
    *before, now = explained or [Explained.nothing(each, settings) for each in (*earlier, season)]
    for past, then in zip(earlier, before, strict=True):
        last = _run(past, then, past.has_played, last, settings)
    *_, trace, evidence = _run(season, now, known, last, settings)
    rated = np.maximum(known.sum(axis=1), 1)
    # What all floors have in common is home advantage, which a pair with no listed game gets too.
    usual_court = (trace.court * known).sum(axis=1) / rated
    trace = trace._replace(
        rating=trace.rating + now.strength + now.reported,
        court=trace.court - usual_court[:, None],
        home_advantage=trace.home_advantage + usual_court,
    )
    # One figure serves every snapshot, so it may rest only on what the eve knew.
    drift_variance = float(settings.drift * trace.noise[0]) ** 2
    idle_drift = drift_variance * _idle_days(season)
    variance = np.maximum(trace.variance, 0) * trace.noise[:, None] ** 2 + idle_drift[:, None]
    situation = settings.situation
    centre = (trace.rating * known).sum(axis=1) / rated

    members, paused = np.ix_(season.is_member, season.is_member), list[Filter]()

    def covariance(day: int) -> Floats:
        """Later days go on from the last one asked for."""
        day = range(len(known))[day]
        running = paused.pop() if paused else None
        if running is None or running.days_done > day + 1:
            running = _filter(season, now, known, last, settings)
        joint = np.zeros((len(season.teams), len(season.teams)))
        joint[members] = running.run(day + 1).covariance() * trace.noise[day] ** 2
        paused.append(running)
        joint = _centred(joint, known[day] * 1.0)
        joint += np.diag(idle_drift[day] * known[day])
        return joint

    return Fit(
        rating=np.where(known, trace.rating - centre[:, None], np.nan),
        home_advantage=trace.home_advantage,
        is_regularized=np.zeros(len(known), np.bool_),
        points_per_unit=np.ones(len(known)),
        logit_per_unit=_recalibrated(evidence, settings) / trace.noise,
        std_error=np.where(known, np.sqrt(variance), np.nan),
        covariance=covariance,
        drift_variance=drift_variance,
        caution=math.pi / 8,
        noise=trace.noise,
        scoring=scoring((*earlier, season), settings.totals),
        shift=partial(_shift, trace, settings),
        playoffs=Playoffs(situation.playoff_stretch, situation.playoff_home * trace.noise),
    )


def memory(inputs: Inputs, settings: Parameters) -> bytes:
    return digest(*map(_past_digest, inputs.earlier[-SEASONS_BACK:]), inputs.season.roster_digest)


def _shift(trace: Trace, settings: Parameters, known: Season, rows: Ints, games: Ints) -> Floats:
    situation, stretch = (terms[games] for terms in situations(known, settings.situation))
    home, away = known.home[games], known.away[games]
    fading = settings.form_decay ** np.maximum(known.day[games] - known.eve - rows, 1)
    shift = trace.noise[rows] * situation + trace.court[rows, home] * ~known.is_neutral[games]
    shift += fading * (trace.form[rows, home] - trace.form[rows, away])
    return np.asarray(shift + (stretch - 1) * (trace.rating[rows, home] - trace.rating[rows, away]))


def _past_digest(season: Season) -> bytes:
    """Not its `roster_digest`, which may reach back a further season."""
    moved = (f"{team.code}\0{team.franchise}".encode() for team in season.teams if team.franchise)
    return digest(season.result_digests[-1], *moved)


def _run(
    season: Season, explained: Explained, is_known: Bools, last: _Run | None, settings: Parameters
) -> _Run:
    running = _filter(season, explained, is_known, last, settings).run(len(is_known))
    state, trace = running.state, running.trace
    by_team = np.zeros((4, *is_known.shape))
    by_team[..., season.is_member] = trace[:4]
    trace = Trace._make([*by_team, *trace[4:]])
    evidence = _slope_evidence(season, trace.lead, settings)
    if last:
        evidence += settings.evidence_carry_over * last.slope_evidence[-1]
    home = state.mean[-1], state.covariance[-1, -1]
    return _Run(season, explained, home, state.noise, trace, evidence)


def _filter(
    season: Season, explained: Explained, is_known: Bools, last: _Run | None, settings: Parameters
) -> Filter:
    """At the eve. Its state holds only the members."""
    games = np.flatnonzero(season.counts)
    home, away, row = season.home[games], season.away[games], season.day[games] - season.eve
    shift, stretch = (terms[games] for terms in situations(season, settings.situation))
    gap = explained.strength[row - 1, home] - explained.strength[row - 1, away]
    others = stretch * gap, stretch * explained.surprise[games] + explained.luck[games]
    place, results = season.is_member.cumsum() - 1, (season.outcome[games], season.margin[games])
    sides = place[home], place[away], venues(season)[games]
    return Filter(
        Games(row, *sides, stretch, shift, *others, *results),
        Rates(*(float(getattr(settings, name)) for name in Rates._fields)),
        is_known.compress(season.is_member, axis=1),
        _carried_state(season, last, settings) if last else _fresh_state(season, settings),
    )


def _fresh_state(season: Season, settings: Parameters) -> State:
    teams = int(season.is_member.sum())
    variance = np.append(np.full(teams, settings.spread**2), settings.home_spread**2)
    noise = settings.noise_games * np.array([settings.noise**2, 1.0])
    return State(np.zeros(teams + 1), np.diag(variance), np.zeros(teams), np.zeros(teams), noise)


def _carried_state(season: Season, last: _Run, settings: Parameters) -> State:
    """Regulars regress toward their rivals or the league, and teams seldom seen to a newcomer."""
    games = last.season.games_played[-1]
    places = {last.season.teams[i].lineage: i for i in np.flatnonzero(games)}
    place = np.array([places.get(team.lineage, -1) for team in season.teams])[season.is_member]
    is_back = place >= 0
    full_schedule = np.average(games, weights=games)
    strangeness = 1 - is_back * np.minimum(2 * games[place] / full_schedule, 1)
    strength = last.trace.rating[-1] + last.explained.kept
    strength -= np.average(strength, weights=games)
    carry_over = last.explained.carry_over[place]
    usual = strangeness * settings.newcomer * last.trace.noise[-1]
    # Newcomers share a level, so the first few to play say what to expect of the rest.
    shared = np.outer(strangeness, strangeness) * settings.spread**2 / 2
    if settings.rivals or settings.rivals_spread:
        rivals = _rivals(last.season)[place] * is_back[:, None]
        usual += (1 - strangeness) * settings.rivals * (rivals @ strength)
        rivals /= np.maximum(np.linalg.norm(rivals, axis=1, keepdims=True), 1e-9)
        shared += settings.rivals_spread**2 * (rivals @ rivals.T)
    mean = usual + is_back * carry_over * (strength[place] - usual)
    carried = carry_over**2 * last.trace.variance[-1, place] + settings.off_season**2
    home, home_variance = last.home
    home_variance += OFF_SEASON_DAYS * settings.home_drift**2
    covariance = np.diag(
        np.append(np.where(is_back, carried, settings.spread**2 / 2), home_variance)
    )
    covariance[:-1, :-1] += shared
    return State(
        mean=np.append(mean, home),
        covariance=covariance,
        form=np.zeros(len(place)),
        court=is_back * settings.court_carry_over * last.trace.court[-1, place],
        noise=last.noise * max(settings.evidence_carry_over, 1e-6),
    )


def _rivals(season: Season) -> Floats:
    """By team and team: weights that add up to 1, on the rivals of its rivals.

    Rivals are those that a team met most, so this finds conferences where nothing names them.
    """
    sides = season.home[season.counts], season.away[season.counts]
    teams = len(season.teams)
    meetings = np.bincount(sides[0] * teams + sides[1], minlength=teams**2).reshape(teams, teams)
    played = np.ix_(season.has_played[-1], season.has_played[-1])
    weights, rivals = (meetings + meetings.T)[played] ** RIVALRY_POWER, np.zeros((teams, teams))
    weights /= weights.sum(axis=1, keepdims=True)
    rivals[played] = weights @ weights
    return rivals


def _slope_evidence(season: Season, lead: Floats, settings: Parameters) -> Floats:
    """By day: the score and information of a factor of 1 on the log-odds so far."""
    log_odds = settings.slope * lead
    chance = (1 + np.tanh(log_odds / 2)) / 2
    terms = np.zeros((len(log_odds) + 1, 2))
    terms[1:, 0] = log_odds * (season.outcome[season.counts] - chance)
    terms[1:, 1] = log_odds**2 * chance * (1 - chance)
    return terms.cumsum(axis=0)[np.searchsorted(season.day[season.counts], season.days, "right")]


def _recalibrated(evidence: Floats, settings: Parameters) -> Floats:
    """One Newton step from the configured slope toward the one that past forecasts deserved."""
    score, information = evidence.T * settings.slope_spread**2
    slope: Floats = settings.slope * np.clip(1 + score / (1 + information), 0.25, 2)
    return slope


def _idle_days(season: Season) -> Floats:
    """By day: the days since the last result, whose drift the filter has yet to add."""
    result_days = np.append(season.days[0], season.day[season.counts])
    latest = result_days[np.searchsorted(result_days, season.days, "right") - 1]
    return (season.days - latest).astype(np.float64)


def _centred(covariance: Floats, is_known: Floats) -> Floats:
    """The covariance of the known teams' departures from their mean."""
    weights = is_known / max(is_known.sum(), 1)
    with_mean = covariance @ weights
    centred = covariance - with_mean - with_mean[:, None] + weights @ with_mean
    masked: Floats = centred * np.outer(is_known, is_known)
    return masked


MODEL = Model("dynamic", "points", 4, Parameters, fit, memory)
