"""The `mtbo` command."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # A config's Python classes run in children of this very interpreter.
    os.environ.setdefault("MTBO_PYTHON", sys.executable)
    # Python's own handlers would wait until the command has ended.
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    return _core.run_command([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
