"""Runs the cells of comparison.cpp on CPython, each after the script that the argument names.

A request is a line with a size, then a cell of that many bytes. Its reply, in the same form, is what
the cell printed.
"""

import io
import resource
import signal
import sys
import traceback
import warnings
from functools import partial
from pathlib import Path
from types import CodeType

CPU_SECONDS_PER_CELL = 1
MEMORY = 2 << 30


def printed_by(script: CodeType, cell: bytes) -> str:
    printed = io.StringIO(newline="")
    # A finalizer that runs during a later cell still prints here.
    variables = {"__name__": "__main__", "print": partial(print, file=printed)}
    try:
        exec(script, variables)  # noqa: S102
        exec(cell, variables)  # noqa: S102
    except MemoryError:
        raise
    except BaseException:  # noqa: BLE001
        print(traceback.format_exc().replace("\n", " "), file=printed)
    return printed.getvalue()


def main() -> None:
    if sys.implementation.name != "cpython" or sys.version_info[:2] != (3, 14):
        return
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    warnings.simplefilter("ignore")
    # What finalizers raise belongs to no cell.
    sys.unraisablehook = lambda _: None
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    script = compile(Path(sys.argv[1]).read_bytes(), "script", "exec")
    replies.write(b"!")
    replies.flush()
    while header := requests.readline():
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_PER_CELL)
        reply = printed_by(script, requests.read(int(header))).encode(errors="surrogatepass")
        replies.write(b"%d\n%b" % (len(reply), reply))
        replies.flush()


if __name__ == "__main__":
    main()
