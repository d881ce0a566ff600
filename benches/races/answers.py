"""Compares what mazemill wrote with what a rival wrote."""

import array
import ast
import itertools
import math

NPY_MAGIC = b"\x93NUMPY"


def check(ours, theirs, *, is_octile=False, any_path=False):
    """Raises AssertionError at the first difference between two CSV files, or two `.npy` files.

    Octile lengths need only be close, since the rivals' square root of two is good to six digits. With `any_path`, two
    paths agree if they have as many steps.
    """
    ours, theirs = ours.read_bytes(), theirs.read_bytes()
    if ours == theirs:
        return
    records = entries if theirs.startswith(NPY_MAGIC) else lambda text: rows(text, any_path)
    for found, expected in itertools.zip_longest(records(ours), records(theirs)):
        if found != expected and not (is_octile and is_close(found, expected)):
            raise AssertionError(f"wrong answer: mazemill has {found!s:.80}, and the rival {expected!s:.80}")


def rows(text, any_path):
    """The id, the distance, and the path if there is one."""
    for line in text.decode().splitlines():
        fields = line.split(",")
        yield [*fields[:2], *map(len, fields[2:])] if any_path else fields


def entries(npy):
    """The type and shape of an array, then each index with its distance."""
    start = 10 + int.from_bytes(npy[8:10], "little")
    header = ast.literal_eval(npy[10:start].decode())
    yield header["descr"], header["shape"]
    yield from enumerate(array.array("d" if header["descr"] == "<f8" else "i", npy[start:]))


def is_close(found, expected):
    """Whether two records differ only by a rounding of their distances."""
    if not found or not expected or (found[0], found[2:]) != (expected[0], expected[2:]):
        return False
    try:
        return math.isclose(float(found[1]), float(expected[1]), rel_tol=1e-5, abs_tol=2e-4)
    except (IndexError, TypeError, ValueError):
        return False
