"""The `weir` on an environment's PATH. It lies outside the package, so that starting it imports no NumPy."""

import os
import signal
import sys

PREFIX = os.path.join(os.path.dirname(os.path.abspath(__file__)), "weir", "prefix")
PROGRAM = os.path.join(PREFIX, "bin", "weir")


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])
