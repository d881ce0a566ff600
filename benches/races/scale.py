"""Time and peak memory as inputs grow."""

import math
import shutil

from . import answers, maps
from .figures import duration, megabytes, shape
from .one_map import matrix_words


def peak_memory(harness, words):
    """In bytes. On Linux a child inherits the peak of its parent, so the parent must be as small as GNU time."""
    harness.run([shutil.which("gtime") or "time", "-f", "%M", "-o", "peak", *harness.mazemill(*words)], "ours")
    return 1024 * int((harness.folder / "peak").read_text())


def time_and_memory(harness, words):
    return f"{duration(harness.time(*words))}, {megabytes(peak_memory(harness, words))}"


def large_maps(harness):
    """No rival copes with these, so the answers are only compared between the two limits on memory."""
    side, count = harness.scaled_side(4095), harness.scaled(1_000_000)
    for name, recipe in [("Empty", ["--kind", "noise", "--walls", 0]), ("Cave", ["--kind", "cave"])]:
        harness.run(harness.mazemill("generate", *recipe, "--size", side, "--seed", harness.seed), "map.txt")
        queries = harness.draw("queries.csv", "queries", "map.txt", count)
        for moves in (4, "octile"):
            words = ["solve", "map.txt", "--queries", queries, "--moves", moves, "--columns", "id,distance"]
            row = {"Map": f"{name}, {shape(side, side)}", "Queries": f"{count:,}", "Moves": str(moves)}
            row["Time and memory"] = time_and_memory(harness, words)
            (harness.folder / "ours").replace(harness.folder / "unlimited")
            row["With `--memory 1G`"] = time_and_memory(harness, [*words, "--memory", "1G"])
            answers.check(harness.folder / "ours", harness.folder / "unlimited")
            yield row


def growth(harness):
    """Each command on two inputs, one ten times the other. A job makes its inputs and returns the words to time."""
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
            row[heading] = time_and_memory(harness, job(factor * count))
        yield row
