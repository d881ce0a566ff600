"""Tables read the same, whichever program saved them."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather

ENDS = {"source": [0, 0], "target": [1, 2]}

# Each is a record whose distance is 3, and one like it with no path.
SHAPES = {
    "string": [{"grid": "S.#/#.T"}, {"grid": "S#./#.T"}],
    "lines": [{"maze": "S.#\n#.T"}, {"maze": "S#.\n#.T"}],
    "row strings": [{"maze": ["S.#", "#.T"]}, {"maze": ["S#.", "#.T", "###"]}],
    "characters": [{"grid": [list("S.#"), list("#.T")]}, {"grid": [list("S#."), list("#.T")]}],
    "numbers": [{"matrix": [[1, 1, 0], [0, 1, 1]], **ENDS}, {"matrix": [[1, 0, 1], [0, 1, 1], [0, 0, 0]], **ENDS}],
    "floats": [{"grid": [[1.0, 1.0, 0.0], [0.0, 1.0, 1.0]], **ENDS}, {"grid": [[1.0, 0.0, 1.0]] * 2, **ENDS}],
    "bools": [
        {"grid": [[True, True, False], [False, True, True]], **ENDS},
        {"grid": [[True, False, True]] * 2, **ENDS},
    ],
    "flat string": [{"grid": "S.##.T", "rows": 2, "cols": 3}, {"grid": "S##T", "rows": 2, "cols": 2}],
    "flat numbers": [
        {"grid": [1, 1, 0, 0, 1, 1], "rows": 2, "cols": 3, **ENDS},
        {"grid": [1, 0, 1, 1, 0, 1], "rows": 2, "cols": 3, **ENDS},
    ],
    "named ends": [
        {"grid": "..#/#..", "start": {"x": 0, "y": 0}, "goal": {"x": 2, "y": 1}},
        {"grid": ".#./#..", "start": {"x": 0, "y": 0}, "goal": {"x": 2, "y": 1}},
    ],
    "several targets": [
        {"grid": "S.#./#...", "target": [[0, 3], [1, 2]]},
        {"grid": "S#../#...", "target": [[1, 2]]},
    ],
    "several named targets": [
        {"grid": "S.#./#...", "target": [{"row": 0, "col": 3}, {"row": 1, "col": 2}]},
        {"grid": "S#../#...", "target": [{"row": 1, "col": 2}]},
    ],
    "keys that differ": [{"grid": "S.#/#..", "goal": [1, 2], "distance": 3}, {"maze": "S#./#..", "target": [1, 2]}],
}


def solve(*words, status=0):
    run = subprocess.run([sys.executable, "-m", "mazemill", *map(str, words)], capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    return run.stdout.splitlines()[1:] if status == 0 else run.stderr


def by_pandas(lines, folder):
    frame = pd.read_json(lines, lines=True, dtype=False)
    frame.to_parquet(folder / "m.parquet")
    frame.to_feather(folder / "m.feather")
    frame.to_csv(folder / "m.csv")
    frame.to_json(folder / "m.json", orient="records", indent=1)


def by_polars(lines, folder):
    frame = pytest.importorskip("polars").read_ndjson(lines)
    frame.write_parquet(folder / "m.parquet")
    frame.write_ipc(folder / "m.arrow")
    frame.write_ipc_stream(folder / "m.arrows", compression="zstd")
    frame.write_ndjson(folder / "m.jsonl")


def by_duckdb(lines, folder):
    table = pytest.importorskip("duckdb").read_json(str(lines))
    table.write_parquet(str(folder / "m.parquet"))


def by_datasets(lines, folder):
    datasets = pytest.importorskip("datasets")
    frame = pd.read_json(lines, lines=True, dtype=False)
    dataset = datasets.Dataset.from_pandas(frame)
    dataset.to_parquet(folder / "m.parquet")
    dataset.save_to_disk(folder / "saved", num_shards=2)


PRODUCERS = [by_pandas, by_polars, by_duckdb, by_datasets]


def saved(producer, records, tmp_path):
    """The records as JSON Lines, and as each file that the producer makes of those."""
    lines, folder = tmp_path / "records.jsonl", tmp_path / "saved"
    lines.write_text("".join(json.dumps(record) + "\n" for record in records))
    folder.mkdir()
    producer(lines, folder)
    return [lines, *sorted(folder.iterdir())]


@pytest.mark.parametrize("producer", PRODUCERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_json(shape, producer, tmp_path):
    files = saved(producer, SHAPES[shape], tmp_path)
    assert solve("solve", *files, "--columns", "distance") == ["3", "-1"] * len(files)


@pytest.mark.parametrize("producer", PRODUCERS)
def test_queries_and_predictions(producer, tmp_path):
    (tmp_path / "map").write_text("S..\n#.T\n")
    record = {"name": 7, "start_x": 0, "start_y": 0, "goal_x": 2, "goal_y": 1, "path": [[0, 0], [0, 1], [1, 1], [1, 2]]}
    for file in saved(producer, [{**record, "id": 1}, {**record, "id": 0, "goal_x": 1, "path": None}], tmp_path):
        assert solve("solve", tmp_path / "map", "--queries", file, "--columns", "name,distance") == ["7,3", "7,2"]
        (tmp_path / "two").write_text("S#T\n\nS..\n#.T\n")
        assert [row[:5] for row in solve("verify", tmp_path / "two", "--predictions", file)] == ["0,1,1", "1,1,1"]


@pytest.mark.parametrize("end", ["csv", "jsonl", "parquet"])
def test_our_own_files_after_pandas(end, tmp_path):
    ours = tmp_path / f"m.{end}"
    solve("generate", "--size", "5-12", "--count", 20, "--seed", 1, "--moves", "octile", "-o", ours)
    read = {"csv": pd.read_csv, "jsonl": lambda path: pd.read_json(path, lines=True), "parquet": pd.read_parquet}[end]
    read(ours).to_parquet(tmp_path / "again.parquet")
    options = ["--moves", "octile", "--check", "--columns", "rows,cols,distance,directions"]
    assert solve("solve", tmp_path / "again.parquet", *options) == solve("solve", ours, *options)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_every_codec(codec, tmp_path):
    pq.write_table(pa.table({"grid": ["S.T", "S#T"]}), tmp_path / "m", compression=codec)
    assert solve("solve", tmp_path / "m", "--columns", "distance") == ["2", "-1"]


def test_a_wrong_checksum(tmp_path):
    table = pa.table({"grid": ["S...T"]})
    pq.write_table(table, tmp_path / "m", compression="none", write_page_checksum=True, write_statistics=False)
    (tmp_path / "m").write_bytes((tmp_path / "m").read_bytes().replace(b"S...T", b"S.#.T"))
    assert "damaged" in solve("solve", tmp_path / "m", status=1)


def test_types_that_json_does_not_have(tmp_path):
    ends = pa.array([[0, 2]], pa.list_(pa.int8())).cast(pa.list_(pa.decimal128(5, 1)))
    cells = pa.array([[0, 0, 0, -1, 100, 0]], pa.list_(pa.int8(), 6))
    table = pa.table({"grid": cells, "rows": [2], "cols": [3], "source": [[0, 0]], "target": ends})
    table = table.append_column("name", pa.array(["first"]).dictionary_encode())
    pq.write_table(table, tmp_path / "m.parquet")
    feather.write_feather(table, tmp_path / "m.arrow")
    options = ["--open", 0, "--wall", "100,-1", "--columns", "name,distance"]
    assert solve("solve", tmp_path / "m.parquet", tmp_path / "m.arrow", *options) == ["first,2"] * 2


def test_a_tensor_column_of_arrow(tmp_path):
    table = pa.table({"grid": pa.FixedShapeTensorArray.from_numpy_ndarray(np.array([[[1, 1, 0], [0, 1, 1]]]))})
    pq.write_table(table, tmp_path / "m.parquet")
    feather.write_feather(table, tmp_path / "m.arrow")
    options = ["--source", "0,0", "--target", "1,2", "--columns", "distance"]
    assert solve("solve", tmp_path / "m.parquet", tmp_path / "m.arrow", *options) == ["3", "3"]


def test_a_tensor_column_of_datasets(tmp_path):
    datasets = pytest.importorskip("datasets")
    features = datasets.Features({"grid": datasets.Array2D((2, 3), "uint8")})
    grids = np.array([[[1, 1, 0], [0, 1, 1]]])
    datasets.Dataset.from_dict({"grid": grids}, features).to_parquet(tmp_path / "m")
    assert solve("solve", tmp_path / "m", "--source", "0,0", "--target", "1,2", "--columns", "distance") == ["3"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux reports it")
def test_a_dictionary_is_not_expanded(tmp_path):
    """A gigabyte of rows that all point to one long value, which is refused at its first cell."""
    indices = pa.array(np.zeros(1000, np.int32))
    table = pa.table({"grid": pa.DictionaryArray.from_arrays(indices, ["?" + "." * 999_999])})
    pq.write_table(table, tmp_path / "m", store_schema=False)
    measure = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, sys.argv[1:]), 0)[2].ru_maxrss)"
    command = [sys.executable, "-m", "mazemill", "solve", tmp_path / "m", "--threads", "2", "-o", os.devnull]
    run = subprocess.run([sys.executable, "-c", measure, *command], capture_output=True, text=True)
    assert "1,000 invalid" in run.stderr
    assert int(run.stdout) < 200_000
