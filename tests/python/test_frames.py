"""Maps that have units of their own, and cells of several characters."""

import pickle
from pathlib import Path

import mazemill
import numpy as np
import pytest

LEFT, RIGHT = (-0.99, 2.01), (-0.88, 2.01)


@pytest.fixture
def yaml(tmp_path: Path) -> Path:
    (tmp_path / "map.pgm").write_text("P2 4 3 1\n1 1 1 1\n1 0 1 1\n1 0 1 1\n")
    keys = "resolution: 0.05\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    (tmp_path / "map.yaml").write_text("image: map.pgm\n" + keys)
    return tmp_path / "map.yaml"


def test_a_map_takes_and_gives_its_own_units(yaml: Path) -> None:
    plan = pickle.loads(pickle.dumps(mazemill.Map.read(yaml, units="map")))
    assert plan.frame == (0.05, -1, 2, 0)
    assert plan.solve(LEFT, RIGHT) == pytest.approx(0.3)
    assert plan.paths(LEFT, RIGHT)[[0, -1]].tolist() == [[-0.975, 2.025], [-0.875, 2.025]]
    assert np.array_equal(plan.paths([LEFT, RIGHT], RIGHT)[0], plan.paths(LEFT, RIGHT))
    assert plan.matrix([LEFT, RIGHT], scale=100).tolist() == [[0, 30], [30, 0]]
    assert plan.fields(LEFT, within=0.15)[0].tolist() == pytest.approx([0.1, 0.15, -1, -1])
    assert plan.nearest([LEFT, RIGHT])[0][0].tolist() == pytest.approx([0.1, 0.15, 0.1, 0.15])
    assert [part.tolist() for part in plan.within(LEFT, 0.05)] == [[[-0.975, 2.075], [-0.975, 2.025]], [0.05, 0]]
    assert plan.snap((-0.93, 2.01), 0.05).tolist() == [-0.975, 2.025]
    assert plan.cells([LEFT, RIGHT]).tolist() == [[2, 0], [2, 2]]
    assert mazemill.Map.read(yaml, units="map", clearance=0.05).solve("top-left", "top-right") == -1
    with pytest.raises(ValueError, match=r"targets\[1\].*outside the map"):
        plan.solve(LEFT, [RIGHT, (0, 0)])


def test_a_file_is_solved_in_its_own_units(yaml: Path) -> None:
    table = mazemill.solve_file(yaml, source=LEFT, target=RIGHT, units="map", columns=["distance", "path"])
    assert table["distance"] == pytest.approx([0.3])
    assert table["path"][0][-1].tolist() == [-0.875, 2.025]


def test_a_cell_may_be_several_characters() -> None:
    assert mazemill.solve("SS##TT\n......", cell=(1, 2)) == 4


def test_a_cell_may_be_a_block_of_an_array() -> None:
    blocks = np.kron([[1, 0, 1], [1, 1, 1]], np.ones((3, 3), int))
    assert mazemill.solve(blocks, (0, 0), (0, 2), cell=3) == 4
    assert mazemill.fields(blocks, (0, 2), cell="auto").tolist() == [[4, -1, 0], [3, 2, 1]]
    for several in [np.stack([blocks, blocks]), [blocks, blocks[None]]]:
        assert mazemill.solve(several, (0, 0), (0, 2), cell=3).tolist() == [4, 4]


def test_a_named_value_is_rounded_as_its_array_is() -> None:
    def distance(cost: float, dtype: str, wall: float) -> float:
        return mazemill.solve(np.array([[1, cost, 1]], dtype), (0, 0), (0, 1), costs="enter", wall=wall)

    assert distance(10**9, "int32", 999_999_999) == 10**9
    assert distance(999_999_999, "float32", 999_999_999) == distance(0.1, "float16", 0.1) == -1
    assert distance(2**63 - 1, "int64", 2**63 - 1) == -1
