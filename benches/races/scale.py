"""Each command's time and peak memory on one input, and on an input ten times as large."""

import math
import shutil

from . import maps
from .figures import duration, megabytes
from .one_map import matrix_words


def peak_memory(harness, words):
    """In bytes. On Linux a child inherits the peak of its parent, so the parent must be as small as GNU time."""
    harness.run([shutil.which("gtime") or "time", "-f", "%M", "-o", "peak", *harness.mazemill(*words)], "ours")
    return 1024 * int((harness.folder / "peak").read_text())


def growth(harness):
    """Each job makes the inputs for a count of items, and returns the words to time."""
    path, title = maps.find(harness, "Berlin_0_256")

    def generate(count):
        return ["generate", "--size", 31, "--count", count, "--seed", harness.seed]

    def solve(count):
        harness.run(harness.mazemill(*generate(count)), "mazes.txt")
        return ["solve", "mazes.txt"]

    def convert(count):
        solve(count)
        return ["convert", "mazes.txt", "--format", "parquet"]

    def verify(count):
        harness.run(harness.mazemill(*solve(count), "--columns", "id,directions"), "paths.csv")
        return ["verify", "mazes.txt", "--predictions", "paths.csv"]

    def queries(count):
        return ["solve", path, "--queries", harness.draw("queries.csv", "queries", path, count)]

    def matrix(count):
        return matrix_words(path, harness.draw("points.csv", "points", path, round(math.sqrt(count))))

    def field(count):
        points = harness.draw("points.csv", "points", path, count)
        return ["field", path, "--points", points, "--each", "--format", "npy"]

    for command, job, count, items in [
        ("solve", solve, 50_000, "mazes"),
        ("solve --queries", queries, 1_000_000, f"queries on {title}"),
        ("matrix", matrix, 4_000_000, f"entries on {title}"),
        ("field --each", field, 200, f"fields on {title}"),
        ("generate", generate, 50_000, "mazes"),
        ("convert", convert, 50_000, "mazes, to Parquet"),
        ("verify", verify, 50_000, "paths"),
    ]:
        count = harness.scaled(count)
        row = {"Command": f"`{command}`", "Input": f"{count:,} {items}"}
        for heading, factor in [("Time and memory", 1), ("With ten times the input", 10)]:
            words = job(factor * count)
            row[heading] = f"{duration(harness.time(*words))}, {megabytes(peak_memory(harness, words))}"
        yield row
