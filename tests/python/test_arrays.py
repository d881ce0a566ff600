"""`solve`, `paths` and `fields`: their answers, and every form of input."""

import pickle
import tracemalloc

import mazemill
import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

GRID = [[1, 1, 0], [0, 1, 1]]
TEXT = "S.#\n#.T\n"


@pytest.mark.parametrize(("moves", "corners"), oracle.RULES)
@pytest.mark.parametrize("size", [(1, 1), (7, 12), (3, 70)])
def test_answers_agree_with_the_oracle(moves, corners, size):
    grids, sources, targets = oracle.noise(25, *size)
    expected = np.array([oracle.field(*maze, moves, corners) for maze in zip(grids, targets, strict=True)])
    distances = mazemill.solve(grids, sources, targets, moves, corners=corners)
    paths = mazemill.paths(grids, sources, targets, moves, corners=corners)
    assert distances.dtype == (np.float64 if moves == "octile" else np.int32)
    assert_allclose(mazemill.fields(grids, targets, moves, corners=corners), expected)
    assert_allclose(distances, expected[np.arange(25), sources[:, 0], sources[:, 1]])
    assert_array_equal(paths.distances, distances)
    for grid, far, source, path, letters in zip(grids, expected, sources, paths, paths.directions, strict=True):
        assert (letters, path.tolist()) == oracle.first_path(grid, far, source, moves, corners)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_batch_is_its_small_parts(threads):
    grids, sources, targets = oracle.noise(3000, 30, 33)
    parts = [(grids[at : at + 100], sources[at : at + 100], targets[at : at + 100]) for at in range(0, 3000, 100)]
    whole = grids, sources, targets
    assert_array_equal(mazemill.solve(*whole, threads=threads), np.concatenate([mazemill.solve(*p) for p in parts]))
    assert mazemill.paths(*whole, threads=threads).directions == [
        d for p in parts for d in mazemill.paths(*p).directions
    ]
    fields = np.concatenate([mazemill.fields(part[0], part[2]) for part in parts])
    assert_array_equal(mazemill.fields(grids, targets, threads=threads), fields)


@pytest.mark.parametrize("moves", [4, "octile"])
@pytest.mark.parametrize("count", [5, 2000])
def test_one_map_takes_many_queries(moves, count):
    grids, sources, targets = oracle.noise(count, 40, 50)
    copies = np.repeat(grids[:1], count, axis=0)
    assert_array_equal(
        mazemill.solve(grids[0], sources, targets, moves), mazemill.solve(copies, sources, targets, moves)
    )
    assert_array_equal(mazemill.fields(grids[0], targets), mazemill.fields(copies, targets))
    assert (
        mazemill.paths(grids[0], sources[0], targets).directions
        == mazemill.paths(copies, sources[0], targets).directions
    )


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i2", "u4", "i8", ">i4", "f2", "f4", "f8", ">f8", "longdouble"])
@pytest.mark.parametrize(
    "arrange",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
        lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
        misaligned,
        np.ndarray.tolist,
        list,
        Tensor,
        lambda array: [Tensor(item) for item in array],
    ],
)
def test_any_type_in_any_order(dtype, arrange):
    grids, sources, targets = oracle.noise(20, 5, 9)
    ends = arrange(sources.astype("i1" if dtype in ("?", "f2") else dtype))
    ends = sources if isinstance(ends, list) and isinstance(ends[0], Tensor) else ends
    assert_array_equal(
        mazemill.solve(arrange(grids.astype(dtype)), ends, targets), mazemill.solve(grids, sources, targets)
    )


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float64])
def test_arrays_are_not_copied(dtype):
    grids = np.ones((200, 100, 100), dtype)
    tracemalloc.start()
    mazemill.solve(grids, (0, 0), (9, 9))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < grids.size / 10


@pytest.mark.parametrize("grid", [GRID, np.array(GRID), np.where(GRID, 1.0, -0.0), "..#\n#.."])
def test_one_maze_gives_one_answer(grid):
    distance = mazemill.solve(grid, (0, 0), [1, 2])
    assert (distance, type(distance)) == (3, int)
    assert mazemill.solve(grid, "top-left", "bottom-right", moves="octile", corners="cut") == pytest.approx(1 + 2**0.5)
    assert mazemill.paths(grid, (0, 0), np.array([1, 2])).tolist() == [[0, 0], [0, 1], [1, 1], [1, 2]]
    assert mazemill.paths(grid, (0, 0), (0, 2)).shape == (0, 2)
    assert mazemill.paths(grid, (0, 0), (0, 0)).tolist() == [[0, 0]]
    assert mazemill.fields(grid, (1, 2)).tolist() == [[3, 2, -1], [-1, 1, 0]]


def test_text_in_every_form():
    for one in [TEXT, TEXT.split(), TEXT.splitlines(keepends=True), [list(row) for row in TEXT.split()]]:
        assert mazemill.solve(one) == 3
    for two in [TEXT + "\nS.T", [TEXT, "S.T"], [TEXT.split(), ["S.T"]], np.array([TEXT, "S.T"])]:
        assert mazemill.solve(two).tolist() == [3, 2]
    assert mazemill.solve(TEXT, targets=[(0, 1), (1, 1)]).tolist() == [1, 2]
    assert mazemill.fields("T...T").tolist() == [[0, 1, 2, 1, 0]]
    assert mazemill.solve("T...T", [(0, 1), (0, 3)] * 3000).tolist() == [1] * 6000


def test_grids_of_different_sizes():
    grids = [GRID, np.ones((4, 2)), "...\n"]
    assert mazemill.solve(grids, (0, 0), "bottom-right").tolist() == [3, 4, 2]
    assert [field.tolist() for field in mazemill.fields(grids, (0, 0))][::2] == [[[0, 1, -1], [-1, 2, 3]], [[0, 1, 2]]]


def test_columns_of_objects():
    grids, ends = np.empty((2, 2), object)
    grids[:], ends[:] = [np.array(GRID), np.ones((4, 2))], [(1, 2), (3, 1)]
    assert mazemill.solve(grids, (0, 0), ends).tolist() == [3, 4]


def test_an_empty_batch():
    assert mazemill.solve([], [], []).shape == (0,)
    assert len(mazemill.paths(np.ones((0, 3, 3)), (0, 0), (1, 1))) == 0
    assert mazemill.fields(np.ones((0, 3, 4)), (0, 0)).shape == (0, 3, 4)


def test_paths_are_a_sequence_that_pickles():
    paths = pickle.loads(pickle.dumps(mazemill.paths(np.ones((2, 2)), (0, 0), [(1, 1), (0, 1)], prefer="R")))
    assert paths.directions == ["RD", "R"]
    assert paths[-1].tolist() == paths[1:][0].tolist() == [[0, 0], [0, 1]]
    with pytest.raises(IndexError):
        paths[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((GRID, [(0, 0), (-1, 0)], (0, 0)), r"sources\[1\]: \(-1, 0\) is outside.*negative indices do not wrap"),
        (([GRID, GRID], (0, 0), [(0, 0), (2, 1)]), r"targets\[1\]: \(2, 1\) is outside grids\[1\].* fit as \(x, y\)"),
        ((GRID, (0, 0), (2**32, 0)), r"targets: \(4294967296, 0\) is outside"),
        ((GRID, (0.5, 0), (0, 0)), "sources: a row and a column are whole numbers"),
        ((GRID, (0, 0, 0), (0, 0)), r"sources: the shape is \(3,\)"),
        ((GRID, (0, 0)), r"targets: give \(row, col\)"),
        (([GRID] * 2, [(0, 0)] * 3, (0, 0)), "there are 2 grids but 3 sources"),
        (([1, 1], (0, 0), (0, 0)), r"grids: the shape is \(2,\)"),
        (([GRID, [[1, 1], [1]]], (0, 0), (0, 0)), r"grids\[1\]: not a rectangular array"),
        (([GRID, [[1, 255]]], (0, 0), (0, 0)), r"grids\[1\]: at \(0, 1\): .* 255; .*open="),
        (([[1, np.nan]], (0, 0), (0, 0)), r"grids: at \(0, 1\): .* NaN"),
        ((np.ma.masked_equal(GRID, 0), (0, 0), (0, 0)), "grids: some items are masked"),
        (([[]], (0, 0), (0, 0)), "a grid of 1x0 has no cells"),
        ((np.ones((2, 0)), (0, 0), (0, 0)), "has no cells"),
        ((np.broadcast_to(True, (2**16, 2**16)), (0, 0), (0, 0)), "too large"),
        (([TEXT, "S?T\n"],), r"grids\[1\]:1:2: "),
        ((TEXT, None, None, 6), "moves is 6"),
    ],
)
def test_wrong_arguments_say_where_and_why(arguments, message):
    with pytest.raises(ValueError, match=message):
        mazemill.solve(*arguments)


def test_the_first_fault_of_a_large_batch_is_the_one_reported():
    grids, sources, targets = oracle.noise(4000, 30, 30)
    targets[[1500, 3999]] = 30
    with pytest.raises(ValueError, match=r"targets\[1500\]"):
        mazemill.solve(grids, sources, targets, threads=4)


def test_wrong_options():
    for options, message in [
        ({"corners": "cut"}, "needs moves=8"),
        ({"threads": 0}, "1 or more"),
        ({"prefer": "X"}, "'X'"),
    ]:
        with pytest.raises(ValueError, match=message):
            mazemill.paths(TEXT, **options)
    with pytest.raises(TypeError, match="complex128"):
        mazemill.solve(np.ones((2, 2), complex), (0, 0), (0, 0))


def test_any_byte_but_zero_is_a_true_bool():
    grid = np.array([[255, 0], [2, 255]], np.uint8).view(bool)
    assert mazemill.solve(grid, (0, 0), (1, 1)) == 2
    assert mazemill.solve(grid.T, (0, 0), (1, 1)) == 2


def test_long_lists_of_views_are_read():
    grids, sources, targets = oracle.noise(300, 4, 5)
    buffer = grids.tobytes()
    windows = [np.ndarray((4, 5), bool, buffer, 20 * index) for index in range(300)]
    for views in [list(grids), windows, [grid.copy() for grid in grids]]:
        assert_array_equal(mazemill.solve(views, sources, targets), mazemill.solve(grids, sources, targets))


def test_python_may_write_to_an_array_between_the_reads_of_a_call():
    grid = np.ones((1, 3), np.uint8)

    class Walls:
        def __array__(self, dtype=None, copy=None):
            grid[0, 1] = 0
            return np.empty((0, 2))

    assert mazemill.verify(grid, (0, 0), (0, 2), Walls())["distance"] == -1
