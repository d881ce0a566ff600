"""The examples in the manual and the docstrings are true."""

import doctest
from pathlib import Path

import mazemill

ROOT = Path(__file__).parents[2]


def test_examples_print_what_they_show(monkeypatch):
    monkeypatch.chdir(ROOT)
    for result in [
        doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8"),
        doctest.testfile("docs/language-models.md", module_relative=False, encoding="utf-8"),
        doctest.testfile("docs/training.md", module_relative=False, encoding="utf-8"),
        doctest.testfile("docs/costs.md", module_relative=False, encoding="utf-8"),
        doctest.testmod(mazemill),
    ]:
        assert result.attempted > 0
        assert result.failed == 0
