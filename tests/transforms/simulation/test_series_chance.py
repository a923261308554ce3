from itertools import product

import numpy as np
import pytest

from courtrank.transforms.simulation.series_chance import series_probability


@pytest.mark.parametrize("pattern", ["H", "HAH", "HHAAH", "HHAAHAH", "HHAAAHH"])
def test_it_equals_the_sum_over_every_way_the_games_could_go(pattern):
    chances = np.array([{"H": 0.7, "A": 0.45}[venue] for venue in pattern])
    expected = sum(
        np.where(won, chances, 1 - chances).prod()
        for won in product([True, False], repeat=len(pattern))
        if 2 * sum(won) > len(pattern)
    )
    log_odds = np.log(chances / (1 - chances))
    assert series_probability(log_odds) == pytest.approx(expected, abs=1e-14)


def test_a_known_answer():
    assert series_probability([np.log(0.6 / 0.4)] * 7) == pytest.approx(0.710208)


def test_an_error_in_the_ratings_is_shared_by_all_the_games():
    rng = np.random.default_rng(0)
    lead = 0.8 + rng.normal(0, 0.9, (400_000, 1)) + rng.logistic(size=(400_000, 7))
    drawn = ((lead > 0).sum(axis=1) >= 4).mean()
    assert series_probability([0.8] * 7, spread=0.9) == pytest.approx(drawn, abs=0.002)
