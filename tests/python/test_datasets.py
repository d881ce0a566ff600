"""`generate`, `verify` and `solve_file`."""

from itertools import islice

import mazemill
import numpy as np
import oracle
import pytest
from command import command
from numpy.testing import assert_array_equal

GRID = [[1, 1, 0], [1, 1, 1]]


def test_a_seed_gives_the_dataset_of_the_command(tmp_path):
    labels = ["directions", "mask", "field", "policy", "optimal", "path_count"]
    options = f"--kind kruskal --size 9-15 --loops 0.2 --moves 8 --split a=0.8,b=0.2 --labels {','.join(labels)}"
    command(f"generate --count 500 --seed 7 {options} -o m.npz", tmp_path)
    splits = mazemill.generate(
        count=500, seed=7, kind="kruskal", size="9-15", loops=0.2, moves=8, split={"a": 0.8, "b": 0.2}, labels=labels
    )
    for name, count in [("a", 400), ("b", 100)]:
        with np.load(tmp_path / f"m-{name}.npz") as stored:
            assert (sorted(splits[name]), len(splits[name]["grid"])) == (sorted(stored), count)
            for key, array in splits[name].items():
                assert_array_equal(array, stored[key])


def test_generated_mazes_have_their_distances():
    data = mazemill.generate(kind="noise", size=(9, 14), count=40, seed=1, min_length=6)
    assert data["grid"].shape == (40, 9, 14)
    mazes = zip(data["grid"], data["source"], data["target"], strict=True)
    assert data["distance"].tolist() == [oracle.field(grid, target)[tuple(source)] for grid, source, target in mazes]
    assert data["distance"].min() >= 6
    assert not np.array_equal(mazemill.generate(count=5)["grid"], mazemill.generate(count=5)["grid"])


def test_batches_are_the_dataset_in_pieces():
    whole = mazemill.generate(count=2500, seed=3, size=15)["grid"]
    endless = [batch["grid"] for batch in islice(mazemill.generate(batch_size=500, seed=3, size=15), 5)]
    finite = [batch["grid"] for batch in mazemill.generate(count=2500, batch_size=1100, seed=3, size=15)]
    assert [len(batch) for batch in finite] == [1100, 1100, 300]
    assert_array_equal(np.concatenate(endless), whole)
    assert_array_equal(np.concatenate(finite), whole)


def test_an_iterator_keeps_out_of_the_other_splits():
    options = {"size": 7, "kind": "wilson", "split": {"train": 0.5, "test": 0.5}}
    test = {grid.tobytes() for grid in mazemill.generate(count=400, seed=1, **options)["test"]["grid"]}
    for only, is_apart in [("train", True), ("test", False)]:
        batch = next(mazemill.generate(batch_size=400, seed=2, only=only, **options))
        assert test.isdisjoint(grid.tobytes() for grid in batch["grid"]) == is_apart


def test_a_request_that_cannot_be_met_raises():
    for options, message in [
        ({"count": 100, "size": 5}, "cannot make 100 mazes"),
        ({"count": 1, "kind": "maze"}, "not one of dfs, kruskal"),
        ({"count": 1, "size": (0, 5)}, "size: "),
        ({}, "give count, or batch_size"),
        ({"batch_size": 1, "split": {"a": 1}}, "only is None"),
    ]:
        with pytest.raises(ValueError, match=message):
            mazemill.generate(**options)
    with pytest.raises(ValueError, match="cannot make more mazes"):
        next(mazemill.generate(batch_size=1, min_length=10**6))
    with pytest.raises(MemoryError):
        mazemill.generate(count=10**17)
    with pytest.raises(TypeError, match="colour"):
        mazemill.generate(count=1, colour="red")


def test_verify_tells_valid_optimal_and_exact_apart():
    predictions = ["DRR", [(0, 0), (0, 1), (1, 1), (1, 2)], "RLDRR", [[1, 1, 1], [0, 0, 1]], None]
    scores = mazemill.verify([GRID] * 5, (0, 0), (1, 2), predictions)
    assert {name: array.tolist() for name, array in scores.items()} == {
        "valid": [True, True, True, False, False],
        "optimal": [True, True, False, False, False],
        "exact": [True, False, False, False, False],
        "length": [3, 3, 5, -1, -1],
        "distance": [3] * 5,
        "reason": ["", "", "longer: there is a shorter path", "wall: enters 0,2", "empty: there is a path"],
    }
    assert mazemill.verify("S.T", None, None, "RR")["exact"] is True
    with pytest.raises(ValueError, match="there are 1 for 2 mazes"):
        mazemill.verify([GRID] * 2, (0, 0), (1, 2), ["DRR"])
    with pytest.raises(ValueError, match=r"predictions\[0\]: a cell is not 0 or 1"):
        mazemill.verify([GRID], (0, 0), (1, 2), np.full((1, 2, 3), 0.9))


def test_a_prediction_that_cannot_be_read_spoils_only_its_own_row():
    unreadable = [
        [(0, 0), (1,)],
        [(0, 0), (10**30, 0)],
        [(0, 0), (1e300, 0)],
        [(0, 0), (None, 1)],
        [(0, 0, 0), (5, 1, 0)],
        [0, 1, 2],
        7,
        {"path": []},
        np.ones((2, 2, 2)),
        np.broadcast_to(True, (2**16, 2**16)),
        np.broadcast_to(0, (2**40, 2)),
    ]
    readable = ["DRR", b"DRR", ["D", "R", "R"], np.array([None, [0, 0], [1, 0], [1, 1], [1, 2]], object)[1:]]
    scores = mazemill.verify(GRID, (0, 0), [(1, 2)] * 15, unreadable + readable)
    assert [reason.split(":")[0] for reason in scores["reason"]] == ["malformed"] * 11 + [""] * 4


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, float])
def test_a_maze_two_cells_wide_takes_masks_and_paths_of_any_type(dtype):
    mask, path = [[1, 0], [1, 0], [1, 0]], [[0, 0], [1, 0], [2, 0]]
    assert mazemill.verify(np.ones((2, 3, 2)), (0, 0), (2, 0), np.array([mask, path], dtype))["exact"].all()


def test_every_form_of_the_right_answer_is_exact(tmp_path):
    command("generate --kind noise --size 20 --count 300 --seed 1 --unsolvable 0.1 --labels mask -o m.npz", tmp_path)
    data = dict(np.load(tmp_path / "m.npz"))
    mazes = data["grid"], data["source"], data["target"]
    paths = mazemill.paths(*mazes)
    padded = np.array([np.pad(path, [(0, 400 - len(path)), (0, 0)], constant_values=-1) for path in paths])
    for predictions in [paths, list(paths), padded, np.array(paths.directions), data["mask"], data["mask"] * 1.0]:
        assert mazemill.verify(*mazes, predictions)["exact"].all()
    np.save(tmp_path / "masks.npy", data["mask"])
    command("verify m.npz --predictions masks.npy -o scores.csv", tmp_path)
    assert np.loadtxt(tmp_path / "scores.csv", delimiter=",", skiprows=1, usecols=3).tolist() == [1] * 300


def test_solve_file_gives_columns(tmp_path):
    path = tmp_path / "mazes.jsonl"
    path.write_text(f'{{"name":"é","grid":{GRID},"distance":3}}\n{{"grid":[[1,0,1]]}}\n{{"grid":7}}\n', "utf-8")
    columns = ["id", "name", "cols", "target_row", "distance", "status", "directions", "path", "expected"]
    with pytest.warns(mazemill.InvalidRecordWarning, match="mazes.jsonl:3:"):
        result = mazemill.solve_file(path, columns=columns, source=(0, 0), target="bottom-right")
    assert list(result) == columns
    assert_array_equal(result.pop("expected"), [3, np.nan, np.nan])
    assert [cells.tolist() for cells in result.pop("path")] == [[[0, 0], [1, 0], [1, 1], [1, 2]], [], []]
    assert [array.tolist() for array in result.values()] == [
        [0, 1, 2],
        ["é", "", ""],
        [3, 3, -2],
        [1, 0, -2],
        [3, -1, -2],
        ["found", "unreachable", "invalid"],
        ["DRR", "", ""],
    ]
    with pytest.raises(FileNotFoundError):
        mazemill.solve_file(tmp_path / "absent")


def test_solve_file_takes_a_legend_queries_and_shards(tmp_path):
    (tmp_path / "map").write_text("vvx\nxvv\n")
    (tmp_path / "queries").write_text("0,0,1,2\n0,0,0,1\n0,0,0,2\n1,1,1,1\n")
    result = mazemill.solve_file(tmp_path / "map", open="v", wall="x", queries=tmp_path / "queries", shard=(2, 2))
    assert [array.tolist() for array in result.values()] == [[2, 3], [-1, 0], ["blocked", "found"]]
