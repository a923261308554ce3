"""The chance of winning a series that no bracket holds. With no NumPy, it answers at once."""

import math
from collections.abc import Sequence

# The trapezoid rule is exact to many digits for a smooth function against the normal curve.
_ERRORS = [step / 8 for step in range(-48, 49)]
_WEIGHTS = [math.exp(-(error**2) / 2) for error in _ERRORS]


def series_probability(log_odds: Sequence[float], spread: float = 0.0) -> float:
    """The chance of a side with these log-odds in each game, of an odd number.

    One error in the ratings, with a standard deviation of `spread`, is shared by all the games.
    """
    chances = (_majority([odds + spread * error for odds in log_odds]) for error in _ERRORS)
    return sum(w * chance for w, chance in zip(_WEIGHTS, chances, strict=True)) / sum(_WEIGHTS)


def _majority(log_odds: Sequence[float]) -> float:
    """Whoever gets there first would also win most of all the games: a Poisson binomial's tail."""
    by_wins = [1.0]
    for odds in log_odds:
        chance = (1 + math.tanh(odds / 2)) / 2
        by_wins = [
            same * (1 - chance) + one_fewer * chance
            for same, one_fewer in zip([*by_wins, 0.0], [0.0, *by_wins], strict=True)
        ]
    return sum(by_wins[len(log_odds) // 2 + 1 :])
