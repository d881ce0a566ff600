"""Batches of small mazes, and single calls on them."""

import mazemill
import numba
import numpy as np
import pyastar2d
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from .timing import race

CASES = [("noise", 30), ("noise", 63), ("dfs", 31), ("dfs", 63)]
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


def scipy_distance(grid, source, target):
    cells, is_open = np.arange(grid.size).reshape(grid.shape), grid.astype(bool)
    across, down = cells[:, :-1][is_open[:, :-1] & is_open[:, 1:]], cells[:-1][is_open[:-1] & is_open[1:]]
    edges = np.concatenate([across, down]), np.concatenate([across + 1, down + grid.shape[1]])
    graph = csr_array((np.ones(len(edges[0])), edges), shape=(grid.size, grid.size))
    return dijkstra(graph, directed=False, unweighted=True, indices=cells[source])[cells[target]]


def race_batches(grids, sources, targets, repeats, threads):
    count, mazes = len(grids), (grids, sources, targets)
    no_steps, no_fields = np.empty((0, 0), np.uint8), np.empty((0, 0, 0), np.int32)
    distances, theirs = race(
        "distances",
        count,
        repeats,
        mazemill=lambda: mazemill.solve(*mazes, threads=threads),
        numba=lambda: numba_bfs(*mazes, no_steps, no_fields),
    )
    assert_array_equal(distances, theirs)

    def numba_paths():
        # It is told the longest path, which spares it a larger buffer or a second pass.
        steps = np.zeros((count, distances.max()), np.uint8)
        numba_bfs(*mazes, steps, no_fields)
        return steps

    paths, steps = race(
        "paths", count, repeats, mazemill=lambda: mazemill.paths(*mazes, threads=threads), numba=numba_paths
    )
    assert_array_equal(paths.steps, steps[steps != 0])

    def numba_batch_fields():
        fields = np.empty(grids.shape, np.int32)
        numba_bfs(*mazes, no_steps, fields)
        return fields

    assert_array_equal(
        *race(
            "fields",
            count,
            repeats,
            mazemill=lambda: mazemill.fields(grids, targets, threads=threads),
            numba=numba_batch_fields,
        )
    )


def race_single_calls(grids, sources, targets, repeats):
    ends = list(zip(map(tuple, sources.tolist()), map(tuple, targets.tolist()), strict=True))
    mazes = [(grid, *pair) for grid, pair in zip(grids, ends, strict=True)]
    weighted = [(np.where(grid, 1, np.inf).astype(np.float32), *pair) for grid, *pair in mazes]
    ours, theirs = race(
        "one path",
        len(mazes),
        repeats,
        mazemill=lambda: [len(mazemill.paths(*maze)) for maze in mazes],
        pyastar2d=lambda: [len(pyastar2d.astar_path(*maze)) for maze in weighted],
    )
    assert ours == theirs
    ours, theirs = race(
        "one distance",
        len(mazes),
        repeats,
        mazemill=lambda: [mazemill.solve(*maze) for maze in mazes],
        scipy=lambda: [scipy_distance(*maze) for maze in mazes],
    )
    assert ours == theirs


def race_mazes(options):
    """Batches of small mazes, and single calls on them."""
    for kind, side in CASES:
        count, walls = options.cells // side**2, 0.25 if kind == "noise" else None
        data = mazemill.generate(kind=kind, size=side, walls=walls, count=count, seed=1)
        mazes = data["grid"], data["source"], data["target"]
        numba_bfs(*(array[:1] for array in mazes), np.empty((0, 0), np.uint8), np.empty((0, 0, 0), np.int32))
        print(f"{count:,} mazes, {kind} {side}x{side}, {options.threads} threads; time for each")
        race_batches(*mazes, options.repeats, options.threads)
        race_single_calls(*(array[: options.calls] for array in mazes), options.repeats)
