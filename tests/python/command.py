"""Runs the command that the package installs."""

import subprocess
import sys


def command(words, folder):
    subprocess.run([sys.executable, "-m", "mazemill", *words.split(), "--quiet"], cwd=folder, check=True)
