"""Around `Session.dump` and `load`: their error, their warning, keys, and pickling."""

from collections.abc import Callable, Sequence
from typing import Any

from cloche._session import Session
from cloche._tools import Pause, Tool, Tools

# A tool's function, name, pause, ends_run and whether it is async, or None for those of prompt().
ToolFields = tuple[Callable[..., Any], str, Pause, bool, bool] | None
PackedTools = tuple[list[ToolFields], Sequence[Any], Sequence[Any]]


class SnapshotError(Exception):
    """A session could not be dumped or forked, or a blob could not be loaded."""

    __module__ = "cloche"


class DroppedHandleWarning(UserWarning):
    """`Session.dump` left out handles to objects of the host, which cannot be saved."""

    __module__ = "cloche"

    def __init__(self, variables: Sequence[str], calls: Sequence[str] = (), /) -> None:
        super().__init__(variables, calls)
        self.variables = list(variables)
        """The names of the variables that held one, at any depth."""
        self.calls = list(calls)
        """The ids of the pending calls that have one among their arguments."""

    def __str__(self) -> str:
        places = [*self.variables, *(f"the pending call {call}" for call in self.calls)]
        return (
            "handles to host objects cannot be saved, and the loaded session cannot use those in: "
            + ", ".join(places)
        )


def key_bytes(key: bytes | str | None) -> bytes | None:
    if key is None:
        return None
    if not isinstance(key, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"key must be bytes or str, not {type(key).__name__}")
    if not key:
        raise ValueError("key is empty: give a secret, or None for no key")
    return key.encode() if isinstance(key, str) else bytes(key)


def pack_tools(tools: Tools) -> PackedTools:
    """All that defines them, and nothing that they have worked out since."""
    fields: list[ToolFields] = [
        None if t in tools._lookups else (t._function, t._name, t._pause, t._ends_run, t._is_async)
        for t in tools
    ]
    return fields, tools._errors, tools._propagate


def unpickle_session(cls: Any, blob: bytes, packed: PackedTools, options: dict[str, Any]) -> Any:
    """Stored pickles name this function, so it keeps its name and its parameters."""
    fields, errors, propagate = packed
    tools = Tools(errors=errors, propagate=propagate)
    for each in fields:
        if each is None:
            from cloche._prompt import _add_lookups

            _add_lookups(tools)
        else:
            added = Tool(*each[:4])
            added._is_async = each[4]
            tools.add(added)
    return (cls or Session).load(blob, tools=tools, **options)
