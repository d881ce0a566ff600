"""Batches of small mazes, and single calls on them."""

import mazemill
import numba
import numpy as np
import pyastar2d
from numpy.testing import assert_array_equal

from ..figures import duration, ratio, shape
from ..timing import race_calls

# Each of numba's parallel jobs has buffers of its own, and this many mazes.
JOB = 256


@numba.njit(inline="always")
def search(grid, start, stop, far, queue):
    """A queue BFS that fills `far`, until it reaches the cell `stop`. A border of walls saves testing the edges."""
    rows, cols = grid.shape
    width = cols + 2
    for row in range(rows):
        for col in range(cols):
            far[(row + 1) * width + col + 1] = grid[row, col] - 2
    far[start], queue[0], head, tail = 0, start, 0, 1
    while head < tail and queue[head] != stop:
        here = queue[head]
        head += 1
        for near in (here - width, here + width, here - 1, here + 1):
            if far[near] == -1:
                far[near], queue[tail] = far[here] + 1, near
                tail += 1


@numba.njit(parallel=True)
def numba_bfs(grids, sources, targets, steps, fields):
    """Distances. It also writes each path's letters to `steps`, and each field to `fields`, unless they are empty."""
    count, rows, cols = grids.shape
    width, distances = cols + 2, np.empty(count, np.int32)
    for job in numba.prange((count + JOB - 1) // JOB):
        far, queue = np.full((rows + 2) * width, -2, np.int32), np.empty(rows * cols, np.int32)
        for maze in range(job * JOB, min(count, (job + 1) * JOB)):
            here = (sources[maze, 0] + 1) * width + sources[maze, 1] + 1
            target = (targets[maze, 0] + 1) * width + targets[maze, 1] + 1
            search(grids[maze], target, -1 if len(fields) else here, far, queue)
            distances[maze] = far[here]
            for row in range(rows if len(fields) else 0):
                for col in range(cols):
                    fields[maze, row, col] = max(-1, far[(row + 1) * width + col + 1])
            for step in range(distances[maze] if len(steps) else 0):
                for letter, offset in ((ord("U"), -width), (ord("D"), width), (ord("L"), -1), (ord("R"), 1)):
                    if far[here + offset] == far[here] - 1:
                        steps[maze, step], here = letter, here + offset
                        break
    return distances


def cell(count, times):
    ours, theirs = times
    return f"{duration(ours / count)} ({ratio(theirs, ours)})"


def race_batches(repeats, grids, sources, targets):
    count, mazes = len(grids), (grids, sources, targets)
    no_steps, no_fields = np.empty((0, 0), np.uint8), np.empty((0, 0, 0), np.int32)
    numba_bfs(*(array[:1] for array in mazes), no_steps, no_fields)  # The first call compiles it.

    def numba_paths():
        # It is told the longest path, which spares it a larger buffer or a second pass.
        steps = np.zeros((count, distances.max()), np.uint8)
        numba_bfs(*mazes, steps, no_fields)
        return steps

    def numba_fields():
        fields = np.empty(grids.shape, np.int32)
        numba_bfs(*mazes, no_steps, fields)
        return fields

    times, (distances, theirs) = race_calls(
        repeats, lambda: mazemill.solve(*mazes), lambda: numba_bfs(*mazes, no_steps, no_fields)
    )
    assert_array_equal(distances, theirs)
    yield "Distances", cell(count, times)

    times, (paths, steps) = race_calls(repeats, lambda: mazemill.paths(*mazes), numba_paths)
    assert_array_equal(paths.steps, steps[steps != 0])
    yield "Paths", cell(count, times)

    times, fields = race_calls(repeats, lambda: mazemill.fields(grids, targets), numba_fields)
    assert_array_equal(*fields)
    yield "Fields", cell(count, times)


def race_single_calls(repeats, grids, sources, targets):
    mazes = list(zip(grids, map(tuple, sources.tolist()), map(tuple, targets.tolist()), strict=True))
    weighted = [(np.where(grid, 1, np.inf).astype(np.float32), *ends) for grid, *ends in mazes]
    times, lengths = race_calls(
        repeats,
        lambda: [len(mazemill.paths(*maze)) for maze in mazes],
        lambda: [len(pyastar2d.astar_path(*maze)) for maze in weighted],
    )
    assert_array_equal(*lengths)
    return cell(len(mazes), times)


def batches(harness):
    for name, kind, walls, side in [
        ("25% walls", "noise", 0.25, 30),
        ("25% walls", "noise", 0.25, 63),
        ("Depth-first", "dfs", None, 31),
        ("Depth-first", "dfs", None, 63),
    ]:
        count = harness.scaled(10**8 / side**2)
        data = mazemill.generate(kind=kind, size=side, walls=walls, count=count, seed=harness.seed)
        mazes = data["grid"], data["source"], data["target"]
        yield {
            "Mazes": f"{name}, {shape(side, side)}",
            **dict(race_batches(harness.repeats, *mazes)),
            "One path a call": race_single_calls(harness.repeats, *(array[:500] for array in mazes)),
        }
