"""The `qnnlint` that pip installs, and `python -m qnnlint`: becomes the real command."""

import os
import sys

from . import _native


def main() -> None:
    os.execve(_native.command(), ["qnnlint", *sys.argv[1:]], _native.environment())


if __name__ == "__main__":
    main()
