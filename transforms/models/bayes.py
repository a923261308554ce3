"""Bradley-Terry with a Gaussian prior from last season's wins and the roster moves since.

A team's ability α is last season's wins, scaled to a full season, plus the net value of its moves.
Where schedules differ, the wins are first credited with those of the opponents.
Its prior mean is (α − mean α) ÷ scale. The posterior is Laplace's approximation at the mode.
Moves that the box scores show are added to α from the day on which they are seen.

The likelihood is that of mle.py. On the approximation, see Tierney and Kadane (1986), "Accurate
approximations for posterior moments and marginal densities", JASA 81, 82-86.
"""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Floats
from courtrank.transforms.models.interface import Fit, Inputs, Model, Prior
from courtrank.transforms.models.likelihood import has_no_maximum, maximize
from courtrank.transforms.models.newton import Problem
from courtrank.transforms.models.scale import Positive, Scale, points_per_unit
from courtrank.transforms.models.win_matrix import win_matrix
from courtrank.transforms.season import REGULAR, digest

Spread = Annotated[float, Meta(ge=0.001, le=100)]


class Parameters(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    season_games: Positive  # abilities are in wins of a season this long
    scale: Positive  # wins per unit of log-odds
    spread: Spread
    newcomer_wins: Annotated[float, Meta(ge=-1e6, le=1e6)]  # the ability of a team with no record
    newcomer_spread: Spread
    trusted_games: Positive  # a shorter record is topped up to this many with a newcomer's
    home_mean: Annotated[float, Meta(ge=-10, le=10)]
    home_spread: Spread
    points: Scale
    opponents: Annotated[float, Meta(ge=0, le=100)] = 0.0  # the credit for a hard schedule


def fit(inputs: Inputs, parameters: Parameters) -> Fit:
    season, matrix = inputs.season, win_matrix(inputs.season)
    prior, outcome = prior_of(inputs, parameters), season.outcome[season.counts]
    moves = _seen_wins(inputs, parameters) / parameters.scale
    problem = Problem(
        is_linear=False,
        weight=np.ones(len(outcome)),
        result=outcome,
        is_regularized=np.zeros(len(season.days), np.bool_),  # a prior needs no phantom games
        prior_mean=np.append(parameters.home_mean, prior.mean[matrix.team]),
        prior_precision=np.append(parameters.home_spread, prior.std_dev[matrix.team]) ** -2.0,
        prior_moves=np.ascontiguousarray(np.pad(moves[:, matrix.team], ((0, 0), (1, 0)))),
    )
    estimate = maximize(season, matrix, problem, replace(prior, mean=prior.mean + moves))
    rating, home_advantage = estimate.rating(), estimate.home_advantage()
    return Fit(
        rating=rating,
        home_advantage=home_advantage,
        is_regularized=has_no_maximum(season),
        points_per_unit=points_per_unit(season, rating, home_advantage, parameters.points),
        logit_per_unit=np.ones(len(season.days)),
        std_error=estimate.std_error(),
        covariance=estimate.covariance,
        caution=np.pi / 8,
        prior=prior,
    )


def prior_of(inputs: Inputs, parameters: Parameters) -> Prior:
    season, records = inputs.season, _last_records(inputs, parameters)
    # With no season to go on, every team is a newcomer and so an average one.
    newcomer = parameters.newcomer_wins if records else parameters.season_games / 2
    share, games = np.array([records.get(team.lineage, (0, 0)) for team in season.teams]).T
    trust = np.minimum(games / parameters.trusted_games, 1)
    ability = trust * share * parameters.season_games + (1 - trust) * newcomer
    ability += [inputs.roster_moves.get(code, 0.0) for code in season.codes]
    # Only teams expected on the eve set the level, or a later entrant would change earlier days.
    level = ability[season.is_expected].mean() if season.is_expected.any() else newcomer
    std_dev = trust * parameters.spread + (1 - trust) * parameters.newcomer_spread
    seen = _seen_wins(inputs, parameters)[-1] + (np.nan if inputs.seen_moves is None else 0)
    return Prior(ability, (ability - level) / parameters.scale, std_dev, seen)


def _seen_wins(inputs: Inputs, parameters: Parameters) -> Floats:
    """By day and team."""
    if inputs.seen_moves is None:
        return np.zeros(inputs.season.is_known.shape)
    return inputs.seen_moves * parameters.season_games


def _last_records(inputs: Inputs, parameters: Parameters) -> dict[str, tuple[float, float]]:
    """By franchise: last regular season's share of wins, credited for opponents, and games."""
    if not inputs.earlier:
        return {}
    last = inputs.earlier[-1]
    games = last.counts & (last.stage == REGULAR)
    franchises, of_team = np.unique([team.lineage for team in last.teams], return_inverse=True)
    sides = of_team[np.concatenate([last.home[games], last.away[games]])]
    wins = np.bincount(sides, np.concatenate([last.outcome[games], 1 - last.outcome[games]]))
    played = np.bincount(sides)
    share = wins / np.maximum(played, 1)
    faced = np.bincount(sides, share[np.roll(sides, len(sides) // 2)]) / np.maximum(played, 1)
    share = share + parameters.opponents * (faced - 0.5)
    totals = zip(franchises.tolist(), share.tolist(), played.tolist(), strict=False)
    return {franchise: (share, played) for franchise, share, played in totals if played}


def memory(inputs: Inputs, parameters: Parameters) -> bytes:
    moves = {code: float(value) for code, value in inputs.roster_moves.items() if value}
    facts = msgspec.json.encode([_last_records(inputs, parameters), moves], order="sorted")
    return digest(facts, inputs.season.roster_digest)


def players_digests(inputs: Inputs) -> list[bytes]:
    """Empty until a move is seen, and blind to teams that no move has touched."""
    codes, hashes = inputs.season.codes, list[bytes]()
    for gains in () if inputs.seen_moves is None else inputs.seen_moves.tolist():
        moved = [(code, gain) for code, gain in zip(codes, gains, strict=True) if gain]
        hashes.append(digest(msgspec.json.encode(moved)) if moved else b"")
    return hashes


MODEL = Model(
    name="bayes",
    unit="log-odds",
    revision=1,
    parameters=Parameters,
    fit=fit,
    memory=memory,
    players_digests=players_digests,
)
