"""The random numbers of a batch of runs, with the run on the last axis.

Runs come in pairs with opposite luck: u and 1 − u, or z and −z. That halves the numbers to draw,
and the errors of a pair tend to cancel. See Hammersley and Morton (1956), "A new Monte Carlo
technique: antithetic variates", Mathematical Proceedings of the Cambridge Philosophical Society 52,
449-475.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.simulation.field import Singles

# A uniform number has 16 bits, which is a quarter of the cost and exact to 1 in 131,072.
Draws = NDArray[np.uint16]
DRAW_RANGE = 2**16
# A normal number is one of this many quantiles, which is a sixth of the cost.
_LEVELS = 2**12
_QUANTILES = np.array([NormalDist().inv_cdf((n + 0.5) / _LEVELS) for n in range(_LEVELS)])
NORMALS = (_QUANTILES / _QUANTILES.std()).astype(np.float32)


class RandomNumbers:
    def __init__(self, seed: int, batch: int, runs: int) -> None:
        self._bits = np.random.SFC64([batch, seed % 2**128])
        self.runs, self.pairs = runs, -(-runs // 2)

    def uniform(self, rows: int) -> Draws:
        """For the first run of each pair. Those runs come before all the others."""
        size = rows * self.pairs
        bits = self._bits.random_raw(-(-size // 4))
        return bits.view(np.uint16)[:size].reshape(rows, self.pairs)

    def normal(self, rows: int, values: Singles = NORMALS) -> Singles:
        """Like `uniform`. `values` may be a function of NORMALS, to get that of each number."""
        return values.take(self.uniform(rows) // (DRAW_RANGE // _LEVELS))

    def mirrored(self, draws: Draws) -> Draws:
        """For every run."""
        return np.hstack([draws, ~draws[:, : self.runs - self.pairs]])
