"""Array types, day numbers, and the one way that a loop is compiled."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

_EPOCH = date(1970, 1, 1)
_Function = TypeVar("_Function", bound=Callable[..., Any])


def day_number(when: date) -> int:
    """Days since 1970, which is also how Polars stores a date."""
    return (when - _EPOCH).days


def day_date(day: int) -> date:
    return _EPOCH + timedelta(days=int(day))


def compiled(**options: Any) -> Callable[[_Function], _Function]:
    """Compile with numba, cached on disk and free of the GIL so that threads use every core."""
    import numba

    def decorate(function: _Function) -> _Function:
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
        return cast(_Function, jit(function))

    return decorate
