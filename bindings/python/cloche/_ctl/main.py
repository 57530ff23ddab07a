"""From the arguments to the exit code."""

import sys
from typing import Any

from cloche._ctl.commands import COMMANDS, STOPPED
from cloche._ctl.flags import Options, parse
from cloche._ctl.output import Output, quoted
from cloche._ctl.toolset import Loaded, named_toolset
from cloche.client import DaemonError

_FAILED, _USAGE = 1, 2
# What the user's flags, files and store can bring about.
_MISTAKES = (DaemonError, ImportError, OSError, ValueError)


def _serve_mcp(options: Options) -> int:
    import cloche.mcp

    toolset = named_toolset(options)
    given: dict[str, Any] = {
        "tools": lambda: Loaded(toolset).tools,
        "limits": options.limits(),
        "isolation": None if options.isolation == "none" else options.isolation,
    }
    if options.port is None:
        cloche.mcp.serve_stdio(**given)
    elif (token := options.token()) is None:
        raise ValueError("--port needs a token: set CLOCHE_TOKEN, or give --token-file")
    else:
        cloche.mcp.serve_http(port=options.port, token=token, **given)
    return 0


def _advice(error: DaemonError, options: Options) -> str:
    if error.code == "paused":
        session = f" --session={quoted(options.session)}" * (options.command != "poll")
        return f"Use clochectl approve, deny or interrupt{session}"
    if error.code in ("mismatch", "limit_too_high"):
        return "Restart the daemon with those flags, leave them out here, or add --no-daemon"
    if error.code == "unauthorized":
        return "Set CLOCHE_TOKEN, or give --token-file"
    if error.code in ("unreachable", "timeout") and error.cell and options.command != "poll":
        return f"The cell may have run. To find out: clochectl poll {error.cell}"
    if error.code == "unreachable":
        return "Start it with clochectl serve, or add --no-daemon"
    return ""


def _explain(error: Exception, options: Options) -> tuple[str, str]:
    """The code and the message."""
    if isinstance(error, DaemonError):
        return error.code, ". ".join(filter(None, [str(error), _advice(error, options)]))
    if isinstance(error, OSError) and error.filename is not None:
        return "usage", f"{error.filename}: {error.strerror}"
    return "usage", str(error)


def main() -> int:
    options = parse(sys.argv[1:])
    output = None if options.command == "mcp" else Output()
    try:
        if options.name is not None:
            if "session" in options.written and options.session != options.name:
                raise ValueError(f"two sessions are named: {options.session!r}, {options.name!r}")
            options.session = options.name
        if output is None:
            return _serve_mcp(options)
        code = COMMANDS[options.command](options, output)
    except KeyboardInterrupt:
        return STOPPED
    except _MISTAKES as error:
        cause, message = _explain(error, options)
        if output is None:
            print(f"clochectl: {message}", file=sys.stderr)
        else:
            output.note(f"clochectl: {message}")
            if options.json:
                output.json({"error": {"code": cause, "message": message}})
        return _USAGE
    if output.has_failed:
        output.note("clochectl: stdout could not be written")
        return code or _FAILED
    return code
