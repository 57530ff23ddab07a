"""An MCP server's tools as a namespace."""

import asyncio
import base64
import builtins
import contextlib
import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

from mcp import types

from cloche import Session, Tool, Tools
from cloche._tools import Pause
from cloche._values import identifier
from cloche._wire import to_json
from cloche.mcp._config import Config, read_servers
from cloche.mcp._connection import Connection, submit


class Connections:
    """The servers that one call added. They stay connected until `close`, or the program's end."""

    def __init__(self, connections: Iterable[Connection]) -> None:
        self._connections = list(connections)

    def close(self) -> None:
        """Disconnects, and ends the servers that were started. A client that came open stays open."""
        for closing in [submit(each.close()) for each in self._connections]:
            closing.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def add_servers(tools: Tools, config: Config, *, pause: Pause = False) -> Connections:
    """Adds each server of an `mcpServers` file, or of its dict, as a namespace. Blocks meanwhile.

    Raises ValueError for a bad config and ConnectionError for a server that cannot be reached,
    and then adds nothing.
    """
    servers = read_servers(config)
    # A server that is called "time" must not hide the module.
    namespaces = _identifiers(servers, {*Session().complete("import "), *dir(builtins)})
    opened = {namespaces[name]: Connection(name, server) for name, server in servers.items()}
    connections = Connections(opened.values())
    listings = {name: submit(each.list_tools()) for name, each in opened.items()}
    try:
        made = [_tools_of(opened[name], listings[name].result(), name, pause) for name in opened]
        tools.add(*(each for namespace in made for each in namespace))
    except BaseException:
        connections.close()
        raise
    return connections


async def add_server(
    tools: Tools, server: object, namespace: str | None, pause: Pause
) -> Connections:
    connection = Connection(namespace or "mcp", server)
    try:
        listed = await asyncio.wrap_future(submit(connection.list_tools()))
        tools.add(*_tools_of(connection, listed, namespace, pause))
    except BaseException:
        await asyncio.wrap_future(submit(connection.close()))
        raise
    return Connections([connection])


def _identifiers(names: Collection[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """A different identifier for each name, whatever their order. One that is already one stays."""
    taken, chosen = set(reserved), {}
    for name in sorted(names, key=lambda name: (identifier(name) != name, name)):
        candidate = identifier(name)
        while candidate in taken:
            candidate += "_"
        taken.add(candidate)
        chosen[name] = candidate
    return chosen


def _tools_of(
    connection: Connection, listed: list[types.Tool], namespace: str | None, pause: Pause
) -> list[Tool]:
    names = _identifiers([each.name for each in listed])
    prefix = f"{namespace}." if namespace else ""
    return [_tool_of(connection, each, prefix + names[each.name], pause) for each in listed]


def _tool_of(connection: Connection, listed: types.Tool, name: str, pause: Pause) -> Tool:
    output = listed.output_schema
    is_wrapped = output is not None and _is_wrapper(output)
    if output is not None and is_wrapped:
        output = {**output, "$ref": "#/properties/result"}

    async def call(**arguments: Any) -> Any:
        result = await asyncio.wrap_future(submit(connection.call(listed.name, to_json(arguments))))
        if result.is_error:
            texts = [part.text for part in result.content if isinstance(part, types.TextContent)]
            raise RuntimeError("\n".join(texts) or result.structured_content or f"{name} failed")
        value = result.structured_content
        if value is None:
            values = [_value_of(part) for part in result.content]
            return values if len(values) > 1 else values[0] if values else None
        return value.get("result", value) if is_wrapped and isinstance(value, dict) else value

    def made(schema: Mapping[str, Any], output_schema: Mapping[str, Any] | None) -> Tool:
        description = listed.description or listed.title
        return Tools().add_schema(
            name, schema, call, description=description, output_schema=output_schema, pause=pause
        )

    try:
        return made(listed.input_schema, output)
    except (AttributeError, RecursionError, TypeError, ValueError):
        # One malformed schema must not cost the server's other tools. The server still checks.
        return made({}, None)


def _is_wrapper(schema: Mapping[str, Any]) -> bool:
    """Whether it is {"result": ...}, in which servers put a result that is not an object."""
    properties = schema.get("properties")
    return isinstance(properties, dict) and list(properties) == ["result"] == schema.get("required")


def _value_of(part: types.ContentBlock) -> Any:
    if isinstance(part, types.TextContent):
        if part.text.lstrip().startswith(("{", "[")):
            with contextlib.suppress(ValueError, RecursionError):
                return json.loads(part.text)
        return part.text
    fields = part.model_dump(mode="json", exclude_none=True, exclude={"meta", "annotations"})
    fields |= fields.pop("resource", {})
    for key in fields.keys() & {"data", "blob"}:
        fields["data"] = base64.b64decode(fields.pop(key))
    return fields
