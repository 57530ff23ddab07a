"""A cell while this process has it, and its record afterwards.

A record has the `session`, the `report`, the `output` in the order it came, the `digest` of the
request, and a `refusal` if there was one. Until the cell is done, `until` says when its daemon is
presumed dead.
"""

import asyncio
import bisect
import contextlib
import io
import itertools
import math
import time
from collections.abc import Iterable

from cloche._daemon.refusals import Refusal
from cloche._daemon.reports import blank_report, stopped_report
from cloche.client._protocol import Json, is_done

# [stream, text] pairs
Output = list[list[str]]

_SMALL_PIECE = 2048
# After so many changes of stream, the rest of each comes in one piece when the cell is done.
_MOST_SWITCHES = 20_000
_LOST = (
    "the daemon ended before it had recorded this cell's result. The cell may have run, in part or"
    " in whole: look at the session's variables before repeating it"
)


def _cut(output: Iterable[list[str]], start: int, most: float) -> Output:
    """At most `most` characters from `start` on, with the neighbours of one stream joined."""
    kept: Output = []
    for stream, pieces in itertools.groupby(output, lambda piece: piece[0]):
        whole = "".join(text for _, text in pieces)
        text, start = whole[start:], max(start - len(whole), 0)
        if len(text) >= most:
            return [*kept, [stream, text[: int(most)]]]
        if text:
            kept.append([stream, text])
            most -= len(text)
    return kept


def _with_prints(report: Json, output: Output) -> Json:
    streams = ("stdout", "stderr")
    return report | {name: "".join(text for at, text in output if at == name) for name in streams}


def _streamed(report: Json, since: int, output: Output) -> Json:
    return report | {"output": output, "next": since + sum(len(text) for _, text in output)}


def report_in(record: Json, since: int | None) -> Json:
    """What a client gets. With `since`, it has the output that follows so many characters."""
    if "refusal" in record:
        raise Refusal(**record["refusal"])
    report: Json = record["report"]
    if not is_done(report) and record["until"] < time.time():
        report = stopped_report(_with_prints(report, record["output"]), "crash", _LOST)
    elif not is_done(report) and since is None:
        report = _with_prints(report, record["output"])
    if since is None:
        return report
    return _streamed(report, since, _cut(record["output"], since, math.inf))


class LiveCell:
    """It is also its cell's `on_print`."""

    _any_thread = True

    def __init__(self, id: str, session: str, digest: str) -> None:
        self.id = id
        self.session = session
        self.digest = digest
        self.status = "queued"
        self.is_accepted = False
        self.is_released = False  # with no `final`, it was a repeat of a recorded request
        self.is_stopping = False
        self.holds_session = False
        self.has_kept_flags = False
        self.final: Json | None = None  # the record, once clients may see it
        self.work: asyncio.Task[Json] | None = None
        self._pieces = [("stdout", "", 0)]  # each with the number of characters before it
        self._switches = 0
        self._held_back = {"stdout": io.StringIO(), "stderr": io.StringIO()}
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._printed = asyncio.Event()
        self._is_print_awaited = False

    @property
    def printed(self) -> int:
        _, text, start = self._pieces[-1]
        return start + len(text)

    def __call__(self, stream: str, text: str) -> None:
        """Takes a print, in the engine's thread. The script must not choose what this costs."""
        last_stream, last_text, start = self._pieces[-1]
        self._switches += stream != last_stream
        if self._switches > _MOST_SWITCHES:
            self._held_back[stream].write(text)
            return
        if stream == last_stream and len(last_text) < _SMALL_PIECE:
            self._pieces[-1] = stream, last_text + text, start
        else:
            self._pieces.append((stream, text, start + len(last_text)))
        if self._is_print_awaited:
            self._is_print_awaited = False
            self._loop.call_soon_threadsafe(self._wake_readers)

    def announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        self._wake_readers()

    async def changed(self) -> None:
        await self._changed.wait()

    async def wait(self, seconds: float, since: int | None) -> None:
        """Until the cell is done or, with `since`, has printed more than that."""

        async def news() -> None:
            while not self.is_released:
                if since is None:
                    await self.changed()
                    continue
                self._is_print_awaited = True
                if self.printed > since:
                    # Most cells end soon after they print, and the rest get fewer, larger answers.
                    await self.wait(0.05, None)
                    return
                await self._printed.wait()

        if seconds > 0 and not self.is_released:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(news(), seconds)

    def record(self, most: float = math.inf) -> Json:
        """The record so far, with the first `most` characters of output."""
        output = self._output(0, most)
        if self.work is not None and self.work.done():
            output += _cut(
                ([name, rest.getvalue()] for name, rest in self._held_back.items()), 0, most
            )
        report = blank_report(self.id, self.session, self.status)
        return {"session": self.session, "digest": self.digest, "report": report, "output": output}

    def report(self, since: int | None) -> Json:
        if self.final is not None:
            return report_in(self.final, since)
        report = blank_report(self.id, self.session, self.status)
        if since is None:
            return _with_prints(report, self._output(0))
        return _streamed(report, since, self._output(since))

    def _output(self, since: int, most: float = math.inf) -> Output:
        first = bisect.bisect_right(self._pieces, since, key=lambda piece: piece[2]) - 1
        pieces = self._pieces[first:]
        return _cut(([stream, text] for stream, text, _ in pieces), since - pieces[0][2], most)

    def _wake_readers(self) -> None:
        self._printed.set()
        self._printed = asyncio.Event()
