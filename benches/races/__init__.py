"""The races that `compare.py` runs. Those of the command need only Python's standard library."""
