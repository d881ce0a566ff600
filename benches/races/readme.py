"""The README's table."""

from . import datasets, mazes, one_map
from .figures import rate, ratio, shape


def row(job, count, ours, theirs, rival):
    return {"Job": job, "Rate": f"{rate(count, ours)} a second", "Against": f"{ratio(theirs, ours)} {rival}"}


def speed(harness):
    for job, rival, kind, side, description in [
        ("mazes with 25% walls", "queue", "random25", 32, "a hand-tuned queue BFS"),
        ("mazes with 25% walls", "queue", "random25", 1024, "the same"),
        ("mazes of long corridors", "queue", "dfs", 255, "the same"),
        ("grids with costs", "dial", "costs", 32, "a hand-tuned bucket queue"),
    ]:
        yield row(f"{shape(side, side)} {job}", *mazes.race(harness, rival, kind, side, side, 4), description)

    title, count, *times = one_map.race_queries(harness, "labels", "brc202d", 1_000_000, "octile")
    yield row(f"{count:,} octile queries on one map ({title})", count, *times, "hub labels, preprocessing included")

    title, count, ours, theirs = one_map.race_matrix(harness, "brc202d", 2000, 4)
    job = f"The distances in a {shape(count, count)} matrix ({title})"
    yield row(job, count**2, ours, theirs, "a hand-tuned BFS from each point")

    made = rate(*datasets.generate(harness, "--kind dfs", 200_000))
    yield {"Job": f"Generating solved {shape(31, 31)} mazes", "Rate": f"{made} a second", "Against": "No rival"}
