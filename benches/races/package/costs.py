"""Grids whose cells have costs. A step costs the cell that it enters."""

from functools import partial

import dijkstra3d
import mazemill
import numba
import numpy as np
import tcod.path
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..figures import job_row, shape
from ..timing import race_calls
from .mazes import JOB


@numba.njit(inline="always")
def sift_down(keys, cells, last):
    """Puts the entry at `last` in place of the least."""
    hole, child = 0, 1
    while child < last:
        if child + 1 < last:
            child += keys[child + 1] < keys[child]
        if keys[last] <= keys[child]:
            break
        keys[hole], cells[hole] = keys[child], cells[child]
        hole = child
        child = 2 * hole + 1
    keys[hole], cells[hole] = keys[last], cells[last]


@numba.njit(inline="always")
def sift_up(keys, cells, end, key, cell):
    hole = end
    while hole > 0 and key < keys[(hole - 1) >> 1]:
        parent = (hole - 1) >> 1
        keys[hole], cells[hole] = keys[parent], cells[parent]
        hole = parent
    keys[hole], cells[hole] = key, cell


@numba.njit
def search(costs, offsets, target, stop, far, keys, cells):
    """Dijkstra's algorithm with a binary heap, until it settles the cell `stop`.

    `costs` is flat, with a border of infinite walls. `far` counts each cell's own cost, so its first offer is final.
    """
    far[:] = np.inf
    far[target], keys[0], cells[0] = costs[target], costs[target], target
    count = 1
    while count > 0 and cells[0] != stop:
        key, here = keys[0], cells[0]
        count -= 1
        sift_down(keys, cells, count)
        for offset in offsets:
            near = here + offset
            offer = key + costs[near]
            if offer < far[near]:
                far[near] = offer
                sift_up(keys, cells, count, offer, near)
                count += 1


@numba.njit(parallel=True)
def numba_masks(grids, source, target):
    """The cells of a cheapest path in each grid, with 8 moves."""
    count, rows, cols = grids.shape
    width, masks = cols + 2, np.zeros(grids.shape, np.uint8)
    offsets = (-width, width, -1, 1, -width - 1, -width + 1, width - 1, width + 1)
    start, end = (source[0] + 1) * width + source[1] + 1, (target[0] + 1) * width + target[1] + 1
    for job in numba.prange((count + JOB - 1) // JOB):
        costs = np.full((rows + 2) * width, np.inf, np.float32)
        far, keys, cells = np.empty_like(costs), np.empty_like(costs), np.empty(len(costs), np.int32)
        for maze in range(job * JOB, min(count, (job + 1) * JOB)):
            for row in range(rows):
                for col in range(cols):
                    costs[(row + 1) * width + col + 1] = grids[maze, row, col]
            search(costs, offsets, end, start, far, keys, cells)
            here, masks[maze, source[0], source[1]] = start, 1
            while here != end:
                best = here
                for offset in offsets:
                    best = here + offset if far[here + offset] < far[best] else best
                here, masks[maze, best // width - 1, best % width - 1] = best, 1
    return masks


@numba.njit
def numba_distance(grid, source, target):
    """The cost of one path with 4 moves. Walls are 0."""
    rows, cols = grid.shape
    width = cols + 2
    costs = np.full((rows + 2) * width, np.inf)
    for row in range(rows):
        for col in range(cols):
            costs[(row + 1) * width + col + 1] = grid[row, col] if grid[row, col] else np.inf
    start, end = (source[0] + 1) * width + source[1] + 1, (target[0] + 1) * width + target[1] + 1
    far, keys, cells = np.empty_like(costs), np.empty_like(costs), np.empty(len(costs), np.int32)
    search(costs, (-width, width, -1, 1), end, start, far, keys, cells)
    return min(far[start - width], far[start + width], far[start - 1], far[start + 1])


def race_batches(harness):
    """Batches of float32 costs with 8 moves, from corner to corner, to the masks of their paths."""
    for side in (12, 30):
        count = harness.scaled(10**7 / side**2)
        grids = np.random.default_rng(harness.seed).uniform(0.01, 1, (count, side, side)).astype(np.float32)
        ends = (0, 0), (side - 1, side - 1)
        numba_masks(grids[:1], *ends)
        solve = partial(mazemill.paths, grids, *ends, moves=8, costs="enter")
        times, masks = race_calls(
            harness.repeats, lambda solve=solve: solve().masks, partial(numba_masks, grids, *ends)
        )
        ours, theirs = ((grids * mask).sum(axis=(1, 2), dtype=float) - grids[:, 0, 0] for mask in masks)
        assert_allclose(ours, theirs, rtol=1e-5)
        assert_allclose(solve().distances, theirs, rtol=1e-5)
        job = f"A path's mask, in a batch of {shape(side, side)} float32 grids with 8 moves"
        yield job_row(job, count, times, "a parallel numba Dijkstra")


def race_field(harness):
    """One field of costs from 1 to 9, with 4 moves, on one thread. scipy's graph is built beforehand."""
    side = harness.scaled_side(1001)
    grid, centre = np.random.default_rng(harness.seed).integers(1, 10, (side, side), np.uint8), (side // 2, side // 2)
    cells = np.arange(grid.size).reshape(grid.shape)
    pairs = np.hstack([[cells[:, :-1].ravel(), cells[:, 1:].ravel()], [cells[:-1].ravel(), cells[1:].ravel()]])
    starts, ends = np.hstack([pairs, pairs[::-1]])
    graph = csr_array((grid.ravel()[ends].astype(float), (starts, ends)), shape=(grid.size, grid.size))

    def with_tcod():
        field = tcod.path.maxarray(grid.shape, np.int32)
        field[centre] = 0
        return tcod.path.dijkstra2d(field, grid, 1, 0, out=field)

    times, (ours, *theirs) = race_calls(
        harness.repeats,
        partial(mazemill.fields, grid, centre, costs="enter", threads=1),
        partial(dijkstra3d.distance_field, grid, centre, connectivity=4),
        with_tcod,
        lambda: dijkstra(graph, indices=cells[centre]).reshape(grid.shape),
    )
    # The others give the cost from the centre, which counts the cell itself in place of the centre.
    for field in theirs:
        assert_array_equal(ours + grid - grid[centre], field)
    yield job_row(f"A field of {shape(*grid.shape)} digits, on one thread", 1, times, "dijkstra3d", "tcod", "scipy")


def race_hard(harness):
    """One path across grids that suit no sweep, beside a binary heap in numba."""
    rng, side = np.random.default_rng(harness.seed), harness.scaled_side(1001)
    digits = rng.integers(1, 10, (side, side), np.uint8)
    serpentine = np.ones((side, side), np.uint8)
    serpentine[1::4, :-1] = serpentine[3::4, 1:] = 0
    perfect = mazemill.generate(kind="dfs", size=side, count=1, seed=harness.seed)["grid"][0]
    grids = {
        "serpentine of digits": serpentine * digits,
        "depth-first maze of digits": perfect * digits,
        "grid of costs from 1e-6 to 1e6": 10 ** rng.uniform(-6, 6, (side, side)),
    }
    for name, grid in grids.items():
        ends = tuple(map(tuple, np.argwhere(grid)[[0, -1]].tolist()))
        numba_distance(grid, ends[0], ends[0])
        ours = partial(mazemill.solve, grid, *ends, costs="enter", threads=1)
        times, distances = race_calls(harness.repeats, ours, partial(numba_distance, grid, *ends))
        assert_allclose(*distances, rtol=1e-9)
        yield job_row(f"One distance across a {shape(side, side)} {name}", 1, times, "a numba Dijkstra")


def with_costs(harness):
    for race in (race_batches, race_field, race_hard):
        yield from race(harness)
