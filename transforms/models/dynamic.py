"""A state-space model of margins: strength drifts by day and regresses between seasons."""

import numpy as np
from msgspec import Struct

from transforms.arrays import Floats
from transforms.models.interface import Fit, Inputs, Model
from transforms.models.kalman import run_days
from transforms.season import Season, digest


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    noise: float
    spread: float
    drift: float
    carry_over: float
    off_season: float


def _run(
    season: Season, carried: dict[str, tuple[float, float]], settings: Parameters, days: int
) -> tuple[Floats, Floats, Floats]:
    start = [carried.get(team.lineage, (0.0, settings.spread**2)) for team in season.teams]
    mean, variance = np.array([*start, (0.0, 0.06)]).T.copy()
    covariance, games = np.diag(variance), season.counts
    means, variances = np.empty((2, days, len(mean)))
    margin = np.where(np.isnan(season.margin), (season.outcome - 0.5) * 20, season.margin)
    run_days(
        mean, covariance, settings.drift**2, season.day[games] - season.days[0],
        season.home[games], season.away[games], 1.0 * ~season.is_neutral[games], margin[games],
        means, variances,
    )  # fmt: skip
    return means, variances, covariance


def fit(inputs: Inputs, settings: Parameters) -> Fit:
    carried: dict[str, tuple[float, float]] = {}
    for past in inputs.earlier[-2:]:
        means, variances, _ = _run(past, carried, settings, len(past.days))
        mean = settings.carry_over * means[-1]
        variance = settings.carry_over**2 * variances[-1] + settings.off_season**2
        played = np.flatnonzero(past.has_played[-1])
        carried = {past.teams[i].lineage: (mean[i], variance[i]) for i in played}
    season, known = inputs.season, inputs.season.is_known
    means, variances, _ = _run(season, carried, settings, len(season.days))
    centre = (means[:, :-1] * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)

    def covariance(day: int) -> Floats:
        full = _run(season, carried, settings, day + 1)[2][:-1, :-1]
        masked: Floats = full * np.outer(known[day], known[day]) * settings.noise**2
        return masked

    each_day = np.ones(len(season.days))
    return Fit(
        rating=np.where(known, means[:, :-1] - centre[:, None], np.nan),
        home_advantage=means[:, -1],
        is_regularized=np.zeros(len(season.days), np.bool_),
        points_per_unit=each_day,
        logit_per_unit=each_day * 1.7 / settings.noise,
        std_error=np.where(known, np.sqrt(variances[:, :-1]) * settings.noise, np.nan),
        covariance=covariance,
        drift_variance=(settings.drift * settings.noise) ** 2,
    )


def memory(inputs: Inputs, settings: Parameters) -> bytes:
    past = [s.result_digests[-1] + s.roster_digest for s in inputs.earlier[-2:]]
    return digest(*past, inputs.season.roster_digest)


MODEL = Model("dynamic", "points", 1, Parameters, fit, memory, caution=np.pi / 8)
