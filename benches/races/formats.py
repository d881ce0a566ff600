"""The same mazes in each input format."""

from . import answers
from .figures import megabytes, rate

COUNT = 50_000
# The ends of every maze, for formats that have no marks.
CORNERS = ["--source", "1,1", "--target", "29,29"]


def with_commas(text, words):
    """Rewrites each cell as a word, with commas between them."""
    return text.translate({ord(cell): f"{word}," for cell, word in words.items()}).replace(",\n", "\n")


def inputs(harness):
    count, path = harness.scaled(COUNT), harness.folder / "input"
    recipe = ["--size", 31, "--endpoints", "corners", "--count", count, "--seed", harness.seed]
    harness.run(harness.mazemill("generate", *recipe), "mazes.txt")
    harness.run([harness.rivals, "queue", "mazes.txt", 4], "theirs")
    text = (harness.folder / "mazes.txt").read_text()

    def timed(name, *options):
        seconds = harness.time("solve", path, "--columns", "id,distance", *options)
        answers.check(harness.folder / "ours", harness.folder / "theirs")
        size = path.stat().st_size
        path.unlink()
        return {"Input": name, "Size": megabytes(size), "Mazes a second": rate(count, seconds)}

    def rewritten(name, new_text, *options):
        path.write_bytes(new_text.encode())
        return timed(name, *options)

    def converted(name, extension, *options):
        output = path.with_name(f"input.{extension}")
        harness.run(harness.mazemill("convert", "mazes.txt", "-o", output, *options), "ours")
        output.rename(path)
        return timed(name)

    yield converted("Packed `.npy`", "npy")
    yield rewritten("Text", text)
    yield rewritten("Text with CRLF", text.replace("\n", "\r\n"))
    yield rewritten("Text with `█` for walls", text.replace("#", "█"))
    yield converted("Text in zstd", "txt.zst")
    yield converted("Text in gzip", "txt.gz")
    yield rewritten("0 and 1 with commas", with_commas(text, {"#": 0} | dict.fromkeys(".ST", 1)), *CORNERS)
    yield rewritten("`TRUE` and `FALSE`", with_commas(text, {"#": "FALSE"} | dict.fromkeys(".ST", "TRUE")), *CORNERS)
    yield converted("`.npz`", "npz")
    yield converted("CSV, a maze in each row", "csv")
    yield converted("JSON Lines", "jsonl")
    yield converted("Arrow", "arrow")
    yield converted("Parquet", "parquet")
    yield converted("maze-dataset's tokens", "txt", "--layout", "tokens")
