"""The `mazemill` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command line and exits with its status."""
    # Python's own handler only sets a flag, which nothing would look at until the command was over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run(["mazemill", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
