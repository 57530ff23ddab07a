"""The `run_code` tool of the frameworks that call tools by JSON.

Every call of a script pauses its session. The adapter hands the call to the framework, which
validates, gates and runs it, and resumes with the outcome. So a call for which the framework wants
an approval just stays pending, and the session can be dumped there.
"""

import base64
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import cloche
from cloche._wire import to_json
from cloche.integrations._shared import Settings

NAME = "run_code"
VERSION = 1  # of what the adapters keep in a framework's state
STILL_WAITING = "Not run: an earlier script was waiting for an approval. Send this one again."

Outcome = cloche.Return | cloche.Raise | cloche.Deny

_PURPOSE = (
    "Runs Python that calls the tools below. Do as much as you can in one script, and send one "
    "script at a time. Variables stay defined for your next script, also after an error."
)


class Spec(NamedTuple):
    """One of the framework's tools. `parameters` and `returns` are JSON Schemas."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    returns: Mapping[str, Any] | None = None


class Request(NamedTuple):
    """A pending call as a model would have made it: the framework's names, and JSON text."""

    id: str
    name: str
    arguments: str


async def _encode(**arguments: Any) -> str:
    return json.dumps(to_json(arguments), ensure_ascii=False)


def _is_json(call: cloche.Call) -> bool:
    """A call that is not goes straight to `_encode`, which raises the reason in the script."""
    try:
        to_json(dict(call.args))
    except (TypeError, ValueError):
        return False
    return True


def check_version(stored: Mapping[str, Any], what: str) -> None:
    if stored["version"] != VERSION:
        raise cloche.SnapshotError(f"a later release of cloche wrote this {what}")


class Toolbox:
    """Makes sessions whose scripts may call a framework's tools. It holds no session."""

    def __init__(self, specs: Iterable[Spec], settings: Settings) -> None:
        self.specs = list(specs)
        self._settings = settings
        self._tools = cloche.Tools()
        self._origins = {tool.name: (name, tool) for name, tool in map(self._add, self.specs)}
        self.description = f"{_PURPOSE}\n\n{settings.describe(self._tools)}"

    def _add(self, spec: Spec) -> tuple[str, cloche.Tool]:
        returns = spec.returns and f"The schema of its result: {json.dumps(spec.returns)}"
        doc = "\n\n".join(part for part in (spec.description, returns) if part)
        return spec.name, self._tools.add_schema(
            spec.name, spec.parameters, _encode, description=doc, pause=_is_json
        )

    def open(self, snapshot: str | None = None) -> cloche.Session:
        """A new session, or the one that `save` gave `snapshot` for."""
        key, options = self._settings.key, self._settings.options
        if not snapshot:
            return self._settings.session(self._tools)
        try:
            blob = base64.b64decode(snapshot, validate=True)
        except (TypeError, ValueError) as error:
            raise cloche.SnapshotError(f"the stored session is damaged: {error}") from None
        return cloche.Session.load(blob, tools=self._tools, key=key, **options)

    def save(self, session: cloche.Session) -> str:
        """A snapshot as text, which every framework's storage can hold."""
        return base64.b64encode(session.dump(key=self._settings.key)).decode()

    def request(self, call: cloche.Call) -> Request:
        name, tool = self._origins[call.name]
        # The tool restores the properties' original names, and `_encode` never waits.
        try:
            tool(**call.args).send(None)
        except StopIteration as encoded:
            return Request(call.id, name, encoded.value)
        raise AssertionError("_encode waited")

    def text(self, result: cloche.Result) -> str:
        return self._settings.text(result)
