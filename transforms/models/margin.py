"""Gaussian maximum likelihood on margins: margin = r_home − r_away + h + noise.

Massey (1997), "Statistical models applied to the rating of sports teams", Bluefield College.
"""

from dataclasses import replace

from courtrank.transforms.models.interface import Fit, Model
from courtrank.transforms.models.least_squares import (
    NoParameters,
    margins_with_venues,
    wins_until_margins,
)
from courtrank.transforms.season import Season


@wins_until_margins
def fit(season: Season) -> Fit:
    fitted = margins_with_venues(season)
    return replace(
        fitted.as_fit(),
        std_error=fitted.estimate.std_error() * fitted.noise[:, None],
        covariance=lambda day: fitted.estimate.covariance(day) * fitted.noise[day] ** 2,
    )


MODEL = Model(name="margin", unit="points", revision=2, parameters=NoParameters, fit=fit)
