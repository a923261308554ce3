"""Maximize a paired-comparison likelihood on each day of a season, from the day before's answer.

Newton's steps come from conjugate gradients, whose passes cost one visit to each cell, so one
loop suits 30 teams and 2,000. A dense factorization is needed only for standard errors.

Each step s solves (XᵀWX + Λ)·s = gradient. X has a row for each cell, W holds the cells'
curvatures, and Λ is the prior's precision. Far from the maximum it is solved only roughly.

Hestenes and Stiefel (1952), "Methods of conjugate gradients for solving linear systems", Journal of
Research of the National Bureau of Standards 49, 409-436.

Dembo, Eisenstat and Steihaug (1982), "Inexact Newton methods", SIAM Journal on Numerical Analysis
19, 400-408.
"""

from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.blas import Lapack
from courtrank.transforms.models.information import inverse_root, summarize
from courtrank.transforms.models.win_matrix import WinMatrix

# The largest gradient accepted, as a share of that unknown's curvature and of the results' size.
TOLERANCE = 1e-11
MOST_STEPS = 300


class Problem(NamedTuple):
    """Results are wins under a logistic curve or, if `is_linear`, margins with normal noise.

    A regularized day adds a phantom win and loss to each slot, or takes the minimum-norm solution
    if linear.
    """

    is_linear: bool
    weight: Floats  # by game that counts: 1, or 0 to leave it out
    result: Floats  # 0 where it is left out
    is_regularized: Bools  # by day
    prior_mean: Floats  # by slot
    prior_precision: Floats  # all positive, or all zero
    prior_moves: Floats = np.empty((0, 0))  # by day and slot: what has been added to the mean


class Totals(NamedTuple):
    """By cell, through one day."""

    games: Floats
    result: Floats
    curvature: Floats  # written by `score`


@compiled()
def fit_days(
    matrix: WinMatrix,
    problem: Problem,
    totals: Totals,
    most_steps: int,
    lapack: Lapack,
    out: Floats,
) -> int:
    """Fill `out[0]` with the maximum by day and slot, and any `out[1:]` as `summarize` does.

    Returns the first day that failed to converge, or -1.
    """
    work = np.zeros((9, len(problem.prior_mean)))
    point, gradient, diagonal, step = work[0], work[1], work[2], work[3]
    for slot in range(len(point)):
        point[slot] = problem.prior_mean[slot]
    added, tolerance = 0, TOLERANCE
    for day in range(len(matrix.games_through)):
        count, slots = matrix.cells_through[day], matrix.slots_through[day]
        if day and added == matrix.games_through[day]:
            for layer in range(len(out)):
                for slot in range(slots):
                    out[layer, day, slot] = out[layer, day - 1, slot]
            continue
        for game in range(added, matrix.games_through[day]):
            totals.games[matrix.cell_of_game[game]] += problem.weight[game]
            totals.result[matrix.cell_of_game[game]] += problem.result[game]
            tolerance = max(tolerance, TOLERANCE * abs(problem.result[game]) / 10)
        added = matrix.games_through[day]

        # Unscaled steps stay in the span of the games, which is what makes the norm least.
        is_scaled = not (problem.is_linear and problem.is_regularized[day])
        steps = 0
        while True:
            error = score(matrix, problem, totals, day, point, gradient, diagonal, work[4])
            if error <= tolerance:
                break
            if steps == most_steps:
                return day
            steps += 1
            target = 0.0 if problem.is_linear else error * min(error, 0.1)
            target = max(target, tolerance / 2)
            _solve(matrix, count, slots, totals.curvature, is_scaled, target, work)
            length = 1.0 if problem.is_linear else _safe_length(matrix, count, slots, step)
            for slot in range(slots):
                point[slot] += length * step[slot]

        if problem.is_linear:
            _centre(point, slots)
        for slot in range(slots):
            out[0, day, slot] = point[slot]
        if len(out) > 1:
            anchor(problem, day, diagonal[:slots])
            root, row = inverse_root(matrix, count, totals.curvature, diagonal[:slots], lapack)
            summarize(root, row, diagonal, out[1, day], out[2, day])
    return -1


@compiled()
def score(
    matrix: WinMatrix,
    problem: Problem,
    totals: Totals,
    day: int,
    point: Floats,
    gradient: Floats,
    diagonal: Floats,
    strength: Floats,
) -> float:
    """Fill in the gradient and the curvatures at a point, and return its distance from a fit."""
    slots, is_linear = matrix.slots_through[day], problem.is_linear
    is_extreme = False
    for slot in range(slots):
        diagonal[slot] = problem.prior_precision[slot]
        moved = problem.prior_moves[day, slot] if len(problem.prior_moves) else 0.0
        gradient[slot] = diagonal[slot] * (problem.prior_mean[slot] + moved - point[slot])
        if not is_linear:
            strength[slot] = np.exp(point[slot])
            is_extreme |= abs(point[slot]) > 200
            if problem.is_regularized[day]:
                loss = 1 / (1 + strength[slot])
                gradient[slot] += 2 * loss - 1
                diagonal[slot] += 2 * loss * (1 - loss)

    home_gradient, home_curvature = gradient[0], diagonal[0]
    for cell in range(matrix.cells_through[day]):
        home, away, venue = matrix.home[cell], matrix.away[cell], matrix.venue[cell]
        games = totals.games[cell]
        if is_linear:
            expected, curvature = point[home] - point[away] + venue * point[0], games
        else:
            # One exponential a team is much cheaper than one a cell, unless it overflows.
            ours, theirs = strength[home] * (strength[0] if venue else 1.0), strength[away]
            if is_extreme:
                ours, theirs = 1.0, np.exp(point[away] - point[home] - venue * point[0])
            expected = ours / (ours + theirs)
            curvature = games * expected * (1 - expected)
        surprise = totals.result[cell] - games * expected
        totals.curvature[cell] = curvature
        gradient[home] += surprise
        gradient[away] -= surprise
        diagonal[home] += curvature
        diagonal[away] += curvature
        home_gradient += venue * surprise
        home_curvature += venue * curvature
    gradient[0], diagonal[0] = home_gradient, home_curvature

    error = 0.0
    for slot in range(slots):
        share = abs(gradient[slot]) / (1 + diagonal[slot])
        error = max(error, share) if share == share else np.inf
    return error


# No `fastmath`: the steps would magnify its roundings, and differ from those of uncompiled code.
@compiled()
def _solve(
    matrix: WinMatrix,
    count: int,
    slots: int,
    curvature: Floats,
    is_scaled: bool,
    target: float,
    work: Floats,
) -> None:
    """Newton's step by conjugate gradients, until the gradient that it leaves is under `target`."""
    residual, diagonal, step = work[1], work[2], work[3]
    direction, image, scaling, allowed = work[5], work[6], work[7], work[8]
    for slot in range(slots):
        scaling[slot] = 1 / diagonal[slot] if is_scaled and diagonal[slot] > 0 else 1.0
        allowed[slot] = target * (1 + diagonal[slot])
        step[slot] = direction[slot] = 0.0
    previous = 1.0
    for _ in range(50 + 10 * slots):
        size, is_done = 0.0, True
        for slot in range(slots):
            size += residual[slot] * residual[slot] * scaling[slot]
            is_done &= abs(residual[slot]) <= allowed[slot]
        if is_done:
            return
        shrinkage, previous = size / previous, size
        for slot in range(slots):
            direction[slot] = residual[slot] * scaling[slot] + shrinkage * direction[slot]
            image[slot] = diagonal[slot] * direction[slot]
        shift, home_image = direction[0], image[0]
        for cell in range(count):
            home, away, weight = matrix.home[cell], matrix.away[cell], curvature[cell]
            ours, theirs, venue = direction[home], direction[away], matrix.venue[cell]
            image[home] -= weight * (theirs - venue * shift)
            image[away] -= weight * (ours + venue * shift)
            home_image += weight * venue * (ours - theirs)
        image[0] = home_image
        bend = 0.0
        for slot in range(slots):
            bend += direction[slot] * image[slot]
        if not bend > 0:
            return
        length = size / bend
        for slot in range(slots):
            step[slot] += length * direction[slot]
            residual[slot] -= length * image[slot]


@compiled()
def _safe_length(matrix: WinMatrix, count: int, slots: int, step: Floats) -> float:
    """A share of Newton's step that is sure to raise a logistic likelihood.

    Curvature grows by at most e^δ when no log-odds moves by more than δ. So the whole step gains
    for δ up to 1.5, and log(1 + δ) ÷ δ of it always does. On this bound, see Bach (2010),
    "Self-concordant analysis for logistic regression", Electronic Journal of Statistics 4, 384-414.
    """
    reach = 0.0
    for slot in range(slots):
        reach = max(reach, abs(step[slot]))
    if reach <= 0.5:
        return 1.0
    for cell in range(count):
        change = step[matrix.home[cell]] - step[matrix.away[cell]]
        reach = max(reach, abs(change + matrix.venue[cell] * step[0]))
    return 1.0 if reach <= 1.5 else np.log1p(reach) / reach


@compiled()
def _centre(point: Floats, slots: int) -> None:
    total = 0.0
    for slot in range(1, slots):
        total += point[slot]
    for slot in range(1, slots):
        point[slot] -= total / (slots - 1)


@compiled()
def anchor(problem: Problem, day: int, diagonal: Floats) -> None:
    """Make the information matrix invertible."""
    if problem.is_linear and problem.is_regularized[day]:
        for slot in range(len(diagonal)):
            diagonal[slot] += 1  # one game against an average team stands in for what is unknown
    elif not problem.is_regularized[day] and problem.prior_precision[0] == 0:
        diagonal[1] += 1  # fixes the common level, on which centred ratings do not depend
        if diagonal[0] == 0:
            diagonal[0] = 1  # no home games
