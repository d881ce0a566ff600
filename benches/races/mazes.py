"""Files of many mazes, with one query each."""

from functools import cache

from .figures import rate, ratio, shape

KINDS = {
    "random25": "25% walls",
    "random30": "30% walls",
    "cave": "Cave",
    "dfs": "Depth-first",
    "kruskal": "Kruskal",
    "braid": "Kruskal with loops",
    "costs": "Random digits",
    "terrain": "Terrain",
}
# For each rival: mazemill's options for the same job, and the bytes of a file that keeps both busy.
JOBS = {
    "queue": (["--columns", "id,distance"], 200e6),
    "routes": (["--columns", "id,distance,directions"], 200e6),
    "dial": (["--columns", "id,distance", "--costs", "enter"], 50e6),
}


def race_file(harness, rival, file, moves):
    options, _ = JOBS[rival]
    return harness.race(["solve", file, *options], [rival, file], moves)


# The README's rows are also rows of the other tables, and should show the same figures there.
@cache
def race(harness, rival, kind, rows, cols, moves):
    """How many mazes there were, mazemill's time and the rival's."""
    _, file_bytes = JOBS[rival]
    count = harness.scaled(file_bytes / (rows * (cols + 1)))
    return count, *race_file(harness, rival, harness.draw("mazes.txt", "mazes", kind, rows, cols, count), moves)


def table(harness, rival, cases):
    for kind, rows, cols, moves in cases:
        count, ours, theirs = race(harness, rival, kind, rows, cols, moves)
        yield {
            "Kind": KINDS[kind],
            "Size": shape(rows, cols),
            "Moves": str(moves),
            "Mazes a second": rate(count, ours),
            "Speed": ratio(theirs, ours),
        }


def distances(harness):
    cases = [
        ("random25", 9, 9, 4),
        ("random25", 32, 32, 4),
        ("random25", 32, 32, 8),
        ("random30", 100, 150, 4),
        ("random25", 1024, 1024, 4),
        ("random25", 1024, 1024, 8),
        ("cave", 64, 64, 8),
        ("cave", 256, 256, 4),
        ("dfs", 31, 31, 4),
        ("dfs", 99, 99, 4),
        ("dfs", 255, 255, 4),
        ("kruskal", 21, 45, 4),
        ("kruskal", 81, 67, 8),
        ("kruskal", 1023, 1023, 4),
        ("braid", 63, 63, 4),
    ]
    return table(harness, "queue", cases)


def paths(harness):
    cases = [
        ("random25", 32, 32, 4),
        ("cave", 512, 512, 4),
        ("dfs", 31, 31, 4),
        ("dfs", 255, 255, 4),
        ("braid", 63, 63, 8),
    ]
    return table(harness, "routes", cases)


def costs(harness):
    cases = [
        ("costs", 12, 12, 4),
        ("costs", 32, 32, 4),
        ("costs", 1024, 1024, 4),
        ("terrain", 32, 32, 8),
        ("terrain", 256, 256, 4),
        ("terrain", 1024, 1024, 8),
    ]
    return table(harness, "dial", cases)
