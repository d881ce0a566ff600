"""Many queries or points on one map. Both sides' times include all that they prepare."""

import math
from functools import cache

from . import maps
from .figures import duration, ratio

WAREHOUSE = "warehouse-10-20-10-2-1"
RIVALS = {"labels": "Hub labels", "astar": "A\\*"}


@cache
def race_queries(harness, rival, name, count, moves):
    """The map's title, how many queries there were, mazemill's time and the rival's."""
    (path, title), count, has_paths = maps.find(harness, name), harness.scaled(count), rival == "walks"
    file = harness.draw("queries.csv", "queries", path, count)
    ours = ["solve", path, "--queries", file, "--columns", "id,distance,directions" if has_paths else "id,distance"]
    return title, count, *harness.race(ours, [rival, path, file], moves, any_path=has_paths)


def matrix_words(path, points):
    return ["matrix", path, "--points", points, "--format", "npy", "--unreachable=-1"]


@cache
def race_matrix(harness, name, count, moves):
    """The same for a matrix among `count` points. The scale applies to its entries."""
    (path, title), count = maps.find(harness, name), round(math.sqrt(harness.scaled(count**2)))
    file = harness.draw("points.csv", "points", path, count)
    return title, count, *harness.race(matrix_words(path, file), ["matrix", path, file], moves)


def row(counted, moves, title, count, ours, theirs):
    return {
        "Map": title,
        counted: f"{count:,}",
        "Moves": str(moves),
        "Time": duration(ours),
        "Speed": ratio(theirs, ours),
    }


def queries(harness):
    for rival, name, count, moves in [
        ("labels", "brc202d", 1_000_000, 4),
        ("labels", "brc202d", 1_000_000, "octile"),
        ("labels", "maze512-1-0", 1_000_000, 4),
        ("labels", "16room_000", 1_000_000, "octile"),
        ("labels", "Berlin_0_256", 100_000, 8),
        ("labels", WAREHOUSE, 10_000_000, 4),
        ("astar", "random512-10-0", 1_000, 4),
        ("astar", "random512-10-0", 1_000, "octile"),
        ("astar", "Berlin_0_512", 1_000, "octile"),
    ]:
        yield row("Queries", moves, *race_queries(harness, rival, name, count, moves)) | {"Rival": RIVALS[rival]}


def walks(harness):
    for name, count, moves in [
        (WAREHOUSE, 1_000_000, 4),
        ("brc202d", 200_000, 4),
        ("brc202d", 200_000, "octile"),
        ("maze512-1-0", 20_000, "octile"),
    ]:
        yield row("Queries", moves, *race_queries(harness, "walks", name, count, moves))


def matrices(harness):
    for name, count, moves in [
        (WAREHOUSE, 2000, 4),
        ("brc202d", 2000, 4),
        ("Berlin_0_512", 2000, 4),
        ("Berlin_0_256", 1000, "octile"),
    ]:
        yield row("Points", moves, *race_matrix(harness, name, count, moves))
