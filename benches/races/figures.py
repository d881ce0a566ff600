"""Numbers as the tables show them. Timing on a shared machine is good to two digits at most."""

TIMES = "\N{MULTIPLICATION SIGN}"


def rounded(number):
    return f"{float(f'{number:.2g}'):,.10g}"


def rate(count, seconds):
    each_second = float(f"{count / seconds:.2g}")
    return f"{rounded(each_second / 1e6)} million" if each_second >= 1e6 else rounded(each_second)


def duration(seconds):
    seconds = float(f"{seconds:.2g}")
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{rounded(seconds / size)} {unit}"


def ratio(more, less):
    return f"{more / less:.1f}{TIMES}" if 0.995 <= more / less < 9.95 else f"{rounded(more / less)}{TIMES}"


def megabytes(size):
    return f"{rounded(size / 1e6)} MB"


def shape(rows, cols):
    return f"{rows:,}{TIMES}{cols:,}" if max(rows, cols) >= 10_000 else f"{rows}{TIMES}{cols}"


def job_row(job, count, times, *rivals):
    """The time for each of `count` items, and the speed over each rival's. `times` has mazemill's first."""
    ours, *theirs = times
    against = ", ".join(f"{ratio(time, ours)} {rival}" for time, rival in zip(theirs, rivals, strict=True))
    return {"Job": job, "Time": duration(ours / count), "Speed": against}
