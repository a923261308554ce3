"""Invert an information matrix, taking as many teams as it can out of the dense work.

Teams that have not met each other have a diagonal block of the matrix. Eliminating it (a Schur
complement) spares LAPACK a third of its work late in a college season, and most of it early on.

With D that diagonal block, A the block of the rest and B the links between them, the complement is
S = A − B·D⁻¹·Bᵀ, and S⁻¹ is the inverse's block for the rest. See Zhang, editor (2005), "The Schur
complement and its applications", Springer.
"""

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.blas import L, Lapack, N, R
from courtrank.transforms.models.win_matrix import WinMatrix

_UNDECIDED, _ELIMINATED, _CORE = range(3)
BLOCK = 48  # LAPACK's own blocks are so large that it inverts a triangle at half the speed


@compiled()
def inverse_root(
    matrix: WinMatrix, count: int, weight: Floats, diagonal: Floats, lapack: Lapack
) -> tuple[Floats, Ints]:
    """The inverse as `root` and each slot's `row` in it.

    Entry (i, j) of the inverse is root[row[i]] · root[row[j]], plus 1 ÷ diagonal[i] where i = j
    and row[i] is at least the root's width. The matrix has this diagonal, and the given weight on
    each of the first `count` cells. If it is not positive definite, the root holds a NaN.
    """
    slots = len(diagonal)
    row, core = _core_first(matrix, count, slots)
    root = np.zeros((slots, core))
    for cell in range(count):
        home, away = row[matrix.home[cell]], row[matrix.away[cell]]
        low, high = min(home, away), max(home, away)
        root[(low, high) if high < core else (high, low)] -= weight[cell]
        at_home = weight[cell] * matrix.venue[cell]
        root[(0, home) if home < core else (home, 0)] += at_home
        root[(0, away) if away < core else (away, 0)] -= at_home

    columns, shares = np.zeros(core, np.int64), np.zeros(core)
    for slot in range(slots):
        if row[slot] < core:
            root[row[slot], row[slot]] += diagonal[slot]
            continue
        found = _take_links(root[row[slot]], diagonal[slot], columns, shares)
        for i in range(found):
            for j in range(i, found):
                root[columns[i], columns[j]] -= shares[i] * shares[j] * diagonal[slot]

    _invert_cholesky_factor(root, lapack)
    for slot in range(slots):
        if row[slot] >= core:
            links = root[row[slot]]
            found = _take_links(links, diagonal[slot], columns, shares)
            for i in range(found):
                links[columns[i]] = 0.0
            for i in range(found):
                share, opponent = shares[i], root[columns[i]]
                for column in range(core):
                    links[column] -= share * opponent[column]
    return root, row


@compiled()
def _core_first(matrix: WinMatrix, count: int, slots: int) -> tuple[Ints, int]:
    """A row for each slot, with the eliminated teams last, and how many rows come before them.

    Each round eliminates the teams with fewer cells than all their undecided opponents.
    """
    degree, row = np.zeros(slots, np.int64), np.zeros(slots, np.int64)
    if slots <= BLOCK:  # choosing would cost more than it saves
        for slot in range(slots):
            row[slot] = slot
        return row, slots
    for cell in range(count):
        degree[matrix.home[cell]] += 1
        degree[matrix.away[cell]] += 1
    row[0], is_busier, undecided = _CORE, np.zeros(slots, np.bool_), slots - 1
    while undecided:
        for cell in range(count):
            home, away = matrix.home[cell], matrix.away[cell]
            busier = home if (degree[home], home) > (degree[away], away) else away
            is_busier[busier] |= row[home] == _UNDECIDED and row[away] == _UNDECIDED
        for slot in range(slots):
            if row[slot] == _UNDECIDED and not is_busier[slot]:
                row[slot] = _ELIMINATED
        for cell in range(count):
            home, away = matrix.home[cell], matrix.away[cell]
            if row[home] == _ELIMINATED or row[away] == _ELIMINATED:
                row[away if row[home] == _ELIMINATED else home] = _CORE
        undecided = 0
        for slot in range(slots):
            is_busier[slot] = False
            undecided += row[slot] == _UNDECIDED
    core, last = 0, slots
    for slot in range(slots):
        if row[slot] == _CORE:
            row[slot], core = core, core + 1
        else:
            row[slot] = last = last - 1
    return row, core


@compiled()
def _take_links(links: Floats, pivot: float, columns: Ints, shares: Floats) -> int:
    """List a row's nonzero entries, divided by its pivot, and return their number."""
    found = 0
    for column in range(len(links)):
        if links[column] != 0:
            columns[found], shares[found] = column, links[column] / pivot
            found += 1
    return found


@compiled()
def _invert_cholesky_factor(square: Floats, lapack: Lapack) -> None:
    """In place, on the upper triangle of the leading square."""
    words, signs = np.zeros(7, np.int32), np.ones(2)
    words[0], words[1], words[2], words[3], signs[1] = square.shape[1], L, N, R, -1
    size, lower, plain, right = words.ctypes, words[1:].ctypes, words[2:].ctypes, words[3:].ctypes
    width, rest, status = words[4:].ctypes, words[5:].ctypes, words[6:].ctypes
    lapack.cholesky(lower, size, square.ctypes, size, status)
    if words[6] != 0:
        square[0, 0] = np.nan
        return
    # From the last block back: the inverse of [[A, B], [0, C]] is [[A⁻¹, −A⁻¹·B·C⁻¹], [0, C⁻¹]].
    for end in range(square.shape[1], 0, -BLOCK):
        start = max(end - BLOCK, 0)
        words[4], words[5] = end - start, square.shape[1] - end
        block = square[start][start:].ctypes
        lapack.invert_triangle(lower, plain, width, block, size, status)
        if words[5]:
            links, done = square[start][end:].ctypes, square[end][end:].ctypes
            multiply, one, minus_one = lapack.multiply_triangle, signs.ctypes, signs[1:].ctypes
            multiply(lower, lower, plain, plain, rest, width, one, done, size, links, size)
            multiply(right, lower, plain, plain, rest, width, minus_one, block, size, links, size)


@compiled(fastmath={"reassoc", "contract"})
def summarize(root: Floats, row: Ints, diagonal: Floats, variance: Floats, sums: Floats) -> None:
    """By slot: the inverse's diagonal, and the sum of its entries over the teams' columns."""
    core = root.shape[1]
    total = np.zeros(core)
    for team in range(1, len(row)):
        for column in range(core):
            total[column] += root[team, column]
    for slot in range(len(row)):
        entries = root[row[slot]]
        squares = products = 1 / diagonal[slot] if row[slot] >= core else 0.0
        for column in range(core):
            squares += entries[column] * entries[column]
            products += entries[column] * total[column]
        variance[slot], sums[slot] = squares, products
