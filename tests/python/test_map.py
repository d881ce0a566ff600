"""`Map`: every kind of question about one grid, against the oracle."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import mazemill
import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

GRID = [[1, 1, 0, 1], [0, 1, 1, 0]]
every_rule = pytest.mark.parametrize(("moves", "corners"), oracle.RULES)


def scene(moves, corners, count=12, size=(14, 70)):
    """A map, its grid, some open cells of which one repeats, and the oracle's field for each."""
    grid = oracle.noise(1, *size)[0][0]
    grid[:, 60] = False
    points = np.random.default_rng(1).choice(np.argwhere(grid), count)
    points[-1] = points[0]
    fields = np.array([oracle.field(grid, point, moves, corners) for point in points])
    return mazemill.Map(grid, moves, corners=corners), grid, points, fields


@every_rule
def test_distances_paths_and_fields(moves, corners):
    map_, grid, points, fields = scene(moves, corners)
    sources, dtype = np.roll(points, 1, axis=0), np.float64 if moves == "octile" else np.int32
    distances, paths = map_.solve(sources, points), map_.paths(sources, points)
    assert distances.dtype == map_.fields(points).dtype == dtype
    assert_allclose(map_.fields(points), fields)
    assert_allclose(map_.fields(points[3]), fields[3])
    assert_allclose(distances, fields[np.arange(len(points)), sources[:, 0], sources[:, 1]])
    for index, (source, target) in enumerate(zip(sources, points, strict=True)):
        letters, cells = oracle.first_path(grid, fields[index], source, moves, corners)
        assert (paths.directions[index], paths[index].tolist()) == (letters, cells)
        assert (map_.solve(source, target), map_.paths(source, target).tolist()) == (distances[index], cells)


@every_rule
def test_matrix(moves, corners):
    map_, _, points, fields = scene(moves, corners)
    expected = fields[:, points[:, 0], points[:, 1]]
    assert_allclose(map_.matrix(points, unreachable=-1), expected)
    assert_allclose(map_.matrix(points[:3], to=points, unreachable=999), np.where(expected < 0, 999, expected)[:3])
    scaled = map_.matrix(points, unreachable=-5, scale=100)
    assert scaled.dtype.kind == "i"
    assert_array_equal(scaled, np.where(expected < 0, -5, np.round(expected * 100)))


def test_a_pair_with_no_path_fails_the_matrix():
    map_ = mazemill.Map(GRID)
    assert map_.matrix([(0, 0), (1, 2)]).tolist() == [[0, 3], [3, 0]]
    with pytest.raises(ValueError, match=r"point 2 \(0,3\): there is no path.*unreachable="):
        map_.matrix([(0, 0), (1, 2), (0, 3)])
    assert map_.matrix([]).shape == (0, 0)
    assert map_.matrix([(0, 0)], to=[]).shape == (1, 0)


@every_rule
@pytest.mark.parametrize("within", [None, 0, 6.5])
def test_nearest_and_within(moves, corners, within):
    map_, _, points, fields = scene(moves, corners)
    reached = np.where((fields < 0) | (fields > (np.inf if within is None else within)), np.inf, fields)
    least = reached.min(axis=0)
    field, nearest = map_.nearest(points, within=within)
    assert_allclose(field, np.where(np.isinf(least), -1, least))
    assert_array_equal(nearest, np.where(np.isinf(least), -1, np.isclose(reached, least).argmax(axis=0)))
    for point, expected in zip(points, reached, strict=True):
        cells, distances = map_.within(point, np.inf if within is None else within)
        assert sorted(cells.tolist()) == np.argwhere(np.isfinite(expected)).tolist()
        assert_allclose(distances, expected[tuple(cells.T)])


@every_rule
def test_components_are_numbered_in_reading_order(moves, corners):
    grid = np.random.default_rng(1).random((12, 70)) > 0.5
    expected = np.zeros(grid.shape, np.int32)
    for cell in np.argwhere(grid):
        if not expected[tuple(cell)]:
            expected[oracle.field(grid, cell, moves, corners) >= 0] = expected.max() + 1
    assert_array_equal(mazemill.Map(grid, moves, corners=corners).components(), expected, strict=True)


def test_narrow_fields_mark_no_path_and_refuse_to_overflow():
    fields = mazemill.Map(GRID).fields([(0, 0)], dtype=np.uint16)
    assert (fields.dtype, fields.tolist()) == (np.uint16, [[[0, 1, 65535, 65535], [65535, 2, 3, 65535]]])
    assert mazemill.Map(np.ones((1, 65535))).fields((0, 0), dtype="uint16").max() == 65534
    with pytest.raises(ValueError, match="too long for its type"):
        mazemill.Map(np.ones((1, 65536))).fields((0, 0), dtype="uint16")
    with pytest.raises(ValueError, match="dtype"):
        mazemill.Map(GRID, "octile").fields((0, 0), dtype=np.int32)


@pytest.mark.parametrize("radius", [0, 1, 1.5, 4])
def test_snap_and_clearance_measure_in_a_straight_line(radius):
    rng = np.random.default_rng(1)
    sparse, cells = rng.random((15, 70)) < 0.04, np.argwhere(np.ones((15, 70)))
    gaps = np.hypot(*(cells[:, None] - np.argwhere(sparse)).T).T
    is_near = gaps.min(axis=1) <= radius
    snapped = np.where(is_near[:, None], np.argwhere(sparse)[gaps.argmin(axis=1)], cells)
    assert_array_equal(mazemill.Map(sparse).snap(cells, radius), snapped)
    assert_array_equal(mazemill.Map(~sparse, clearance=radius).grid, ~is_near.reshape(sparse.shape))


def test_every_call_takes_snap_and_clearance(tmp_path):
    room = np.pad(np.ones((3, 5), int), 1)
    ends, options = ((2, 0), (2, 6)), {"snap": 2, "clearance": 1}
    np.save(tmp_path / "room.npy", room)
    assert mazemill.solve(room, *ends, snap=1) == 4
    assert mazemill.solve([room] * 2, *ends, **options).tolist() == [2, 2]
    assert mazemill.paths(room, *ends, **options).tolist() == [[2, 2], [2, 3], [2, 4]]
    assert mazemill.verify(room, *ends, "RR", **options)["exact"]
    assert mazemill.solve_file(tmp_path / "room.npy", source=ends[0], target=ends[1], **options)["distance"] == [2]
    for map_ in [mazemill.Map(room, clearance=1), mazemill.Map.read(tmp_path / "room.npy", clearance=1)]:
        assert (map_.solve(*ends), map_.solve(*ends, snap=2)) == (-1, 2)
        assert map_.matrix(ends, snap=2).tolist() == [[0, 2], [2, 0]]
        assert_array_equal(map_.fields(ends, snap=2), mazemill.fields(room, ends, **options))


@pytest.mark.parametrize("moves", [4, "octile"])
def test_no_answer_depends_on_how_it_is_asked(moves):
    grids, sources, targets = oracle.noise(6000, 40, 50)
    grid, copies = grids[0], np.broadcast_to(grids[0], grids.shape)
    distances = mazemill.solve(copies, sources, targets, moves)
    directions = mazemill.paths(copies, sources, targets, moves).directions
    assert mazemill.paths(grid, sources, targets, moves).directions == directions
    for memory in (None, 0, "20K"):
        map_ = mazemill.Map(grid, moves, memory=memory)
        pieces = np.array_split(sources, 60), np.array_split(targets, 60)
        with ThreadPoolExecutor(3) as pool:
            assert_array_equal(np.concatenate(list(pool.map(map_.solve, *pieces))), distances)
        assert map_.paths(sources, targets).directions == directions


def test_a_map_keeps_its_cells_and_rules_through_pickle():
    grid = np.where(oracle.noise(1, 9, 70)[0][0], 0, 255)
    grid[4, 4] = 0
    map_ = mazemill.Map(grid, 8, corners="graze", prefer="RD", open=0, wall=255, memory="1M", threads=1)
    expected = mazemill.paths(grid == 0, (4, 4), np.argwhere(grid == 0), 8, corners="graze", prefer="RD")
    grid[:] = 255
    for twin in [map_, pickle.loads(pickle.dumps(map_)), copy.deepcopy(map_)]:
        assert twin.shape == (9, 70)
        assert twin.paths((4, 4), np.argwhere(map_.grid)).directions == expected.directions != [""] * len(expected)


def test_a_map_is_read_from_text_or_a_file(tmp_path):
    (tmp_path / "map").write_text("vvxv\nxvvx\n")
    for map_ in [mazemill.Map.read(tmp_path / "map", open="v", wall="x"), mazemill.Map("..#.\n#..#")]:
        assert map_.grid.tolist() == GRID
        assert map_.solve("top-left", (1, 2)) == 3
    (tmp_path / "two").write_text("..\n\n.#\n")
    with pytest.raises(ValueError, match="two"):
        mazemill.Map.read(tmp_path / "two")
    with pytest.raises(FileNotFoundError):
        mazemill.Map.read(tmp_path / "absent")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda map_: map_.solve([(0, 0), (2, 0)], (0, 0)), r"sources\[1\]: \(2, 0\) is outside the map, which is 2x4"),
        (lambda map_: map_.paths([(0, 0)] * 2, [(0, 0)] * 3), "there are 2 sources but 3 targets"),
        (lambda map_: map_.matrix([(0, 0)], to=[(0, -1)]), r"to\[0\]: \(0, -1\) is outside"),
        (lambda map_: map_.fields([(0, 0), (1, 0)]), r"targets\[1\]: \(1, 0\) is on a wall.*snap="),
        (lambda map_: map_.nearest((1, 0)), r"points: \(1, 0\) is on a wall.*open=0"),
        (lambda map_: map_.within([(0, 0)] * 2, 1), "point: give one"),
        (lambda map_: map_.within((0, 0), -1), "distance"),
        (lambda map_: map_.snap((0, 0), float("nan")), "radius"),
        (lambda _: mazemill.Map([GRID, GRID]), "a map is one grid"),
        (lambda _: mazemill.Map(GRID, memory="lots"), "memory: "),
    ],
)
def test_wrong_arguments_say_where_and_why(call, message):
    with pytest.raises(ValueError, match=message):
        call(mazemill.Map(GRID))


def test_more_queries_than_fit_in_memory_raise():
    points = np.broadcast_to([0, 0], (10**17, 2))
    with pytest.raises(MemoryError):
        mazemill.solve(GRID, points, (0, 0))
    with pytest.raises(MemoryError):
        mazemill.Map(GRID).paths(points, (0, 0))
    with pytest.raises(MemoryError):
        mazemill.Map(GRID).matrix(points)
