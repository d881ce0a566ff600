"""Tables going in and coming out, and the options and messages of reading."""

import inspect
import os
import re
import subprocess
import sys
import warnings
from decimal import Decimal

import mazemill
import numpy as np
import oracle
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import command
from numpy.testing import assert_array_equal

GRID = np.array([[1, 1, 0], [0, 1, 1]])
CALLS = {
    "solve": lambda grid, **options: mazemill.solve(grid, (0, 0), (1, 2), **options),
    "paths": lambda grid, **options: len(mazemill.paths(grid, (0, 0), (1, 2), **options)) - 1,
    "fields": lambda grid, **options: mazemill.fields(grid, (1, 2), **options)[0, 0],
    "verify": lambda grid, **options: mazemill.verify(grid, (0, 0), (1, 2), "RDR", **options)["length"],
    "Map": lambda grid, **options: mazemill.Map(grid, **options).solve((0, 0), (1, 2)),
}
every_call = pytest.mark.parametrize("name", CALLS)


def streamed(table):
    return pa.RecordBatchReader.from_stream(table).read_all()


def test_results_are_arrow_streams(tmp_path):
    (tmp_path / "mazes").write_text("S.#\n#.T\n\nS#T\n")
    solved = mazemill.solve_file(tmp_path / "mazes", columns=["id", "file", "distance", "status", "path"])
    solved["mine"] = np.array([0.5, 9, 1.5])[::2]
    assert streamed(solved).drop_columns("file").to_pydict() == {
        "id": [0, 1],
        "distance": [3, -1],
        "status": ["found", "unreachable"],
        "path": [[[0, 0], [0, 1], [1, 1], [1, 2]], []],
        "mine": [0.5, 1.5],
    }
    scores = mazemill.verify([GRID] * 2, (0, 0), (1, 2), ["RDR", "D"])
    for table in [scores, mazemill.generate(count=3, size=5, labels=["directions"]), mazemill.generate(count=0)]:
        assert streamed(table).to_pydict() == {name: array.tolist() for name, array in table.items()}


@pytest.mark.parametrize(
    "options", [{"layout": "prompts"}, {"layout": "verl"}, {"unsolvable": 1, "labels": ["actions"]}], ids=str
)
def test_messages_and_lists_of_no_items_keep_their_form_in_a_stream(options):
    table = mazemill.generate(count=2, size=9, seed=1, **options)
    assert streamed(table).to_pydict() == {name: array.tolist() for name, array in table.items()}


def test_a_list_that_holds_itself_is_refused():
    table, loop = mazemill.generate(count=1, size=5, seed=1), []
    loop.append(loop)
    table["loop"] = np.empty(1, object)
    table["loop"][0] = loop
    with pytest.raises(ValueError, match="nested"):
        table.__arrow_c_stream__()


def test_status_is_text_that_numpy_holds_itself(tmp_path):
    (tmp_path / "mazes").write_text("S.T\n\nS#T\n")
    results = mazemill.solve_file(tmp_path / "mazes")
    assert results["status"].dtype.kind == "U"
    assert (results["status"] == "found").tolist() == [True, False]
    assert pd.DataFrame(results).query("status == 'unreachable'")["id"].tolist() == [1]


@pytest.mark.parametrize(("suffix", "read"), [("parquet", pd.read_parquet), ("csv", pd.read_csv)])
def test_our_own_tables_are_grids(tmp_path, suffix, read):
    command(f"generate --size 9-15 --count 50 --seed 1 -o m.{suffix}", tmp_path)
    frame = read(tmp_path / f"m.{suffix}")
    for table in [frame, pa.table(frame)]:
        assert_array_equal(mazemill.solve(table), frame["distance"])
    grids = frame["grid"] if suffix == "csv" else frame[["grid", "rows", "cols"]]
    assert_array_equal(mazemill.solve(grids, frame["target"], frame["source"]), frame["distance"])


def test_a_generated_table_and_one_csv_field_are_grids():
    data = mazemill.generate(count=20, size=(5, 9), seed=1)
    assert_array_equal(mazemill.solve(data), data["distance"])
    assert mazemill.solve("S.#/#.T") == 3
    assert mazemill.solve(["S./", "/.T"], wall="/") == 3


def test_bytes_alone_have_no_shape_and_a_frame_of_cells_is_one_grid():
    with pytest.raises(ValueError, match="give the whole table"):
        mazemill.solve(pd.Series([b"\1" * 36]), (0, 0), (1, 1))
    assert mazemill.solve(pd.DataFrame(GRID), (0, 0), (1, 2)) == 3


def test_a_channel_axis_is_dropped():
    grids, sources, targets = oracle.noise(6, 5, 9)
    expected = mazemill.solve(grids, sources, targets)
    for channelled in [grids[:, None], grids[..., None], list(grids[:, None]), list(grids[..., None])]:
        assert_array_equal(mazemill.solve(channelled, sources, targets), expected)
    assert mazemill.solve(GRID[..., None], (0, 0), (1, 2)) == 3
    assert mazemill.solve(GRID[..., None], [(0, 0), (1, 0)], (1, 0)).tolist() == [1, 0]
    for masks in [GRID[None, None], GRID[None, ..., None], [GRID[None]]]:
        assert mazemill.verify([GRID], (0, 0), (1, 2), masks)["exact"].all()


@every_call
def test_every_call_takes_open_and_wall(name):
    for grid, options in [
        (1 - GRID, {"open": 0}),
        (GRID == 0, {"wall": True}),
        (255 * GRID.astype(np.uint8), {"open": 255}),
        (np.array([[3, 19, 100], [-1, 0, 7]]), {"open": "0-19", "wall": [100, -1]}),
        (GRID / np.float32(10), {"open": 0.1}),
        ("vvx\nyvv", {"open": "v", "wall": ["x", "y"]}),
        ("1;1;0\n0;1;1", {"delimiter": ";", "header": False, "input_format": "text"}),
        (GRID, {"open": None}),
    ]:
        assert CALLS[name](grid, **options) == 3
    with pytest.raises(TypeError, match=rf"{name}\(\) got an unexpected keyword argument 'floor'"):
        CALLS[name](GRID, floor=1)
    with pytest.raises(ValueError, match="describe text"):
        CALLS[name](GRID, delimiter=",")


@every_call
def test_ends_that_all_lie_on_zero_warn(name):
    with pytest.warns(mazemill.EndsOnWallsWarning, match="give open=0") as caught:
        assert CALLS[name](1 - GRID) == -1
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert CALLS[name](1 - GRID, open=1) == -1
        assert mazemill.solve([1 - GRID, GRID], (0, 0), (1, 2)).tolist() == [-1, 3]


def test_a_file_whose_ends_lie_on_zero_warns(tmp_path):
    np.save(tmp_path / "m.npy", 1 - GRID)
    with pytest.warns(mazemill.EndsOnWallsWarning, match="1 maze has both ends on 0") as caught:
        mazemill.solve_file(tmp_path / "m.npy", source=(0, 0), target=(1, 2))
    assert caught[0].filename == __file__
    assert mazemill.solve_file(tmp_path / "m.npy", source=(0, 0), target=(1, 2), open=0)["distance"] == [3]


@pytest.mark.parametrize("grid", ["S?T", "...", "S..", "0 2 1\n0 0 3", np.array([[1, 7]]), "+-+\n| |\n+-+"])
def test_advice_names_only_keywords_that_the_call_has(grid, tmp_path):
    path = tmp_path / ("maze.txt" if isinstance(grid, str) else "maze.npy")
    path.write_text(grid) if isinstance(grid, str) else np.save(path, grid)
    for call, argument in [(mazemill.solve, grid), (mazemill.solve_file, path)]:
        with warnings.catch_warnings(), pytest.raises((ValueError, UserWarning)) as caught:  # noqa: PT012
            warnings.simplefilter("error")
            call(argument)
        assert "--" not in str(caught.value).replace(str(path), "")
        assert set(re.findall(r"(\w+)=", str(caught.value))) <= set(inspect.signature(call).parameters)


def test_kept_columns_keep_their_values(tmp_path):
    (tmp_path / "map").write_text("...\n")
    kept = {
        "order": [2**60 + 1, None],
        "weight": [0.5, 1.5],
        "who": ["é", None],
        "tags": [[1, 2], [3]],
        "notes": [["a", None], None],
        "load": [{"kilos": 1.5, "parts": [{"id": 1}, {"id": None}]}, None],
        "hash": pa.array([2**63 + 1, None], pa.uint64()),
        "when": np.array(["2020-01-01", "2021-02-03"], "datetime64[us]"),
        "price": [Decimal("1.50"), Decimal("2.25")],
    }
    ends = {"source_row": [0, 0], "source_col": [0, 1], "target_row": [0, 0], "target_col": [2, 2]}
    pq.write_table(pa.table(ends | kept), tmp_path / "queries.parquet")
    results = mazemill.solve_file(tmp_path / "map", queries=tmp_path / "queries.parquet", keep=list(kept))
    assert results["distance"].tolist() == [2, 1]
    assert streamed(results).select(kept).to_pydict() == pa.table(kept | {"price": ["1.50", "2.25"]}).to_pydict()


def test_the_plain_options_describe_the_queries_and_the_map_options_the_map(tmp_path):
    (tmp_path / "map").write_text("1|1|0\n0|1|1\n")
    (tmp_path / "queries").write_text("0;0;1;2\n")
    options = {"delimiter": ";", "header": False, "map_delimiter": "|", "map_header": False, "map_format": "text"}
    results = mazemill.solve_file(tmp_path / "map", queries=tmp_path / "queries", memory="1M", **options)
    assert results["distance"].tolist() == [3]
    with pytest.raises(ValueError, match="input_format="):
        mazemill.solve_file(tmp_path / "map", map_format="text")


def run_apart(script, *words):
    """A deadlock or a signal would end the tests too, so this runs in a process of its own."""
    return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, timeout=120)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_queries_may_come_through_a_pipe_from_another_thread(tmp_path):
    (tmp_path / "map").write_text("...\n")
    os.mkfifo(tmp_path / "pipe")
    script = """if True:
        import mazemill, pathlib, sys, threading
        threading.Timer(0.2, pathlib.Path(sys.argv[2]).write_text, ["0,0,0,2\\n"]).start()
        print(mazemill.solve_file(sys.argv[1], queries=sys.argv[2])["distance"])
    """
    assert run_apart(script, tmp_path / "map", tmp_path / "pipe").stdout == "[2]\n"


@pytest.mark.skipif(os.name != "posix", reason="other systems do not let a mapped file shrink")
def test_a_file_that_shrinks_raises(tmp_path):
    (tmp_path / "mazes").write_text(("S" + "." * 30 + "\n" + ("." * 31 + "\n") * 29 + "." * 30 + "T\n\n") * 50_000)
    script = """if True:
        import mazemill, os, sys
        cut = lambda done, total: os.truncate(sys.argv[1], 4096)
        try:
            mazemill.solve_file(sys.argv[1], moves="octile", columns=["directions"], threads=1, progress=cut)
        except (OSError, ValueError) as error:
            print(error)
    """
    run = run_apart(script, tmp_path / "mazes")
    assert (run.returncode, "while it was being read" in run.stdout) == (0, True), run
