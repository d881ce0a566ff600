"""`benches/compare.py` prints the README's table, and notices a wrong answer."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a shell script stands in for the command")


@pytest.fixture(scope="module")
def rivals():
    target = ROOT / "target/rivals"
    subprocess.run(
        ["cargo", "build", "--quiet", "--locked", "--target-dir", target], cwd=ROOT / "benches/rivals", check=True
    )
    return target / "debug/rivals"


@pytest.fixture
def compare(rivals, tmp_path):
    """Runs the script on tiny inputs. The command's output passes through the shell's words in `then`."""

    def run(*sections, then=""):
        product = tmp_path / "mazemill"
        product.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} -m mazemill "$@" {then}\n')
        product.chmod(0o755)
        words = [*sections, "--product", product, "--rivals", rivals, "--scale", "0.001", "--repeats", "1"]
        return subprocess.run([sys.executable, ROOT / "benches/compare.py", *words], capture_output=True, text=True)

    return run


def test_it_prints_the_table(compare):
    done = compare()
    assert done.returncode == 0, done.stderr
    heading, rule, *rows = done.stdout.splitlines()
    assert (heading, rule) == ("| Job | Rate | Against |", "|---|---|---|")
    assert len(rows) == 7
    assert all(" a second | " in row for row in rows)


@pytest.mark.parametrize(
    ("section", "fault"),
    [
        ("mazes", "sed 's/^7,.*/7,999/'"),
        ("mazes", "sed '$d'"),
        ("paths", "tr UD DU"),
        ("walks", "sed '/^7,/s/$/U/'"),
        ("matrices", "LC_ALL=C tr '\\002' '\\003'"),
    ],
)
def test_a_wrong_answer_fails_the_run(compare, section, fault):
    done = compare(section, then=f"| {fault}")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{section}: wrong answer" in done.stderr


def test_octile_lengths_may_differ_only_by_rounding(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "benches")
    from races import answers

    def check(distance):
        (tmp_path / "ours").write_text(f"id,distance\n0,{distance}\n")
        (tmp_path / "theirs").write_text("id,distance\n0,141.4216\n")
        answers.check(tmp_path / "ours", tmp_path / "theirs", is_octile=True)

    check(141.42135624)
    for wrong in (141.4340, -1, "nan", ""):
        with pytest.raises(AssertionError, match="wrong answer"):
            check(wrong)
