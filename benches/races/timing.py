"""Timing several entrants in turn."""

import math
import time


def race(title, count, repeats, **entrants):
    """Prints each entrant's best time over `count`, and its ratio to the first's. Returns their results."""
    best, results = dict.fromkeys(entrants, math.inf), {}
    for _ in range(repeats):
        for name, entrant in entrants.items():
            results.pop(name, None)
            start = time.perf_counter()
            results[name] = entrant()
            best[name] = min(best[name], time.perf_counter() - start)
    ours, *others = best
    rivals = "".join(
        f"  {name} {best[name] / count * 1e6:7.3f} µs ({best[name] / best[ours]:5.1f}x)" for name in others
    )
    print(f"  {title:<14}{ours} {best[ours] / count * 1e6:7.3f} µs{rivals}", flush=True)
    return results.values()
