"""Layouts in memory, mazes as a model sees them, and iterators that resume."""

import json
import pickle

import mazemill
import numpy as np
import pytest
from command import command
from numpy.testing import assert_array_equal

OPTIONS = {"count": 6, "seed": 1, "size": 9}
WORDS = "generate --count 6 --seed 1 --size 9"


@pytest.mark.parametrize("layout", ["prompts", "verl", "searchformer"])
def test_records_are_those_of_the_file(tmp_path, layout):
    command(f"{WORDS} --layout {layout} --labels turns -o m.jsonl", tmp_path)
    data = mazemill.generate(layout=layout, labels=["turns"], **OPTIONS)
    rows = [dict(zip(data, row, strict=True)) for row in zip(*(data[name].tolist() for name in data), strict=True)]
    assert rows == [json.loads(line) for line in (tmp_path / "m.jsonl").read_text().splitlines()]


def test_arrays_are_those_of_the_files(tmp_path):
    for layout, output, files in [
        ("hrm", "h", {"inputs": "h/train/all__inputs.npy", "labels": "h/train/all__labels.npy"}),
        ("easy-to-hard", "e", {name: f"e/maze_data_train_7/{name}.npy" for name in ["inputs", "solutions"]}),
    ]:
        command(f"{WORDS} --layout {layout} -o {output}", tmp_path)
        data = mazemill.generate(layout=layout, **OPTIONS)
        assert list(data) == [*files, "grid", "source", "target", "distance"]
        for name, file in files.items():
            assert_array_equal(data[name], np.load(tmp_path / file))
    command(f"{WORDS} --layout neural-astar -o n.npz", tmp_path)
    with np.load(tmp_path / "n.npz") as stored:
        assert_array_equal(mazemill.generate(layout="neural-astar", **OPTIONS)["policies"], stored["arr_2"])
    command(f"{WORDS} --layout tokens -o t.txt", tmp_path)
    lines = (tmp_path / "t.txt").read_text().splitlines()
    assert mazemill.generate(layout="tokens", **OPTIONS)["tokens"].tolist() == lines


def test_costs_and_actions_are_those_of_the_command(tmp_path):
    words = "--kind terrain,dfs --walls 0-0.2 --balance 1-9,10-40 --labels actions,field,detour"
    options = {"kind": ["terrain", "dfs"], "walls": (0, 0.2), "balance": [(1, 9), (10, 40)]}
    for rule, dtype in [("enter", np.int64), ("mean", np.float64)]:
        command(f"{WORDS} {words} --costs {rule} -o m.npz", tmp_path)
        data = mazemill.generate(costs=rule, labels=["actions", "field", "detour"], **options, **OPTIONS)
        assert (data["distance"].dtype, data["field"].dtype, data["actions"].min()) == (dtype, dtype, -1)
        with np.load(tmp_path / "m.npz") as stored:
            for name, array in data.items():
                assert_array_equal(array, stored[name], strict=True)


def test_a_maze_looks_as_it_does_in_its_layout():
    options = {"count": 6, "seed": 1, "size": "5-9"}
    look = {"pixels": 2, "colours": ["red", "green"]}
    data = mazemill.generate(layout="images", solution=True, labels=["mask"], **look, **options)
    assert_array_equal(mazemill.to_rgb(data, solution=data["mask"], **look), data["image"], strict=True)
    prompts = mazemill.generate(layout="prompts", template="{maze}", legend="* # O X", **options)
    assert mazemill.to_text(data) == prompts["maze"].tolist()
    assert mazemill.to_text(data, legend="* # O X") == [prompt[0]["content"] for prompt in prompts["prompt"]]


def test_planes_are_the_grid_and_its_ends():
    planes = mazemill.to_planes([[1, 7], [0, 1]], (0, 0), (1, 1))
    assert_array_equal(planes, np.float32([[[1, 7], [0, 1]], [[1, 0], [0, 0]], [[0, 0], [0, 1]]]), strict=True)
    data = mazemill.generate(**OPTIONS)
    assert_array_equal(np.argwhere(mazemill.to_planes(data)[:, 2])[:, 1:], data["target"])
    with pytest.raises(ValueError, match="outside its grid"):
        mazemill.to_planes(data, (0, -2))
    with pytest.raises(ValueError, match="costs cannot be drawn"):
        mazemill.to_text([[1, 7]])


def test_an_iterator_resumes_where_it_was_pickled():
    batches = mazemill.generate(batch_size=300, size=11, split={"a": 0.5, "b": 0.5}, only="b", layout="verl")
    next(batches), next(batches)
    resumed = pickle.loads(pickle.dumps(batches))
    for _ in range(2):
        assert next(resumed)["extra_info"].tolist() == next(batches)["extra_info"].tolist()
    finite = mazemill.generate(batch_size=4, **OPTIONS)
    next(finite)
    assert [len(batch["grid"]) for batch in pickle.loads(pickle.dumps(finite))] == [2]


def test_an_option_that_would_do_nothing_raises():
    with pytest.raises(ValueError, match="pixels"):
        mazemill.generate(batch_size=1, layout="prompts", pixels=2)


def test_dask_has_actions_as_lists():
    pytest.importorskip("dask.dataframe")
    frame = mazemill.dask.generate(split={"a": 0.5, "b": 0.5}, labels=["actions"], **OPTIONS).compute()
    assert [len(actions) for actions in frame["actions"]] == frame["distance"].tolist()
