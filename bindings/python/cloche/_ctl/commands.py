"""The commands. Each gives its exit code."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator

from cloche._ctl.connecting import connect
from cloche._ctl.options import Options
from cloche._ctl.output import Output, quoted
from cloche._ctl.source import read_code, read_inputs
from cloche.client import Cell, Client, DaemonError
from cloche.client._protocol import STOPPED, UNFINISHED, Json, new_cell_id
from cloche.client._transport import Request

_CANCEL_GAP = 0.05


@contextlib.contextmanager
def stopping_on(client: Client, cell: str, *signals: int) -> Iterator[None]:
    """Has a signal stop one cell, whose result then comes as usual. A second ends the process."""
    is_over = has_asked = False

    def cancel() -> None:
        while not is_over:  # the cell may be yet to arrive
            with contextlib.suppress(DaemonError):
                client.interrupt(cell)
                return
            time.sleep(_CANCEL_GAP)

    def on_signal(*_: object) -> None:
        nonlocal has_asked
        if has_asked:
            os._exit(STOPPED)
        has_asked = True
        threading.Thread(target=cancel, daemon=True).start()

    heeded = [each for each in signals if signal.getsignal(each) != signal.SIG_IGN]
    earlier = [signal.signal(each, on_signal) for each in heeded]
    try:
        yield
    finally:
        is_over = True
        for each, handler in zip(heeded, earlier):
            signal.signal(each, handler)


def _stoppable(client: Client, cell: str) -> contextlib.AbstractContextManager[None]:
    return stopping_on(client, cell, signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _show(cell: Cell, options: Options, output: Output) -> int:
    if options.json:
        output.json(cell.json)
    elif not cell.done:
        output.note(f"The cell {cell.id} is {cell.status}.")
    else:
        output.outcome(cell)
        if cell.ok:
            output.names(cell.variables)
        elif cell.status == "paused":
            ids = " ".join(call["id"] for call in cell.json["pending"])
            output.note(f"Next: clochectl approve|deny --session={quoted(cell.session)} {ids}")
    return int(cell.json["exit_code"]) if cell.done else UNFINISHED


def _run(options: Options, output: Output) -> int:
    code, inputs, id = read_code(options), read_inputs(options), options.id or new_cell_id()
    client, on_print = connect(options, output), None if options.json else output.write
    with _stoppable(client, id):
        cell = client.run(
            code, inputs, limits=options.limits(), fork=bool(options.fork), id=id, on_print=on_print
        )
    return _show(cell, options, output)


def _fire(options: Options, output: Output) -> int:
    code, inputs = read_code(options), read_inputs(options)
    client = connect(options, output)
    id = client.fire(code, inputs, limits=options.limits(), fork=bool(options.fork), id=options.id)
    return _tell(options, output, {"id": id, "session": client.session}, [id])


def _poll(options: Options, output: Output) -> int:
    cell = connect(options, output).poll(options.cell, wait=None if options.wait else 0)
    if not options.json:
        output.write("stdout", cell.stdout)
        output.write("stderr", cell.stderr)
    return _show(cell, options, output)


def _decide(options: Options, output: Output) -> int:
    client, id = connect(options, output), new_cell_id()
    decision = {"action": options.command} | ({"why": options.why} if options.why else {})
    on_print = None if options.json else output.write
    with _stoppable(client, id):
        cell = client._carry_out(
            client._decide(options.calls or None, decision, id, on_print, None)
        )
    return _show(cell, options, output)


def _tell(options: Options, output: Output, answer: Json, lines: list[str]) -> int:
    if options.json:
        output.json(answer)
    else:
        output.write("stdout", "".join(f"{line}\n" for line in lines))
    return 0


def _interrupt(options: Options, output: Output) -> int:
    had_cell = connect(options, output).interrupt(options.cell)
    if not had_cell and not options.json:
        output.note("No cell was under way.")
    return _tell(options, output, {"interrupted": had_cell}, [])


def _list(options: Options, output: Output) -> int:
    answer = connect(options, output)._exchange(Request("GET", "/v1/sessions"))
    return _tell(options, output, answer, [each["id"] for each in answer["sessions"]])


def _variables(options: Options, output: Output) -> int:
    client = connect(options, output)
    answer = client._carry_out(client._describe())
    _tell(
        options, output, answer, [f"{name}\t{text}" for name, text in answer["variables"].items()]
    )
    if not options.json:
        output.pending(answer["pending"])
    return 0


def _fork(options: Options, output: Output) -> int:
    connect(options, output).fork(options.new_id)
    return _tell(options, output, {"id": options.new_id}, [])


def _remove(options: Options, output: Output) -> int:
    names = [*dict.fromkeys(options.names or ())]
    if "session" in options.written or ("session" in options.named and not names):
        names += [options.session] * (options.session not in names)
    if not names:
        raise ValueError("name the session to remove")
    client, failures = connect(options, output), []
    for client.session in names:
        try:
            client.delete()
        except DaemonError as error:
            failures.append(error)
    if failures:
        failures[0].args = ("; ".join(map(str, failures)),)
        raise failures[0]
    return _tell(options, output, {"removed": names}, [])


def _require(command: str, extra: str, *modules: str) -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, modules)):
        raise ImportError(f"{command} needs: pip install 'cloche[{extra}]'")


def _attach(options: Options, output: Output) -> int:
    _require("attach", "attach", "prompt_toolkit")
    from cloche._ctl.attach import attach

    return attach(options, output)


def _serve(options: Options, output: Output) -> int:
    _require("serve", "daemon", "starlette", "uvicorn")
    from cloche._ctl.serving import serve

    serve(options)
    return 0


def _serve_mcp(options: Options, output: Output) -> int:
    import cloche.mcp  # noqa: F401 - it names what is missing
    from cloche._ctl.mcp_server import serve

    serve(options, output)
    return 0


COMMANDS: dict[str, Callable[[Options, Output], int]] = {
    "run": _run,
    "fire": _fire,
    "poll": _poll,
    "interrupt": _interrupt,
    "approve": _decide,
    "deny": _decide,
    "attach": _attach,
    "ls": _list,
    "vars": _variables,
    "fork": _fork,
    "rm": _remove,
    "serve": _serve,
    "mcp": _serve_mcp,
}
