"""A Kalman filter over one season's margins, with variances as shares of one game's noise."""

import numpy as np

from transforms.arrays import Floats, Ints, compiled


@compiled()
def run_days(
    mean: Floats,
    covariance: Floats,
    drift: float,
    row: Ints,
    home: Ints,
    away: Ints,
    at_home: Floats,
    margin: Floats,
    means: Floats,
    variances: Floats,
) -> None:
    size, game = len(mean), 0
    column = np.empty(size)
    for day in range(len(means)):
        for i in range(size - 1):
            covariance[i, i] += drift
        while game < len(row) and row[game] == day:
            h, a = home[game], away[game]
            for i in range(size):
                column[i] = covariance[h, i] - covariance[a, i] + at_home[game] * covariance[-1, i]
            total = 1 + column[h] - column[a] + at_home[game] * column[-1]
            error = margin[game] - mean[h] + mean[a] - at_home[game] * mean[-1]
            for i in range(size):
                gain = column[i] / total
                mean[i] += gain * error
                for j in range(size):
                    covariance[i, j] -= gain * column[j]
            game += 1
        for i in range(size):
            means[day, i], variances[day, i] = mean[i], covariance[i, i]
