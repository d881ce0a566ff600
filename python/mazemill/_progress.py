"""What `progress=True` shows."""

import sys

_WIDTH = 40


class Bar:
    """A line on `sys.stderr`, which notebooks show too. A call that ends before the first report shows nothing."""

    def __init__(self) -> None:
        self._is_shown = False

    def __call__(self, done: int, total: int | None) -> None:
        has_ended = done == total
        if has_ended and not self._is_shown:
            return
        self._is_shown = True
        line = f"[{'#' * (_WIDTH * done // total):{_WIDTH}}] {100 * done // total:3}%" if total else f"{done:,}"
        print(f"\r{line}", end="\n" if has_ended else "", file=sys.stderr, flush=True)
