"""The races that `compare.py` runs. Each checks that its entrants agree."""
