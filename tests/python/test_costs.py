"""Grids whose cells have costs, against a plain Dijkstra."""

import heapq
import math
import pickle
from itertools import pairwise, product

import mazemill
import numpy as np
import pytest

RULES = [("enter", 4), ("enter", 8), ("enter", "octile"), ("mean", 4), ("mean", "octile")]


def step_cost(grid, rule, moves, start, end):
    cost = grid[end].item() if rule == "enter" else (grid[start].item() + grid[end].item()) / 2
    return cost * math.sqrt(2) if moves == "octile" and start[0] != end[0] and start[1] != end[1] else cost


def field(grid, target, rule, moves):
    """The cost from each cell to `target`, where diagonals cut corners."""
    costs, heap = np.full(grid.shape, -1.0), [(0, target)]
    while heap:
        cost, cell = heapq.heappop(heap)
        if grid[cell] and costs[cell] < 0:
            costs[cell] = cost
            for down, right in product([-1, 0, 1], repeat=2):
                row, col = near = cell[0] + down, cell[1] + right
                if 0 <= row < grid.shape[0] and 0 <= col < grid.shape[1] and (moves != 4 or not down * right):
                    heapq.heappush(heap, (cost + step_cost(grid, rule, moves, near, cell), near))
    return costs


def terrain(dtype, count=20):
    grids = np.random.default_rng(1).integers(0, 6, (count, 7, 9))
    grids[:, 0, 0] = grids[:, 6, 8] = 2
    return (grids / 4 if np.dtype(dtype).kind == "f" else grids).astype(dtype)


def options(rule, moves):
    return {"costs": rule, "moves": moves, "corners": None if moves == 4 else "cut"}


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float32"])
@pytest.mark.parametrize(("rule", "moves"), RULES)
def test_a_batch_agrees_with_dijkstra(dtype, rule, moves):
    grids, given = terrain(dtype), options(rule, moves)
    expected = np.array([field(grid, (6, 8), rule, moves) for grid in grids])
    paths = mazemill.paths(grids, (0, 0), (6, 8), **given)
    results = [mazemill.solve(grids, (0, 0), (6, 8), **given), paths.distances, mazemill.fields(grids, (6, 8), **given)]
    is_whole = dtype != "float32" and rule == "enter" and moves != "octile"
    for result, truth in zip(results, [expected[:, 0, 0], expected[:, 0, 0], expected], strict=True):
        assert result.dtype == (np.int64 if is_whole else np.float64)
        np.testing.assert_allclose(result, truth, rtol=1e-5)
    for grid, path, mask, distance in zip(grids, paths, paths.masks, paths.distances, strict=True):
        cells = [tuple(cell) for cell in path.tolist()]
        assert sum(step_cost(grid, rule, moves, *step) for step in pairwise(cells)) == pytest.approx(max(distance, 0))
        assert sorted(cells) == [tuple(cell) for cell in np.argwhere(mask).tolist()]


def test_masks_of_a_large_batch_and_of_mixed_sizes():
    grids = np.random.default_rng(2).random((3000, 12, 12), np.float32) + 0.1
    paths = mazemill.paths(grids, "top-left", "bottom-right", 8, costs="enter")
    np.testing.assert_allclose((paths.masks * grids).sum((1, 2)) - grids[:, 0, 0], paths.distances, rtol=1e-5)
    assert mazemill.paths(["S#T", "S\nT"]).masks.tolist() == [[[0, 0, 0], [0, 0, 0]], [[1, 0, 0], [1, 0, 0]]]


def test_one_float_grid_makes_every_distance_a_float():
    distances = mazemill.solve([np.array([[1, 3]]), np.array([[1, 0.5]])], (0, 0), (0, 1), costs="enter")
    assert (distances.dtype, distances.tolist()) == (np.float64, [3, 0.5])
    assert mazemill.solve([[1, 2**62, 1]], (0, 0), (0, 2), costs="enter") == 2**62 + 1


@pytest.mark.parametrize("dtype", ["uint8", "float64"])
@pytest.mark.parametrize(("rule", "moves"), RULES)
def test_a_map_agrees_with_dijkstra_after_pickling(dtype, rule, moves):
    grid, points = terrain(dtype)[0], [(0, 0), (6, 8)]
    m = pickle.loads(pickle.dumps(mazemill.Map(grid, **options(rule, moves))))
    fields = np.array([field(grid, point, rule, moves) for point in points])
    np.testing.assert_array_equal(m.costs, grid)
    np.testing.assert_allclose(m.fields(points), fields)
    np.testing.assert_allclose(m.nearest(points)[0], fields.min(0))
    np.testing.assert_allclose(m.matrix(points), [[each[point] for each in fields] for point in points])
    np.testing.assert_allclose(m.solve(points, points[::-1]), [fields[1][0, 0], fields[0][6, 8]])
    assert m.paths(points, points).masks.shape == (2, 7, 9)
    cells, costs = m.within((0, 0), 3)
    np.testing.assert_allclose(costs, m.solve((0, 0), cells))


def test_a_dear_source_does_not_hide_the_cheapest_paths_from_it():
    grid = np.random.default_rng(3).random((20, 20)) * 1e-6
    grid[0, 0], cells = 1e9, np.argwhere(grid)
    for moves in [4, "octile"]:
        m = mazemill.Map(grid, **options("enter", moves))
        np.testing.assert_allclose(m.paths((0, 0), cells).distances, m.matrix([(0, 0)], cells)[0], rtol=1e-9)


def test_a_path_is_whole_where_means_of_integers_are_rounded():
    grid = np.ones((3, 70), np.int64)
    grid[0, 69] = 2**55
    assert mazemill.paths(grid, (0, 0), (0, 69), costs="mean")[-1].tolist() == [0, 69]


def test_single_precision_does_not_lose_a_long_way_that_is_next_to_free():
    grid = np.zeros((31, 33), np.float32)
    grid[::2] = grid[1::4, -1] = grid[3::4, 0] = 1e-9
    grid[1::4, 0], grid[0, 0] = 5e-6, 1
    distances = mazemill.solve(np.stack([grid, grid]), (30, 0), (0, 0), costs="enter")
    np.testing.assert_allclose(distances, field(grid, (0, 0), "enter", 4)[30, 0], rtol=1e-5)


def test_a_field_refuses_to_overflow_single_precision():
    with pytest.raises(ValueError, match="too long for its type"):
        mazemill.Map([[1e200, 1]], costs="enter").fields((0, 0), dtype=np.float32)


def test_files_and_dask_give_one_type(tmp_path):
    dask = pytest.importorskip("mazemill.dask")
    files = [tmp_path / "whole.npy", tmp_path / "real.npy"]
    np.save(files[0], np.array([[[1, 3]]]))
    np.save(files[1], np.array([[[1, 0.5]]]))
    given = {"source": (0, 0), "target": (0, 1), "costs": "enter"}
    for inputs, dtype, expected in [(files[:1], np.int64, [3]), (files, np.float64, [3, 0.5])]:
        for table in [mazemill.solve_file(inputs, **given), dask.solve(inputs, **given).compute()]:
            assert (table["distance"].dtype, table["distance"].tolist()) == (dtype, expected)
