"""From the arguments to the exit code."""

import sys

from cloche._ctl.commands import COMMANDS
from cloche._ctl.options import Options, parse
from cloche._ctl.output import Output, quoted
from cloche.client import DaemonError
from cloche.client._protocol import FAILED, STOPPED, USAGE

# What the user's flags, files and store can bring about.
_MISTAKES = (DaemonError, ImportError, OSError, ValueError)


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
    output = Output()
    try:
        if options.name is not None:
            if "session" in options.written and options.session != options.name:
                raise ValueError(f"two sessions are named: {options.session!r}, {options.name!r}")
            options.session = options.name
        code = COMMANDS[options.command](options, output)
    except KeyboardInterrupt:
        return STOPPED
    except _MISTAKES as error:
        cause, message = _explain(error, options)
        output.note(f"clochectl: {message}")
        if options.json:
            output.json({"error": {"code": cause, "message": message}})
        return USAGE
    if output.has_failed:
        output.note("clochectl: stdout could not be written")
        return code or FAILED
    return code
