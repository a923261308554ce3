"""Rate the opponents from outside a league, once its members have been rated without them.

A game's performance is the rating at which the outsider would have been expected to get that
margin. An outsider's rating is the mean of its performances and one more at the outsiders' level,
since outsiders differ from each other about as much as one team's games do.
"""

from dataclasses import replace

import numpy as np

from courtrank.transforms.arrays import Floats
from courtrank.transforms.models.interface import Fit, Outsiders
from courtrank.transforms.models.scale import games_through, points_per_logit, running_total
from courtrank.transforms.season import Season

# Before any game, outsiders are taken to win this often, with the weight of this many games.
USUAL_WIN_SHARE, USUAL_GAMES = 0.02, 10


def with_outsiders(fit: Fit, season: Season) -> Fit:
    """`fit` is of `season.among_members`. Outsiders that have yet to play stand at the level."""
    if season.is_member.all():
        return fit
    games = season.counts & (season.is_member[season.home] != season.is_member[season.away])
    share = np.where(season.is_member[season.home], 1 - season.outcome, season.outcome)
    wins = running_total(season, games, share) + USUAL_WIN_SHARE * USUAL_GAMES
    log_odds = np.log(wins / (games_through(season, games) + USUAL_GAMES - wins))
    games &= ~np.isnan(season.margin)
    # Their record stands in for margins where there are few or none. `unit` is one of log-odds.
    has_margins = games_through(season, games) > 0
    by_margins = points_per_logit(season) / fit.points_per_unit
    unit = np.where(has_margins, by_margins, 1 / fit.logit_per_unit)

    side = np.where(season.is_member[season.home[games]], -1, 1)  # the outsider's: 1 at home
    home, away = season.home[games], season.away[games]
    outsider, member = np.where(side > 0, home, away), np.where(side > 0, away, home)
    lead = season.margin[games] / fit.points_per_unit[:, None]
    lead -= np.nan_to_num(fit.home_advantage)[:, None] * ~season.is_neutral[games]
    is_past = season.day[games] <= season.days[:, None]  # by day and game, as is the next
    performance = (np.nan_to_num(fit.rating[:, member]) + side * lead) * is_past

    def mean(values: Floats, usual: Floats) -> Floats:
        return np.asarray((values.sum(1) + USUAL_GAMES * usual) / (is_past.sum(1) + USUAL_GAMES))

    def by_team(values: Floats) -> Floats:
        cells = np.arange(len(values))[:, None] * len(season.teams) + outsider
        totals = np.bincount(cells.ravel(), values.ravel(), fit.rating.size)
        return np.asarray(totals, np.float64).reshape(fit.rating.shape)

    level = mean(performance, log_odds * unit)
    departure = (performance - level[:, None]) * is_past
    spread = np.sqrt(mean(departure**2 / 2, unit**2))
    weight = 1 + by_team(is_past * 1.0)
    is_outsider = ~season.is_member
    rating = np.where(is_outsider, level[:, None] + by_team(departure) / weight, fit.rating)
    if fit.std_error is None:
        return replace(fit, rating=rating, outsiders=Outsiders(level, None))
    own, of_members = is_outsider * spread[:, None] ** 2 / weight, fit.covariance
    return replace(
        fit,
        rating=rating,
        std_error=np.where(is_outsider, np.sqrt(own), fit.std_error),
        covariance=(lambda day: of_members(day) + np.diag(own[day])) if of_members else None,
        outsiders=Outsiders(level, spread),
    )
