"""Scoring a language model's replies. There is no rival, but each reply's score is known."""

import csv
import json

import mazemill
import numpy as np
from numpy.testing import assert_array_equal

from ..figures import rate
from ..timing import race_calls

REASONING = (
    "<think>The way to the left looks blocked, so I will follow the other corridor and see where it ends.</think>"
)


def scoring(harness):
    count = harness.scaled(100_000)
    recipe = ["--size", 11, "--count", count, "--seed", harness.seed, "--allow-repeats"]
    harness.run(harness.mazemill("generate", *recipe, "--layout", "prompts"), "prompts.jsonl")
    prompts = list(map(json.loads, (harness.folder / "prompts.jsonl").read_text().splitlines()))
    mazes = [prompt["maze"] for prompt in prompts]
    # Every other reply goes one step too far.
    is_right = np.arange(count) % 2 == 0
    replies = [
        f"{REASONING}\nAnswer: {prompt['answer']}{'' if right else ' up'}"
        for prompt, right in zip(prompts, is_right, strict=True)
    ]

    def row(way, seconds, scored_right):
        assert_array_equal(scored_right, is_right)
        return {"Through": way, "Replies a second": rate(count, seconds)}

    times, (scores, rewards) = race_calls(
        harness.repeats,
        lambda: mazemill.verify(mazes, texts=replies),
        lambda: mazemill.rewards.shortest_path(replies, maze=mazes),
    )
    yield row("`mazemill.verify`", times[0], scores["optimal"])
    yield row("`mazemill.rewards.shortest_path`", times[1], np.equal(rewards, 1))

    (harness.folder / "replies.jsonl").write_text("".join(json.dumps({"text": reply}) + "\n" for reply in replies))
    seconds = harness.time("verify", "prompts.jsonl", "--predictions", "replies.jsonl")
    scores = csv.DictReader((harness.folder / "ours").read_text().splitlines())
    yield row("The command, on JSON Lines", seconds, [score["optimal"] == "1" for score in scores])
