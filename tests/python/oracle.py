"""The plainest search, and mazes to try it on. It shares no logic with the package."""

import heapq
import math

import numpy as np

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "Q": (-1, -1), "E": (-1, 1), "Z": (1, -1), "C": (1, 1)}
RULES = [(4, None), *((moves, corners) for moves in (8, "octile") for corners in ("cut", "graze", "avoid"))]


def steps_from(grid, row, col, moves, corners):
    """The letter, cell and cost of each legal step."""
    for letter, (down, right) in STEPS.items():
        r, c = row + down, col + right
        if not (0 <= r < grid.shape[0] and 0 <= c < grid.shape[1] and grid[r, c]):
            continue
        if not (down and right):
            yield letter, (r, c), 1
        elif moves != 4 and int(grid[row, c]) + int(grid[r, col]) >= ["cut", "graze", "avoid"].index(corners):
            yield letter, (r, c), math.sqrt(2) if moves == "octile" else 1


def field(grid, target, moves=4, corners=None):
    far = np.full(grid.shape, -1.0)
    heap = [(0, tuple(map(int, target)))] if grid[tuple(target)] else []
    while heap:
        distance, cell = heapq.heappop(heap)
        if far[cell] < 0:
            far[cell] = distance
            for _, near, cost in steps_from(grid, *cell, moves, corners):
                heapq.heappush(heap, (distance + cost, near))
    return far


def first_path(grid, far, source, moves=4, corners=None):
    """The letters and cells of the shortest path that sorts first."""
    letters, cells = "", [tuple(map(int, source))] if far[tuple(source)] >= 0 else []
    while cells and far[cells[-1]] > 0:
        steps = steps_from(grid, *cells[-1], moves, corners)
        letter, cell, _ = next(step for step in steps if math.isclose(far[step[1]] + step[2], far[cells[-1]]))
        letters += letter
        cells.append(cell)
    return letters, [list(cell) for cell in cells]


def noise(count, rows, cols, seed=1):
    """Grids, sources and targets, of which some are blocked and some unreachable."""
    rng = np.random.default_rng(seed)
    return rng.random((count, rows, cols)) > 0.25, *rng.integers((rows, cols), size=(2, count, 2))
