"""Times mazemill beside numba, pyastar2d, scipy and itself, on the same arrays, and compares their answers.

pip install . numba pyastar2d scipy
python benches/compare.py mazes hop within
python benches/compare.py --maps FOLDER  # every race; FOLDER has Moving AI's brc202d.map and Berlin_0_256.map
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import mazemill
import numba
import numpy as np
import pyastar2d
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

CASES = [("noise", 30), ("noise", 63), ("dfs", 31), ("dfs", 63)]
# Each of numba's parallel jobs has buffers of its own, and this many mazes.
JOB = 256
# No hop, and no radius, is longer.
REACH = 12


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


def scipy_distance(grid, source, target):
    cells, is_open = np.arange(grid.size).reshape(grid.shape), grid.astype(bool)
    across, down = cells[:, :-1][is_open[:, :-1] & is_open[:, 1:]], cells[:-1][is_open[:-1] & is_open[1:]]
    edges = np.concatenate([across, down]), np.concatenate([across + 1, down + grid.shape[1]])
    graph = csr_array((np.ones(len(edges[0])), edges), shape=(grid.size, grid.size))
    return dijkstra(graph, directed=False, unweighted=True, indices=cells[source])[cells[target]]


def race(title, count, repeats, **entrants):
    """Prints each entrant's best time over `count`, and its ratio to the first's. Returns their results."""
    best, results = dict.fromkeys(entrants, math.inf), {}
    for _ in range(repeats):
        for name, entrant in entrants.items():
            results.pop(name, None)
            start = time.perf_counter()
            results[name] = entrant()
            best[name] = min(best[name], time.perf_counter() - start)
    ours, *others = best
    rivals = "".join(
        f"  {name} {best[name] / count * 1e6:7.3f} µs ({best[name] / best[ours]:5.1f}x)" for name in others
    )
    print(f"  {title:<14}{ours} {best[ours] / count * 1e6:7.3f} µs{rivals}", flush=True)
    return results.values()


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


OWN_MAPS = {"mazes": race_mazes, "hop": race_hop, "within": race_within}
RACES = OWN_MAPS | {
    "calls": race_calls,
    "fields": race_fields,
    "nearest": race_nearest,
    "components": race_components,
    "paths": race_paths,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("races", nargs="*", help=f"of {', '.join(RACES)}; by default all that can run")
    parser.add_argument("--maps", type=Path, help="a folder of Moving AI maps")
    parser.add_argument("--command", help="the mazemill to race for paths; by default this package's")
    parser.add_argument("--cells", type=int, default=10**8, help="in each batch of mazes")
    parser.add_argument("--pairs", type=int, default=10**6, help="for calls")
    parser.add_argument("--calls", type=int, default=500, help="of one maze or one hop each")
    parser.add_argument("--repeats", type=int, default=3, help="of which the best counts")
    parser.add_argument("--threads", type=int, default=numba.get_num_threads())
    options = parser.parse_args()
    possible = RACES if options.maps else OWN_MAPS
    for name in options.races:
        if name not in possible:
            parser.error(f"{name} needs --maps" if name in RACES else f"no race is named {name}")
    numba.set_num_threads(options.threads)
    for name in options.races or possible:
        print(RACES[name].__doc__)
        RACES[name](options)


if __name__ == "__main__":
    main()
