"""Timing several entrants in turn."""

import time

# An entrant is not run again once it has taken this many seconds in all. Noise is a small part of so long a time.
ENOUGH_SECONDS = 2


def best_times(repeats, *entrants):
    """Each entrant's least time. An entrant does its job once, and returns how many seconds that took.

    They take turns, so that a busy spell of the machine slows them alike.
    """
    times = [[] for _ in entrants]
    for _ in range(repeats):
        for entrant, seconds in zip(entrants, times, strict=True):
            if sum(seconds) < ENOUGH_SECONDS:
                seconds.append(entrant())
    return [min(seconds) for seconds in times]


def race_calls(repeats, *calls):
    """Each call's least time, and what each returned."""
    results = [None] * len(calls)

    def timed(index):
        results[index] = None  # Freeing the last result is no part of the job.
        start = time.perf_counter()
        results[index] = calls[index]()
        return time.perf_counter() - start

    return best_times(repeats, *(lambda index=index: timed(index) for index in range(len(calls)))), results
