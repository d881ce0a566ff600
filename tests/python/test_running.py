"""Threads, progress, Ctrl-C, worker processes and the command."""

import errno
import multiprocessing
import signal
import subprocess
import sysconfig
import threading
from importlib.metadata import version
from pathlib import Path

import mazemill
import numpy as np
import oracle
import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "mazemill")
# A great deal of work in next to no memory.
LONG_BATCH = np.broadcast_to(np.ones((512, 512), bool), (10**8, 512, 512)), (0, 0), (511, 511)


def everything(path):
    """A result of each kind of call, all large enough to use threads."""
    grids, sources, targets = oracle.noise(2000, 30, 30)
    paths = mazemill.paths(grids, sources, targets, threads=2)
    arrays = [
        mazemill.solve(grids, sources, targets, threads=2),
        mazemill.solve(grids[0], sources, targets, threads=2),
        mazemill.fields(grids, targets, threads=2),
        mazemill.Map(grids[0], threads=2).matrix(sources[:500], unreachable=0, snap=9),
        mazemill.verify(grids, sources, targets, paths, threads=2)["length"],
        mazemill.solve_file(path, threads=2)["distance"],
        mazemill.generate(count=2000, seed=1, threads=2)["distance"],
        next(mazemill.generate(batch_size=100, seed=1, threads=2))["distance"],
    ]
    return [int(array.sum()) for array in arrays]


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_workers_run_after_the_parent_has(method, tmp_path):
    path = tmp_path / "mazes.txt"
    path.write_text("S.#\n#.T\n\n" * 20_000)
    expected = everything(path)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(everything, [path] * 2).get(timeout=120) == [expected] * 2


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_an_iterator_goes_on_in_a_forked_child():
    batches = mazemill.generate(batch_size=700, seed=1, size=11)
    next(batches)
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(
        target=lambda: queue.put([next(batches)["distance"].tolist() for _ in range(5)]), daemon=True
    )
    child.start()
    assert queue.get(timeout=60) == [next(batches)["distance"].tolist() for _ in range(5)]
    child.join()


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: mazemill.solve(*LONG_BATCH, progress=progress),
        lambda progress: mazemill.paths(*LONG_BATCH, progress=progress),
        lambda progress: mazemill.Map(np.indices((2047, 2047)).prod(axis=0) % 7 != 1, "octile", memory=0).solve(
            *np.random.default_rng(1).integers(2047, size=(2, 10**6, 2)), progress=progress
        ),
        lambda progress: mazemill.generate(
            count=10**6, kind="noise", size=30, endpoints="farthest", min_length=111, progress=progress
        ),
    ],
)
def test_ctrl_c_from_another_thread_stops_a_call(call):
    """The call would take hours, and the other thread can interrupt it only if the GIL is free."""
    has_started = threading.Event()
    thread = threading.Thread(target=lambda: has_started.wait() and signal.raise_signal(signal.SIGINT), daemon=True)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        call(lambda done, total: has_started.set())
    signal.signal(signal.SIGINT, previous)
    assert mazemill.solve("S.T") == 2


def test_progress_counts_up_to_the_total():
    for count in (3, 5000):
        reports = []
        mazemill.solve(*oracle.noise(count, 30, 30), moves="octile", progress=lambda *report: reports.append(report))  # noqa: B023
        assert reports == sorted(reports)
        assert reports.index((count, count)) == len(reports) - 1


def test_an_exception_in_progress_ends_the_call():
    with pytest.raises(ZeroDivisionError):
        mazemill.solve(*LONG_BATCH, progress=lambda done, total: 1 / 0)


def test_the_bar_is_for_long_calls_only(capsys):
    mazemill.solve("S.T", progress=True)
    assert capsys.readouterr().err == ""
    bar = mazemill._progress.Bar()
    bar(1, 4)
    bar(4, 4)
    assert capsys.readouterr().err == f"\r[{'#' * 10:40}]  25%\r[{'#' * 40}] 100%\n"


def test_a_missing_file_or_folder_raises_what_open_would(tmp_path):
    for path in [tmp_path / "mazes.txt", tmp_path / "folder" / "mazes.txt"]:
        with pytest.raises(FileNotFoundError) as raised:
            mazemill.solve_file(path)
        assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(path))


def test_the_command_is_installed():
    run = subprocess.run([COMMAND, "solve"], input="S.T\n\nS?T\n", capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (3, "id,distance,status\n0,2,found\n1,,invalid\n")
    assert subprocess.check_output([COMMAND, "--version"], text=True).split() == ["mazemill", version("mazemill")]
    assert mazemill.__version__ == version("mazemill")
