"""Fit the parameters of `roster` on real box scores from ../shared, and print them.

python -m benchmarks.tune_roster

It uses the NBA through 2015 and the WNBA through 2018, together, and takes about a minute.
"""

from collections.abc import Callable, Iterator, Mapping

import msgspec
import numpy as np

from benchmarks.tune import best_factor, log_loss, minimize
from courtrank.transforms.arrays import Floats
from courtrank.transforms.models import roster
from courtrank.transforms.models.forecast import Pairings, day_ahead, forecast
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.players.careers import Playing
from courtrank.transforms.players.following import follow_seasons
from testbed.players import real_history

YEARS = {"nba": range(2010, 2016), "wnba": range(2010, 2019)}
FIRST_LISTING_YEAR = 2013  # earlier sheets leave out those who did not play
ROTATION_SHARE = 0.3  # the chance of playing is fitted on players with at least these minutes
DAYS_AHEAD = 7, 20, 45

# Each parameter's prior mean and spread, and its range.
Priors = Mapping[str, tuple[float, float, float, float]]
PLAYING = {f"chances.{name}": (0, 10, -20, 20) for name in Playing._fields}
GAMES = {
    "carry_over": (0.6, 0.15, 0, 1),
    "values.seen": (2, 1.5, -3, 9),
    "values.minutes": (4, 3, -5, 15),
    "values.depth": (0, 1, -9, 9),
    "values.counts.plus_minus": (0.2, 0.2, 0, 1),
    "luck.assists": (0, 0.15, -1, 1),
    "three_point_luck": (0.1, 0.2, 0, 1),  # the share of it that is taken out of a margin
    "counts_factor": (1, 0.5, 0, 3),  # on the configured weights, but for plus-minus
}
RETURNING = {
    "chances.back": (0.75, 0.1, 0.3, 1),
    "chances.back_unseen": (0.5, 0.2, 0.05, 1),
    "chances.back_days": (4, 2, 1, 20),
    "chances.back_days_per_game": (2.5, 1, 0.3, 10),
}
THREE_POINT_RATE = 0.355

Values = dict[str, float]


def with_values(settings: roster.Parameters, values: Values) -> roster.Parameters:
    fields = msgspec.to_builtins(settings)
    for path, value in values.items():
        if path == "three_point_luck":
            made = 3 * float(value)
            fields["luck"] |= {"threes_made": made, "threes_attempted": -THREE_POINT_RATE * made}
        elif path == "counts_factor":
            for name in fields["values"]["counts"].keys() - {"plus_minus"}:
                fields["values"]["counts"][name] *= float(value)
        else:
            *tables, name = path.split(".")
            table = fields
            for each in tables:
                table = table[each]
            table[name] = float(value)
    return msgspec.convert(fields, roster.Parameters)


def training(values: Values) -> Iterator[tuple[Inputs, roster.Parameters]]:
    for key, years in YEARS.items():
        history = real_history(key)
        settings = with_values(roster.MODEL.settings(history.league), values)
        yield from ((history.inputs(year), settings) for year in years)


def who_plays(values: Values) -> Floats:
    """For each rotation player and game of the team: the chance given, and whether they played."""
    columns = []
    for inputs, settings in training(values):
        if inputs.season.year >= FIRST_LISTING_YEAR:
            seasons = inputs.box_scores_of(1)
            lines, _, days, *_ = follow_seasons(seasons, settings.values, settings.chances)[-1]
            rows, teams = lines.side_row[lines.has_sheet], lines.side_team[lines.has_sheet, None]
            counts = (days.team[rows - 1] == teams) & (days.usual[rows - 1] >= ROTATION_SHARE)
            played = days.last_played[rows] == inputs.season.days[rows, None]
            columns.append([days.chance[rows - 1][counts], played[counts]])
    return np.hstack(columns)


def who_wins(values: Values, days_ahead: tuple[int, ...] = ()) -> Floats:
    """For each game: the chance given, and the result softened by its margin."""
    columns = []
    for inputs, settings in training(values):
        season, fit = inputs.season, roster.fit(inputs, settings)
        soft = (1 + np.tanh(2 * np.nan_to_num(season.margin) / settings.dynamic.noise)) / 2
        if not days_ahead:
            columns.append([day_ahead(season, fit).home_win_probability, soft])
        for days in days_ahead:
            games = np.flatnonzero(season.day - days > season.eve)
            pairings = Pairings.listed(season, season.row_on(season.day[games] - days), games)
            chance = forecast(season.through(season.eve), fit, pairings).home_win_probability
            columns.append([chance, soft[games]])
    return np.hstack(columns)


def tuned(priors: Priors, score: Callable[[Values], Floats], rounds: int, *, free: bool) -> Values:
    """With a `free` factor on the log-odds, which the model's own recalibration stands for."""
    mean, spread, low, high = np.array(list(priors.values()), float).T
    target = score({})[1]

    def values_at(point: Floats) -> Values:
        return dict(zip(priors, mean + spread * point, strict=True))

    def log_odds_at(point: Floats) -> Floats:
        chance = score(values_at(point))[0].clip(1e-9, 1 - 1e-9)
        log_odds = np.log(chance / (1 - chance))
        return log_odds * (best_factor(log_odds, target) if free else 1)

    point = minimize(log_odds_at, target, (np.array([low, high]) - mean) / spread, rounds)
    print(f"Training log loss {log_loss(log_odds_at(point), target) / len(target):.5f}")
    print("\n".join(f"  {name} = {value:.3g}" for name, value in values_at(point).items()))
    return values_at(point)


def main() -> None:
    found = tuned(PLAYING, who_plays, 6, free=False)
    found |= tuned(GAMES, lambda values: who_wins(found | values), 3, free=True)
    tuned(RETURNING, lambda values: who_wins(found | values, DAYS_AHEAD), 2, free=True)


if __name__ == "__main__":
    main()
