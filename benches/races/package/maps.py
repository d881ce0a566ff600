"""Many questions about one map."""

import csv
import math
from functools import partial
from itertools import starmap
from timeit import timeit

import mazemill
import numba
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from .. import maps
from ..figures import job_row, shape
from ..timing import best_times, race_calls

# No hop is longer.
REACH = 12
# The sides of two maps on which a short query should cost the same.
SMALL, LARGE = 127, 2047


@numba.njit(inline="always")
def spread(walled, width, points, far, nearest, queue):
    """A queue BFS from all of `points` at once. `walled` is a flat grid with a border: -1 is open and -2 is wall."""
    far[:], tail = walled, 0
    for index in range(len(points)):
        start = (points[index, 0] + 1) * width + points[index, 1] + 1
        if far[start] == -1:
            far[start], queue[tail], tail = 0, start, tail + 1
            if len(nearest):
                nearest[start] = index
    head = 0
    while head < tail:
        here = queue[head]
        head += 1
        for near in (here - width, here + width, here - 1, here + 1):
            if far[near] == -1:
                far[near], queue[tail], tail = far[here] + 1, near, tail + 1
                if len(nearest):
                    nearest[near] = nearest[here]


@numba.njit(parallel=True)
def numba_fields(walled, targets, jobs, fields):
    count, rows, cols = fields.shape
    for job in numba.prange(jobs):
        far, queue = np.empty(walled.size, np.int32), np.empty(walled.size, np.int32)
        for target in range(job, count, jobs):
            spread(walled.ravel(), cols + 2, targets[target : target + 1], far, far[:0], queue)
            for row in range(rows):
                for col in range(cols):
                    fields[target, row, col] = max(-1, far[(row + 1) * (cols + 2) + col + 1])
    return fields


@numba.njit
def numba_nearest(walled, points):
    far, nearest = np.empty(walled.size, np.int32), np.full(walled.size, -1, np.int32)
    spread(walled.ravel(), walled.shape[1], points, far, nearest, np.empty(walled.size, np.int32))
    return np.maximum(far.reshape(walled.shape)[1:-1, 1:-1], -1), nearest.reshape(walled.shape)[1:-1, 1:-1]


def with_border(grid):
    return np.pad(grid.astype(np.int32) - 2, 1, constant_values=-2)


def scipy_fields(grid, points, moves, limit=np.inf):
    """An (N, H, W) stack of distances, with 4 moves or with octile moves that cut no corner."""
    cells, cols = np.arange(grid.size).reshape(grid.shape), grid.shape[1]
    steps = [(cells[:, :-1][grid[:, :-1] & grid[:, 1:]], 1, 1), (cells[:-1][grid[:-1] & grid[1:]], cols, 1)]
    if moves == "octile":
        squares = cells[:-1, :-1][grid[:-1, :-1] & grid[:-1, 1:] & grid[1:, :-1] & grid[1:, 1:]]
        steps += [(squares, cols + 1, math.sqrt(2)), (squares + 1, cols - 1, math.sqrt(2))]
    edges = np.hstack([[starts, starts + offset] for starts, offset, _ in steps])
    costs = np.concatenate([np.full(len(starts), cost) for starts, _, cost in steps])
    graph = csr_array((costs, tuple(edges)), shape=(grid.size, grid.size))
    fields = dijkstra(graph, directed=False, indices=cells[tuple(points.T)], limit=limit)
    return np.where(np.isfinite(fields), fields, -1).reshape(-1, *grid.shape)


def open_cells(grid, count, seed):
    cells = np.argwhere(grid).astype(np.int32)
    return cells[np.random.default_rng(seed).integers(len(cells), size=count)]


def read_grid(harness, name):
    path, title = maps.find(harness, name)
    return mazemill.Map.read(path).grid, title


def race_pairs(harness):
    """Octile pairs in calls of 100, and in one call. Each time is that of a new map."""
    (grid, title), count = read_grid(harness, "brc202d"), harness.scaled(10**6)
    sources, targets = open_cells(grid, 2 * count, harness.seed).reshape(2, count, 2)

    def in_calls_of(size):
        solve = mazemill.Map(grid, "octile").solve
        return np.concatenate([solve(sources[i : i + size], targets[i : i + size]) for i in range(0, count, size)])

    times, (pieces, whole) = race_calls(harness.repeats, partial(in_calls_of, 100), partial(in_calls_of, count))
    assert_array_equal(pieces, whole)
    sample = np.linspace(0, count - 1, 20, dtype=int)
    assert_allclose(whole[sample], scipy_fields(grid, sources[sample], "octile")[(range(20), *targets[sample].T)])
    return job_row(f"{count:,} octile pairs on {title}, 100 to a call", 1, times, "one call with them all")


def small_and_large(harness):
    """Two grids, some points in the smaller, and their fields as far as `REACH`.

    The larger grid is tiled with the smaller. Each comes with the shifts that carry the points into it.
    """
    rng, count = np.random.default_rng(harness.seed), harness.scaled(500)
    tile = rng.random((SMALL, SMALL)) > 0.1
    sources = open_cells(tile[REACH:-REACH, REACH:-REACH], count, rng) + REACH
    tiled, shifts = np.pad(tile, (0, LARGE - SMALL), "wrap"), SMALL * rng.integers(LARGE // SMALL, size=(count, 2))
    return [(tiled, shifts), (tile, 0 * shifts)], sources, scipy_fields(tile, sources, 4, REACH)


def local_row(job, count, times):
    return job_row(f"{job} on a {shape(LARGE, LARGE)} map", count, times, f"the same on {shape(SMALL, SMALL)}")


def race_hops(harness):
    """One short query a call."""
    grids, sources, fields = small_and_large(harness)
    targets = np.array([open_cells(field >= 0, 1, index)[0] for index, field in enumerate(fields)])

    def hops(grid, shifts):
        solve = mazemill.Map(grid).solve
        pairs = [tuple(map(tuple, pair)) for pair in np.stack([sources + shifts, targets + shifts], 1).tolist()]
        return lambda: [solve(*pair) for pair in pairs]

    times, results = race_calls(harness.repeats, *starmap(hops, grids))
    for distances in results:
        assert_array_equal(distances, fields[(range(len(sources)), *targets.T)])
    return local_row("One short query", len(sources), times)


def race_within(harness):
    grids, sources, fields = small_and_large(harness)

    def reaches(grid, shifts):
        within, points = mazemill.Map(grid).within, list(map(tuple, (sources + shifts).tolist()))
        return lambda: [within(point, REACH) for point in points]

    times, results = race_calls(harness.repeats, *starmap(reaches, grids))
    for found, (_, shifts) in zip(results, grids, strict=True):
        for (cells, distances), shift, field in zip(found, shifts, fields, strict=True):
            drawn = np.full_like(field, -1)
            drawn[tuple((cells - shift).T)] = distances
            assert_array_equal(drawn, field)
    return local_row(f"The cells within {REACH} steps of a point", len(sources), times)


def race_paths(harness):
    """Paths from one source, from an array and through the command."""
    (path, title), count = maps.find(harness, "brc202d"), harness.scaled(20_000)
    grid = mazemill.Map.read(path).grid
    source, targets = np.split(open_cells(grid, count + 1, harness.seed), [1])
    np.save(harness.folder / "queries.npy", np.hstack([np.broadcast_to(source, targets.shape), targets]))
    find = partial(mazemill.paths, grid, source[0], targets)
    command = harness.mazemill("solve", path, "--queries", "queries.npy", "--columns", "directions")
    times = best_times(harness.repeats, partial(timeit, find, number=1), partial(harness.run, command, "ours"))
    paths = find()
    _, *rows = csv.reader((harness.folder / "ours").read_text().splitlines())
    assert_array_equal(paths.directions, ["".join(row) for row in rows])
    assert_array_equal(paths.distances, scipy_fields(grid, source, 4)[0][tuple(targets.T)])
    return job_row(f"{count:,} paths from one source on {title}", 1, times, "the command")


def race_fields(harness):
    grid, title = read_grid(harness, "Berlin_0_256")
    targets, walled = open_cells(grid, harness.scaled(1000), harness.seed), with_border(grid)

    def theirs(targets):
        return numba_fields(walled, targets, numba.get_num_threads(), np.empty((len(targets), *grid.shape), np.int32))

    theirs(targets[:1])  # The first call compiles it.
    times, fields = race_calls(harness.repeats, lambda: mazemill.Map(grid).fields(targets), partial(theirs, targets))
    assert_array_equal(*fields)
    return job_row(f"{len(targets):,} fields on {title}", 1, times, "a parallel numba BFS")


def race_nearest(harness):
    grid, title = read_grid(harness, "Berlin_0_256")
    depots = open_cells(grid, 200, harness.seed)
    ours, theirs = partial(mazemill.Map(grid).nearest, depots), partial(numba_nearest, with_border(grid), depots)
    theirs()  # The first call compiles it.
    times, results = race_calls(10 * harness.repeats, ours, theirs)
    assert_array_equal(*results)
    return job_row(f"The nearest of {len(depots)} points to each cell of {title}", 1, times, "a numba BFS")


def race_components(harness):
    grid, title = read_grid(harness, "Berlin_0_256")
    times, labels = race_calls(
        10 * harness.repeats, lambda: mazemill.Map(grid).components(), lambda: ndimage.label(grid)[0]
    )
    assert_array_equal(*labels)
    return job_row(f"The components of {title}", 1, times, "`scipy.ndimage.label`")


def one_map(harness):
    races = race_pairs, race_hops, race_within, race_paths, race_fields, race_nearest, race_components
    return (race(harness) for race in races)
