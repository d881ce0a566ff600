"""Many questions about one map."""

import csv
import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import mazemill
import numba
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from .timing import race

# No hop, and no radius, is longer.
REACH = 12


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


def open_cells(grid, count, seed=1):
    cells = np.argwhere(grid).astype(np.int32)
    return cells[np.random.default_rng(seed).integers(len(cells), size=count)]


def read_grid(options, name):
    return mazemill.Map.read(options.maps / f"{name}.map").grid


def race_calls(options):
    """Octile pairs on brc202d, in one call and in calls of 100. Each time is that of a new map."""
    grid = read_grid(options, "brc202d")
    sources, targets = open_cells(grid, options.pairs), open_cells(grid, options.pairs, seed=2)

    def in_calls_of(size):
        solve = mazemill.Map(grid, "octile", threads=options.threads).solve
        return np.concatenate(
            [solve(sources[i : i + size], targets[i : i + size]) for i in range(0, len(sources), size)]
        )

    entrants = {"one call": partial(in_calls_of, options.pairs), "calls of 100": partial(in_calls_of, 100)}
    whole, pieces = race("a pair", options.pairs, options.repeats, **entrants)
    assert_array_equal(whole, pieces)
    sample = np.linspace(0, options.pairs - 1, 20, dtype=int)
    assert_allclose(whole[sample], scipy_fields(grid, sources[sample], "octile")[(range(20), *targets[sample].T)])


def small_and_large(moves, count):
    """A 127² map, a 2047² map tiled with it, points that lie alike on both, and the cells in reach of each."""
    rng = np.random.default_rng(1)
    grid = rng.random((127, 127)) > 0.1
    points = open_cells(grid[REACH:-REACH, REACH:-REACH], count) + REACH
    maps = mazemill.Map(grid, moves), mazemill.Map(np.tile(grid, (17, 17))[:2047, :2047], moves)
    return *maps, points, 127 * rng.integers(16, size=(count, 2)), scipy_fields(grid, points, moves, REACH)


def as_tuples(points):
    return list(map(tuple, points.tolist()))


def race_hop(options):
    """One short query a call, on a small map and on a large one."""

    def hops(call, sources, targets):
        pairs = list(zip(as_tuples(sources), as_tuples(targets), strict=True))
        return lambda: [call(*pair) for pair in pairs]

    for moves in (4, "octile"):
        small, large, sources, shifts, fields = small_and_large(moves, options.calls)
        targets = np.array([open_cells(field >= 0, 1, seed)[0] for seed, field in enumerate(fields)])
        expected = fields[(range(len(fields)), *targets.T)]
        for call, length in [("solve", float), ("paths", lambda path: np.hypot(*np.diff(path, axis=0).T).sum())]:
            entrants = {
                "127²": hops(getattr(small, call), sources, targets),
                "2047²": hops(getattr(large, call), sources + shifts, targets + shifts),
            }
            for results in race(f"{call}, {moves}", len(sources), options.repeats, **entrants):
                assert_allclose(list(map(length, results)), expected)


def race_within(options):
    """The cells in reach of a point, on a small map and on a large one."""

    def reaches(map_, points):
        points = as_tuples(points)
        return lambda: [map_.within(point, REACH) for point in points]

    for moves in (4, "octile"):
        small, large, points, shifts, fields = small_and_large(moves, options.calls)
        entrants = {"127²": reaches(small, points), "2047²": reaches(large, points + shifts)}
        results = race(f"moves {moves}", len(points), options.repeats, **entrants)
        for found, moved in zip(results, [0 * shifts, shifts], strict=True):
            for (cells, distances), shift, field in zip(found, moved, fields, strict=True):
                assert len(np.unique(cells, axis=0)) == np.count_nonzero(field >= 0)
                assert_allclose(distances, field[tuple((cells - shift).T)])


def race_fields(options):
    """1,000 fields on Berlin_0_256, beside a parallel numba BFS."""
    grid = read_grid(options, "Berlin_0_256")
    targets, walled = open_cells(grid, 1000), with_border(grid)

    def theirs(targets):
        return numba_fields(walled, targets, options.threads, np.empty((len(targets), *grid.shape), np.int32))

    theirs(targets[:1])
    entrants = {
        "mazemill": lambda: mazemill.Map(grid, threads=options.threads).fields(targets),
        "numba": partial(theirs, targets),
    }
    assert_array_equal(*race("a field", len(targets), options.repeats, **entrants))


def race_nearest(options):
    """The nearest of 200 depots for each cell of Berlin_0_256, beside a numba BFS."""
    grid = read_grid(options, "Berlin_0_256")
    depots, walled, map_ = open_cells(grid, 200), with_border(grid), mazemill.Map(grid, threads=options.threads)
    entrants = {"mazemill": partial(map_.nearest, depots), "numba": partial(numba_nearest, walled, depots)}
    assert_array_equal(*race("a call", 1, 10 * options.repeats, **entrants))


def race_components(options):
    """The components of a new map, beside scipy.ndimage.label."""
    noise = np.random.default_rng(1).random((1024, 1024)) > 0.4
    for name, grid in [("Berlin_0_256", read_grid(options, "Berlin_0_256")), ("noise 1024²", noise)]:
        entrants = {
            "mazemill": lambda grid=grid: mazemill.Map(grid, threads=options.threads).components(),
            "scipy": lambda grid=grid: ndimage.label(grid)[0],
        }
        assert_array_equal(*race(name, 1, 10 * options.repeats, **entrants))


def race_paths(options):
    """20,000 paths from one source on brc202d, beside the command. The command's time to start is shown too."""
    grid, count = read_grid(options, "brc202d"), 20_000
    source, targets = open_cells(grid, 1)[0], open_cells(grid, count, seed=2)
    command = [options.command] if options.command else [sys.executable, "-m", "mazemill"]
    with tempfile.TemporaryDirectory() as folder:
        queries, output = Path(folder, "queries.npy"), Path(folder, "paths.csv")
        np.save(queries, np.hstack([np.broadcast_to(source, targets.shape), targets]))
        words = [*command, "solve", options.maps / "brc202d.map", "--queries", queries, "-o", output, "--quiet"]
        words += ["--columns", "id,directions", "--threads", str(options.threads)]
        paths, *_ = race(
            "a path",
            count,
            options.repeats,
            mazemill=partial(mazemill.paths, grid, source, targets, threads=options.threads),
            command=partial(subprocess.check_call, words),
            start=partial(subprocess.check_output, [*command, "--version"]),
        )
        assert paths.directions == [row["directions"] for row in csv.DictReader(output.read_text().splitlines())]
    assert_array_equal(paths.distances, scipy_fields(grid, source[None], 4)[0][tuple(targets.T)])
