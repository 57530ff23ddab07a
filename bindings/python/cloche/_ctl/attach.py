"""A person's REPL in a session that others may be using."""

import contextlib
import os
import re
import signal
import sys
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle

import cloche
from cloche._ctl.commands import stopping_on
from cloche._ctl.connecting import connect
from cloche._ctl.options import Options
from cloche._ctl.output import Output
from cloche.client import Cell, Client, DaemonError
from cloche.client._protocol import Json, new_cell_id
from cloche.stores import FileStore

_INDENT = "    "
_UNFINISHED = re.compile(
    "was never closed|unterminated triple-quoted|expected an indented block|unexpected EOF"
    "|expected 'except' or 'finally'"
)


def is_complete(text: str) -> bool:
    """Whether Enter runs it. As in Python's REPL, a block ends at a blank line."""
    last = text.rpartition("\n")[2]
    if last.endswith("\\") or last.lstrip().startswith("@"):
        return False
    try:
        cloche.compile(text)
    except SyntaxError as error:
        found = _UNFINISHED.search(error.msg)
        return found is None or (found[0].startswith("expected") and not last.strip())
    if not last.strip() or not last[0].isspace():
        return True
    # The line is indented inside a block, or only inside brackets or quotes.
    with contextlib.suppress(SyntaxError):
        cloche.compile(f"{text}\n{last[: len(last) - len(last.lstrip())]}pass")
        return False
    return True


class _Names(Completer):
    def __init__(self, client: Client) -> None:
        self._client = client

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.current_line_before_cursor
        typed = re.split(r"[^\w.]", text)[-1]
        with contextlib.suppress(DaemonError):
            for name in self._client.complete(text):
                yield Completion(name, -len(typed))


def _history() -> History:
    try:
        path = FileStore().directory.with_name("history")
        path.touch(0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _keys(session: "PromptSession[str]") -> KeyBindings:
    keys, buffer = KeyBindings(), session.default_buffer

    @keys.add("enter", filter=Condition(lambda: session.layout.current_buffer is buffer))
    def enter(_: KeyPressEvent) -> None:
        if is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            opens_block = buffer.document.current_line_before_cursor.rstrip().endswith(":")
            buffer.newline()
            buffer.insert_text(_INDENT * opens_block)

    @keys.add("tab", filter=Condition(lambda: not buffer.document.current_line.strip()))
    def indent(_: KeyPressEvent) -> None:
        buffer.insert_text(_INDENT)

    return keys


class _Repl:
    def __init__(self, client: Client, options: Options, output: Output) -> None:
        self._client = client
        self._options = options
        self._output = output
        terminal = create_output(open(output.stdout, "w", encoding="utf-8", closefd=False))  # noqa: SIM115
        self._questions: PromptSession[str] = PromptSession(output=terminal)
        self._entries: PromptSession[str] = PromptSession(
            ">>> ",
            multiline=True,
            prompt_continuation="... ",
            history=_history(),
            completer=_Names(client),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            output=terminal,
        )
        self._entries.key_bindings = _keys(self._entries)

    def take_turn(self) -> None:
        """Raises EOFError at Ctrl-D."""
        try:
            code = self._entries.prompt()
        except KeyboardInterrupt:
            if not self._entries.default_buffer.text and self._describe()["cells"]:
                self._client.interrupt()
                self._output.note("Interrupted the cell that was running.")
            return
        if not code.strip():
            return
        try:
            pending = self._run(code)
        except DaemonError as error:
            if error.code != "paused":
                raise
            self._output.note("That did not run, because another cell waits for a decision.")
            pending = self._describe()["pending"]
        while pending:
            pending = self._ask(pending[0])

    def _describe(self) -> Json:
        return self._client._carry_out(self._client._describe())

    def _run(self, code: str) -> list[Json]:
        id, limits = new_cell_id(), self._options.limits()
        with stopping_on(self._client, id, signal.SIGINT):
            cell = self._client.run(code, limits=limits, id=id, on_print=self._output.write)
        return self._show(cell)

    def _ask(self, call: Json) -> list[Json]:
        self._output.pending([call])
        answer = self._questions.prompt("Approve it? [yes/no/later] ").strip().lower()
        if answer not in ("y", "yes", "n", "no"):
            return []
        client, id = self._client, new_cell_id()
        decision = {"action": "approve" if answer.startswith("y") else "deny"}
        with stopping_on(client, id, signal.SIGINT):
            plan = client._decide([call["id"]], decision, id, self._output.write, None)
            return self._show(client._carry_out(plan))

    def _show(self, cell: Cell) -> list[Json]:
        if cell.status != "paused":
            self._output.outcome(cell)
        self._output.end_line("stdout")
        self._output.end_line("stderr")
        return list(cell.json["pending"])


def attach(options: Options, output: Output) -> int:
    if not (sys.stdin and sys.stdin.isatty() and os.isatty(output.stdout)):
        raise ValueError("attach needs a terminal: use run for code from a pipe")
    client = connect(options, output)
    try:
        found = client._carry_out(client._describe())
    except DaemonError as error:
        if error.code != "no_session":
            raise
        found = client.run("").json
    output.note(f"Attached to {client.session!r}. Ctrl-C interrupts, and Ctrl-D detaches.")
    output.names(found["variables"])
    output.pending(found["pending"])
    repl = _Repl(client, options, output)
    while True:
        try:
            repl.take_turn()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return 0
        except DaemonError as error:
            output.note(f"clochectl: {error}")
