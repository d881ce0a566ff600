"""`mazemill.dask`, on a real cluster of two worker processes."""

import gzip
import os
import subprocess
import sys
import zipfile

import mazemill
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal


@pytest.fixture(scope="module")
def client():
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Parts of very different sizes."""
    paths = [tmp_path_factory.getbasetemp() / f"part-{index}.txt" for index in range(3)]
    for seed, (path, count) in enumerate(zip(paths, [3000, 1, 700], strict=True)):
        words = (
            f"-m mazemill generate --kind noise --size 8-24 --unsolvable 0.1 --count {count} --seed {seed} --quiet -o"
        )
        subprocess.run([sys.executable, *words.split(), path], check=True)
    return paths


def assert_same(frame, columns):
    assert list(frame) == list(columns)
    assert frame.index.tolist() == list(range(len(frame)))
    for name, array in columns.items():
        assert frame[name].tolist() == [item.tolist() if name == "path" else item for item in array.tolist()]


def test_partitions_join_up_to_the_run_on_one_machine(client, files):
    frame = mazemill.dask.solve(files[0].with_name("part-*.txt"), blocksize="100kB")
    assert frame.npartitions > 10
    assert_same(frame.compute(), mazemill.solve_file(files))
    options = {"columns": ["path", "distance", "directions"], "moves": "octile"}
    assert_same(
        mazemill.dask.solve(files[2], blocksize="50kB", **options).compute(), mazemill.solve_file(files[2], **options)
    )


def test_a_killed_worker_changes_nothing(client, files, tmp_path):
    def die_once(partition, marker):
        if 2000 in partition.index and not marker.exists():
            marker.write_text(str(os.getpid()))
            os._exit(1)
        return partition

    solved = mazemill.dask.solve(files, blocksize="50kB")
    generated = mazemill.dask.generate(count=4000, size=11, npartitions=8)
    for name, frame in [("solved", solved), ("generated", generated)]:
        client.wait_for_workers(2)
        workers = client.run(os.getpid).values()
        result = frame.map_partitions(die_once, tmp_path / name, meta=frame._meta).compute()
        assert int((tmp_path / name).read_text()) in workers
        assert result.equals(frame.compute(scheduler="synchronous"))
        if frame is solved:
            assert_same(result, mazemill.solve_file(files))


def test_generated_partitions_are_shards(client, tmp_path):
    options = {"count": 1001, "seed": 5, "size": "9-15", "labels": ["field", "directions"]}
    frame = mazemill.dask.generate(npartitions=3, **options).compute()
    shards = [mazemill.generate(shard=(part, 3), **options) for part in (1, 2, 3)]
    whole = {name: np.concatenate([shard[name] for shard in shards]) for name in shards[0]}
    assert frame.index.tolist() == list(range(1001))
    for name in ["source", "target", "distance", "directions"]:
        assert frame[name].tolist() == whole[name].tolist()
    for at, row in enumerate(frame.itertuples()):
        assert row.grid == whole["grid"][at, : row.rows, : row.cols].tobytes()
        assert list(row.field) == whole["field"][at, : row.rows, : row.cols].ravel().tolist()


def test_a_generated_frame_is_a_parquet_dataset(client, tmp_path):
    frame = mazemill.dask.generate(count=100, seed=1, npartitions=3, split={"train": 0.8, "test": 0.2})
    assert frame["split"].value_counts().compute().to_dict() == {"train": 80, "test": 20}
    frame.to_parquet(tmp_path)
    assert_array_equal(mazemill.dask.solve(tmp_path / "*.parquet")["distance"].compute(), frame["distance"].compute())


def test_pandas_reads_what_is_written(client, files, tmp_path):
    generated = mazemill.dask.generate(count=10, size=5, seed=1, npartitions=2, labels=["field", "mask"])
    solved = mazemill.dask.solve(files[1], columns=["path", "status"])
    for name, frame in [("source", generated), ("field", generated), ("path", solved)]:
        frame.to_parquet(tmp_path / name)
        stored = [np.array(list(items)).tolist() for items in pd.read_parquet(tmp_path / name)[name]]
        assert stored == frame[name].compute().tolist()


def test_parts_are_in_natural_order_wherever_they_are(client, tmp_path):
    folder, frame = tmp_path / "parts", mazemill.dask.generate(count=120, seed=1, size=11, npartitions=12)
    frame.to_parquet(folder, write_metadata_file=True)
    (folder / "._part.0.parquet").write_text("hidden")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for part in folder.iterdir():
            archive.write(part, f"parts/{part.name}")
    remote = [f"zip://{inner}::file://{tmp_path.as_posix()}/all.zip" for inner in ("parts", "parts/*.parquet")]
    for inputs in [folder, folder / "*.parquet", folder.as_uri(), *remote]:
        results = mazemill.dask.solve(inputs, keep=["rows"]).compute()
        assert results["distance"].to_dict() == frame["distance"].compute().to_dict()
        assert results["rows"].tolist() == [11] * 120
        assert results["file"][119] in ((folder / "part.11.parquet").as_posix(), "zip://parts/part.11.parquet")


def test_compressed_files_are_not_split(client, files, tmp_path):
    (tmp_path / "mazes.gz").write_bytes(gzip.compress(files[2].read_bytes()))
    frame = mazemill.dask.solve(tmp_path / "mazes.gz", blocksize="1kB")
    assert frame.npartitions == 1
    assert_same(frame.compute(), mazemill.solve_file(files[2]))


def test_queries_are_split(client, tmp_path):
    (tmp_path / "map").write_text("..#\n#..\n")
    (tmp_path / "queries").write_text("0,0,1,2\n0,0,0,1\n0,0,0,2\n" * 100)
    frame = mazemill.dask.solve(tmp_path / "map", queries=tmp_path / "queries", blocksize=1000)
    assert frame.npartitions == 3
    assert_same(frame.compute(), mazemill.solve_file(tmp_path / "map", queries=tmp_path / "queries"))
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / "queries").read_bytes()))
    assert mazemill.dask.solve(tmp_path / "map", queries=tmp_path / "packed", blocksize=10).npartitions == 1


def test_a_folder_of_queries_has_the_ids_of_one_run(client, tmp_path):
    (tmp_path / "map").write_text("." * 12)
    (tmp_path / "queries").mkdir()
    for part in range(12):
        (tmp_path / "queries" / f"part-{part}.csv").write_text(f"0,0,0,{part}\n" * 2)
    frame = mazemill.dask.solve(tmp_path / "map", queries=tmp_path / "queries").compute()
    assert frame["distance"].to_dict() == {index: index // 2 for index in range(24)}


def test_a_pattern_must_match(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file matches"):
        mazemill.dask.solve(tmp_path / "*.txt")
