"""Reads the `mcpServers` JSON that MCP clients share."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mcp import StdioServerParameters

Config = str | os.PathLike[str] | Mapping[str, Any]

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[]}])')
_TYPES = {"command": ("stdio",), "url": ("http", "streamablehttp")}


@dataclass(frozen=True)
class Endpoint:
    """A streamable-HTTP server."""

    url: str
    headers: dict[str, str] = field(repr=False)


def read_servers(config: Config) -> dict[str, StdioServerParameters | Endpoint]:
    """The servers that are not disabled. A ValueError names the file, the server and the cause."""
    where = "the MCP config" if isinstance(config, Mapping) else os.fspath(config)
    try:
        document = config if isinstance(config, Mapping) else _parse(Path(config).read_bytes())
        is_object = isinstance(document, Mapping)
        entries = document.get("mcpServers", document.get("servers")) if is_object else None
        if not isinstance(entries, Mapping):
            raise ValueError('expected {"mcpServers": {"NAME": {...}}}')  # noqa: TRY004
        servers = {}
        source = where
        for name, entry in entries.items():
            where = f"{source}, server {name!r}"
            if not _is_disabled(entry):
                servers[name] = read_server(entry)
        return servers
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def read_server(entry: Mapping[str, Any]) -> StdioServerParameters | Endpoint:
    """One entry. Errors quote none of its values, which may be secrets."""
    given = [key for key in _TYPES if entry.get(key) is not None]
    if len(given) != 1:
        raise ValueError('give either "command" or "url"')
    key = given[0]
    kind = entry.get("type") or _TYPES[key][0]
    if re.sub("[-_]", "", str(kind).lower()) not in _TYPES[key]:
        raise ValueError(f'with "{key}", "type" must be "{_TYPES[key][0]}", not {kind!r}')
    target = _text(entry[key], f'"{key}"').strip()
    if not target:
        raise ValueError(f'"{key}" is empty')
    if key == "url":
        parts = urlsplit(target)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError('"url" must start with http:// or https:// and a host')
        headers = {name: text.strip() for name, text in _table(entry, "headers").items()}
        for name, text in headers.items():
            if not (text.isascii() and text.isprintable()):
                raise ValueError(f"the header {name!r} must be one line of ASCII")
        return Endpoint(target, headers)
    args = [] if entry.get("args") is None else entry["args"]
    _expect(args, (list, tuple), '"args" must be a list')
    return StdioServerParameters(
        command=os.path.expanduser(target),
        args=[_text(arg, 'each of "args"') for arg in args],
        env=_table(entry, "env"),
        cwd=os.path.expanduser(_text(entry["cwd"], '"cwd"')) if entry.get("cwd") else None,
    )


def _expect(value: object, classes: type | tuple[type, ...], problem: str) -> None:
    if not isinstance(value, classes):
        raise ValueError(problem)  # noqa: TRY004 - the fault is in the file's data


def _is_disabled(entry: Any) -> bool:
    _expect(entry, Mapping, "must be an object")
    _expect(entry.get("disabled"), (bool, type(None)), '"disabled" must be true or false')
    return bool(entry.get("disabled"))


def _text(value: object, what: str) -> str:
    def expanded(found: re.Match[str]) -> str:
        name, default = found.groups()
        if default is None and name not in os.environ:
            raise ValueError(f"{what} uses the environment variable {name}, which is not set")
        return os.environ.get(name) or default or ""

    _expect(value, (str, int, float), f"{what} must be a string")
    return _VARIABLE.sub(expanded, value) if isinstance(value, str) else json.dumps(value)


def _table(entry: Mapping[str, Any], key: str) -> dict[str, str]:
    table = {} if entry.get(key) is None else entry[key]
    _expect(table, Mapping, f'"{key}" must be an object')
    return {name: _text(value, f'{name!r} in "{key}"') for name, value in table.items()}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table


def _parse(data: bytes) -> Any:
    encoding = json.detect_encoding(data)
    try:
        text = re.sub("\r\n?", "\n", data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise ValueError(f"line {line} is not {encoding.upper()}: save the file as UTF-8") from None
    if not text.strip():
        raise ValueError("the file is empty")
    # Editors allow comments and a last comma here. Blanking them keeps the positions in errors.
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=str)
    except json.JSONDecodeError as error:
        at = f"line {error.lineno}, column {error.colno}"
        found = ascii(text[error.pos]) if error.pos < len(text) else "the end of the file"
        raise ValueError(f"not JSON at {at}, which has {found}: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
