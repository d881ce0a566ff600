"""The races of the Python package, beside numba and other libraries. Each checks that its entrants agree."""
