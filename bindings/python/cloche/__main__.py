"""The `cloche` command, as a wheel installs it."""

import os
import sys

from cloche._native import run_command


def main() -> int:
    return run_command([os.fsencode(argument) for argument in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
