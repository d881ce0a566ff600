"""Rewards for training language models on the datasets of `--layout prompts` and `--layout verl`.

A reward is 1 for any shortest path, or for rightly saying that there is none. It is 0 for an answer that is illegal or
missing. A longer path gets half of the distance over its own length.
"""

from collections.abc import Mapping, Sequence
from typing import Any

# verl loads this file by its path, outside the package.
from mazemill import _native

__all__ = ["compute_score", "shortest_path"]


def shortest_path(completions: Sequence[Any], **columns: Any) -> list[float]:
    """The reward of each completion, as TRL asks for it.

    Args:
        completions: Strings, or lists of chat messages. Only the final answer in each counts.
        columns: Lists with an item for each completion. `maze` and `rules` are the dataset's columns; without `rules`,
            there are 4 moves. If `prompts` is given, a copy of its prompt in a completion is passed over. Any other
            list is ignored.
    """
    if "maze" not in columns:
        raise TypeError("shortest_path() needs the column 'maze'; keep it in the dataset, beside 'rules'")
    rules = columns.get("rules")
    rules = [""] * len(completions) if rules is None else rules
    return _native.rewards(completions, columns["maze"], rules, columns.get("prompts"))


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Mapping[str, Any] | None = None, **_: Any
) -> float:
    """The reward of one completion, as verl asks for it.

    Most mazes have many right answers, so `ground_truth` is not used. `extra_info` has the `maze` and its `rules`.
    """
    if extra_info is None or "maze" not in extra_info:
        raise TypeError("compute_score() needs extra_info with 'maze' in it, as layout='verl' writes it")
    return shortest_path([solution_str], maze=[extra_info["maze"]], rules=[extra_info.get("rules")])[0]
