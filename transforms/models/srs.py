"""The Simple Rating System: a team's mean margin plus its opponents' mean rating.

Those are the normal equations of least squares with no home term. The home advantage is measured
afterwards, for forecasts, and moves no rating.

Sports Reference describes the method at pro-football-reference.com/blog/?p=37.
"""

from courtrank.transforms.models.interface import Fit, Model
from courtrank.transforms.models.least_squares import NoParameters, fit_margins, wins_until_margins
from courtrank.transforms.season import Season


@wins_until_margins
def fit(season: Season) -> Fit:
    return fit_margins(season, has_home_term=False).as_fit()


MODEL = Model(name="srs", unit="points", revision=2, parameters=NoParameters, fit=fit)
