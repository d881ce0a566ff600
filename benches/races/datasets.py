"""Generating solved mazes with no repeats. There is no rival."""

from functools import cache

from .figures import rate


@cache
def generate(harness, options, count):
    """How many mazes were made, and the time."""
    count = harness.scaled(count)
    return count, harness.time("generate", "--size", 31, "--count", count, "--seed", harness.seed, *options.split())


def datasets(harness):
    for options, count in [
        ("--kind dfs", 200_000),
        ("--kind wilson", 200_000),
        ("--kind noise", 200_000),
        ("--kind terrain", 100_000),
        ("--format jsonl", 100_000),
        ("--format parquet", 100_000),
        ("--format npz", 100_000),
        ("--format npz --labels mask", 100_000),
        ("--format npz --labels field,policy", 50_000),
        ("--layout prompts", 50_000),
        ("--layout tokens", 50_000),
    ]:
        yield {"Options": f"`{options}`", "Mazes a second": rate(*generate(harness, options, count))}
