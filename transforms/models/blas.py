"""SciPy's BLAS and LAPACK routines, for compiled loops that work in place on one triangle.

Fortran reads a C array as its transpose, so our upper triangle is the routines' lower one.
"""

from ctypes import CFUNCTYPE, c_void_p
from typing import Any, NamedTuple

from numba.extending import get_cython_function_address

# The routines' flags: lower or left; neither transposed nor unit; right.
L, N, R = b"LNR"


class Lapack(NamedTuple):
    """Routines are passed as an argument, since numba cannot cache an address."""

    cholesky: Any
    invert_triangle: Any
    multiply_triangle: Any


def _routine(library: str, name: str, arguments: int) -> Any:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    return CFUNCTYPE(None, *[c_void_p] * arguments)(address)


LAPACK = Lapack(
    _routine("lapack", "dpotrf", 5), _routine("lapack", "dtrtri", 6), _routine("blas", "dtrmm", 11)
)
ADD_SQUARE = _routine("blas", "dsyrk", 10)
