"""The service that flags describe, for one command or for the daemon."""

from cloche import Limits
from cloche._ctl.connecting import expectations
from cloche._ctl.flags import TOOLS
from cloche._ctl.options import Options
from cloche._ctl.toolset import Loaded, Toolset
from cloche._daemon.refusals import Refusal
from cloche._daemon.reports import NotingTools
from cloche._daemon.service import Setup
from cloche.client._protocol import Json
from cloche.stores import SessionStore, open_store


def open_named_store(options: Options) -> SessionStore:
    try:
        store = open_store(options.store)
        store.load("probe")  # Redis is first reached by a command
    except OSError as error:
        raise OSError(f"cannot open the store: {error}") from None
    return store


def setup_of(
    options: Options, store: SessionStore, toolset: Toolset, limits: Limits, **others: object
) -> Setup:
    loaded, own = Loaded(toolset, NotingTools), expectations(options, whole=True)

    def mismatches(expected: Json) -> list[str]:
        found = []
        for flag, values in expected.items():
            if flag in own:
                found += [f"it has another {flag}, or none"] * (values != own[flag])
            elif flag in (each.name for each in TOOLS) and isinstance(values, list):
                lacking = [each for each in map(str, values) if loaded.lacks(flag, each)]
                found += [f"it was started without --{flag} {each}" for each in lacking]
            else:
                raise Refusal("bad_request", f"the body has no field {flag[:80]!r} of that type")
        return found

    flags = {"tools": toolset, "limits": limits._given}
    given: Json = others
    return Setup(store, loaded.tools, limits, options.secret("key"), flags, mismatches, **given)
