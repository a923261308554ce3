"""The random numbers of a batch of runs, with the run on the last axis.

Runs come in pairs with opposite luck: u and 1 − u, or z and −z. That halves the numbers to draw,
and the errors of a pair tend to cancel. See Hammersley and Morton (1956), "A new Monte Carlo
technique: antithetic variates", Mathematical Proceedings of the Cambridge Philosophical Society 52,
449-475.
"""

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
# A uniform number has 16 bits, which is a quarter of the cost and exact to 1 in 131,072.
Draws = NDArray[np.uint16]
DRAW_RANGE = 2**16


class RandomNumbers:
    def __init__(self, seed: int, batch: int, runs: int) -> None:
        self._random = np.random.Generator(np.random.PCG64DXSM([batch, seed % 2**128]))
        self.runs, self._half = runs, -(-runs // 2)

    def uniform(self, rows: int) -> Draws:
        size = rows * self._half
        bits = self._random.bit_generator.random_raw(-(-size // 4))
        draws = np.empty((rows, self.runs), np.uint16)
        draws[:, : self._half] = bits.view(np.uint16)[:size].reshape(rows, self._half)
        np.invert(draws[:, : self.runs - self._half], out=draws[:, self._half :])
        return draws

    def normal(self, scale: Singles) -> Singles:
        """`scale` is the rows' standard deviations, or a square root of their covariance."""
        half = self._random.standard_normal((len(scale), self._half), np.float32)
        # Not BLAS, whose threads would compete with ours and could change the last digit.
        half = np.einsum("ij,jr->ir" if scale.ndim == 2 else "i,ir->ir", scale, half)
        return np.concatenate([half, -half[:, : self.runs - self._half]], axis=1)
