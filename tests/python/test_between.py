"""Walls between cells."""

import pickle

import mazemill
import numpy as np
import pytest

DRAWN = "+-+-+-+\n|S|   |\n+ + + +\n|   |T|\n+-+-+-+\n"
DOORS = np.array([[4, 6, 12], [3, 9, 1]])
FIELD = [[5, 2, 1], [4, 3, 0]]


def test_drawings_and_bits_count_their_own_cells():
    assert mazemill.solve(DRAWN) == 5
    assert mazemill.fields(15 - DOORS, (1, 2), wall_bits="NESW").tolist() == FIELD
    assert mazemill.paths([DOORS] * 2, (0, 0), (1, 2), door_bits="NESW").directions == ["DRURD"] * 2
    assert mazemill.solve(np.ones((2, 3)), (0, 0), (1, 2)) == 3
    assert [mazemill.verify(DRAWN, None, None, path)["valid"] for path in ["DRURD", "RRD"]] == [True, False]


def test_a_map_keeps_its_walls_when_pickled():
    m = pickle.loads(pickle.dumps(mazemill.Map(DOORS, door_bits="NESW")))
    assert (m.shape, m.fields((1, 2)).dtype, m.fields((1, 2)).tolist()) == ((2, 3), np.int32, FIELD)


def test_what_makes_no_sense_is_refused():
    for call, words in [
        (lambda: mazemill.solve(DRAWN, moves=8), "no diagonal"),
        (lambda: mazemill.Map(DOORS, 8, door_bits="NESW"), "no diagonal"),
        (lambda: mazemill.Map(DOORS, door_bits="NESW", costs="enter"), "every value"),
        (lambda: mazemill.Map(DOORS, door_bits="NSEW"), "disagree"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
