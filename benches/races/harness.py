"""Runs and times the two programs, in a folder of scratch files."""

import math
import subprocess
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import answers
from .timing import best_times


@dataclass(frozen=True)
class Harness:
    product: Path
    rivals: Path
    maps: Path | None
    folder: Path
    scale: float
    repeats: int
    seed: int

    def scaled(self, count):
        return max(1, round(count * self.scale))

    def scaled_side(self, side):
        """The side of a grid whose area is scaled. It is odd, as a maze's must be."""
        return max(15, round(side * math.sqrt(self.scale))) | 1

    def run(self, words, output):
        """Runs a program with its standard output in the file named `output`, and returns its wall time."""
        path = self.folder / output
        # ext4 writes a file to disk at once if it was truncated, which would disturb the next run.
        path.unlink(missing_ok=True)
        with path.open("wb") as file:
            start = time.perf_counter()
            subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, stdout=file, cwd=self.folder, check=True)
            return time.perf_counter() - start

    def mazemill(self, *words):
        return [self.product, *words, "--quiet"]

    def draw(self, output, *words):
        """Has the rivals make a seeded input, and returns its name."""
        self.run([self.rivals, *words, self.seed], output)
        return output

    def time(self, *words):
        """mazemill's least time. Its output is left in the file `ours`."""
        return best_times(self.repeats, partial(self.run, self.mazemill(*words), "ours"))[0]

    def race(self, ours, theirs, moves, *, any_path=False):
        """The least times of mazemill and of a rival, whose answers must agree."""
        times = best_times(
            self.repeats,
            partial(self.run, self.mazemill(*ours, "--moves", moves), "ours"),
            partial(self.run, [self.rivals, *theirs, moves], "theirs"),
        )
        answers.check(self.folder / "ours", self.folder / "theirs", is_octile=moves == "octile", any_path=any_path)
        return times
