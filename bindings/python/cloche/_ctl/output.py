"""What a command writes."""

import contextlib
import json
import os
import select
import sys

from cloche.client import Cell
from cloche.client._protocol import Json

_MOST_NAMES = 30


def quoted(text: str) -> str:
    """For a shell."""
    import shlex

    return shlex.quote(text)


class Output:
    """Takes stdout for itself. What else the process or its children write there goes to stderr."""

    def __init__(self) -> None:
        for descriptor in range(3):  # one that is closed would be taken by the next file
            try:
                os.fstat(descriptor)
            except OSError:
                os.open(os.devnull, os.O_RDWR)
        self.stdout = os.dup(1)
        self.has_failed = False
        self._is_mid_line = {"stdout": False, "stderr": False}
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def write(self, stream: str, text: str) -> None:
        """As UTF-8, whatever the locale. A reader that has gone does not stop the cell."""
        descriptor = self.stdout if stream == "stdout" else 2
        data = memoryview(text.encode(errors="backslashreplace"))
        if text:
            self._is_mid_line[stream] = not text.endswith("\n")
        try:
            while data:
                select.select([], [descriptor], [])
                with contextlib.suppress(BlockingIOError):
                    data = data[os.write(descriptor, data) :]
        except OSError:
            self.has_failed = self.has_failed or stream == "stdout"

    def line(self, text: str, stream: str = "stdout") -> None:
        self.end_line(stream)
        self.write(stream, f"{text}\n")

    def end_line(self, stream: str) -> None:
        self.write(stream, "\n" * self._is_mid_line[stream])

    def note(self, text: str) -> None:
        if text:
            self.line(text, "stderr")

    def json(self, answer: Json) -> None:
        self.line(json.dumps(answer))

    def outcome(self, cell: Cell) -> None:
        """All that follows the prints of a cell that is done."""
        if cell.json["value"] not in (None, "None"):
            self.line(cell.json["value"])
        if cell.status == "paused":
            self.pending(cell.json["pending"])
            return
        trace = (cell.json["error"] or {}).get("traceback", "")
        if trace.count('\n  File "') > 1:  # the summary has only the last line
            self.note(trace.removesuffix("\n"))
        self.note(cell.json["summary"])

    def names(self, variables: dict[str, str] | None) -> None:
        listed = [f"{name} ({summary})" for name, summary in (variables or {}).items()]
        if len(listed) > _MOST_NAMES:
            listed = [*listed[-_MOST_NAMES:], f"and {len(listed) - _MOST_NAMES} more"]
        self.note(f"Defined: {', '.join(listed)}." if listed else "")

    def pending(self, calls: list[Json]) -> None:
        for call in calls:
            self.note(
                f"Waiting for approval: {call['text']} at line {call['line']}, id {call['id']}"
            )
