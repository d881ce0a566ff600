"""Mazes whose search never has more than a few cells to work on at once."""

import itertools

from .figures import ratio, shape
from .mazes import race_file

FILE_BYTES = 50e6


def serpentine(span, pitch):
    """The corners of a corridor that goes to and fro in a square from 0 to `span`, with `pitch` between its legs."""
    for leg, row in enumerate(range(0, span + 1, pitch)):
        yield from [(row, 0), (row, span)][:: -1 if leg % 2 else 1]


def spiral(span, pitch):
    """The same for a corridor that winds inwards."""
    yield 0, 0
    for near in range(0, (span - pitch) // 2, pitch):
        far = span - near
        yield from [(near, far), (far, far), (far, near), (near + pitch, near)]


def corridor(course, side, wall):
    """A square maze with a border, in which one corridor leads from S to T between walls `wall` cells thick."""
    corners = [(row + 1, col + 1) for row, col in course(side - 3, wall + 1)]
    lines = [["#"] * side for _ in range(side)]
    for leg in itertools.pairwise(corners):
        (top, left), (bottom, right) = sorted(leg)
        for line in lines[top : bottom + 1]:
            line[left : right + 1] = "." * (right + 1 - left)
    for mark, (row, col) in [("S", corners[0]), ("T", corners[-1])]:
        lines[row][col] = mark
    return "".join("".join(line) + "\n" for line in lines)


def empty(rows, cols):
    return "S" + (("." * cols + "\n") * rows)[1:-2] + "T\n"


def shapes():
    # On a lattice, corridors turn only where the row and the column are both odd.
    for course in (serpentine, spiral):
        for side, wall, style in [
            (1001, 1, "on a lattice"),
            (1001, 3, "on a lattice, with thick walls"),
            (1000, 1, "off the lattice"),
            (1000, 2, "off the lattice, with thick walls"),
        ]:
            yield f"{course.__name__.title()} {style}", shape(side, side), corridor(course, side, wall)
    for size in [(3, 10**6), (10**6, 3)]:
        yield "Empty", shape(*size), empty(*size)


def hard_shapes(harness):
    for name, size, text in shapes():
        (harness.folder / "mazes.txt").write_bytes(f"{text}\n".encode() * harness.scaled(FILE_BYTES / len(text)))
        row = {"Shape": name, "Size": size}
        for moves in (4, 8):
            ours, theirs = race_file(harness, "queue", "mazes.txt", moves)
            row[f"Speed, {moves} moves"] = ratio(theirs, ours)
        yield row
