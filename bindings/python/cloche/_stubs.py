"""Tools as Python stubs. Names, keys and docstrings are always written as data, never as code."""

from collections.abc import Iterable, Sequence

from cloche._shapes import Field, Names, Record, Shape
from cloche._tools import Tool
from cloche._values import is_name

_INDENT = "    "
_HANDLE = "An object of the host. A script can only pass it back to a tool."


def _indented(lines: Iterable[str]) -> list[str]:
    return [_INDENT + line if line else line for line in lines]


def _escaped(line: str) -> str:
    return "".join(c if c.isprintable() and c != "\\" else repr(c)[1:-1] for c in line)


def _docstring(text: str) -> list[str]:
    body = "\n".join(map(_escaped, text.strip().split("\n"))).replace('"""', '\\"\\"\\"')
    closing = '\n"""' if "\n" in body else ' """' if body.endswith('"') else '"""'
    return f'"""{body}{closing}'.split("\n") if body else []


def _block(header: str, body: Sequence[str]) -> list[str]:
    return [header, *_indented(body)] if body else [f"{header} ..."]


def _function(tool: Tool, name: str, names: Names) -> list[str]:
    ending = "Calling it ends the script, with its result as the value." * tool._ends_run
    doc = "\n\n".join(filter(None, [tool._interface.doc, ending]))
    header = f"{'async ' * tool._is_async}def {name}{tool._interface.text(names)}:"
    return _block(header, _docstring(doc))


def _members(tools: Iterable[Tool], depth: int, names: Names) -> list[list[str]]:
    """The functions of one namespace, and the namespaces in it as classes."""
    groups: dict[str, list[Tool]] = {}
    for tool in tools:
        groups.setdefault(tool.name.split(".")[depth], []).append(tool)
    blocks = []
    for name, group in groups.items():
        if group[0].name.count(".") > depth:
            inner = [line for block in _members(group, depth + 1, names) for line in block]
            blocks.append(_block(f"class {name}:", inner))
        else:
            blocks.append(["@staticmethod"] * (depth > 0) + _function(group[0], name, names))
    return blocks


def _record(name: str, record: Record, names: Names) -> list[str]:
    def annotation(field: Field) -> str:
        text = field.shape.text(names, False)
        if field.is_required or record.cls is not None:
            return text if field.is_required else f"{text} = ..."
        return f"{names.imported('typing', 'NotRequired')}[{text}]"

    def entry(text: str, field: Field) -> str:
        return f"{text}  # {_escaped(' '.join(field.doc.split()))}" if field.doc else text

    fields = record.fields.items()
    if record.cls is not None:
        base = names.any_dict()
    else:
        base = names.imported("typing", "TypedDict")
        if not all(is_name(key) and not key.startswith("__") for key in record.fields):
            entries = [entry(f"{key!r}: {annotation(field)},", field) for key, field in fields]
            return [f"{name} = {base}({name!r}, {{", *_indented(entries), "})"]
    entries = [entry(f"{key}: {annotation(field)}", field) for key, field in fields if is_name(key)]
    return _block(f"class {name}({base}):", _docstring(record.doc) + entries)


def _declaration(name: str, shape: Shape, names: Names) -> list[str]:
    if isinstance(shape, Record):
        return _record(name, shape, names)
    return _block(f"class {name}:", _docstring(_HANDLE))


def _declarations(names: Names) -> list[list[str]]:
    """Writing one class may declare others, which then come before it."""
    blocks: list[list[str]] = []
    while unwritten := list(names.declared.values())[len(blocks) :]:
        blocks[:0] = [_declaration(name, shape, names) for name, shape in unwritten]
    return blocks


def _field_names(tools: Iterable[Tool]) -> list[str]:
    names = Names()
    _members(tools, 0, names)
    _declarations(names)
    records = [shape for _, shape in names.declared.values() if isinstance(shape, Record)]
    return [name for record in records for name in record.fields]


def _joined(blocks: Iterable[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def write_stubs(tools: Sequence[Tool], errors: Sequence[tuple[str, str]]) -> str:
    taken = [part for tool in tools for part in tool.name.split(".")]
    names = Names([*taken, *(name for name, _ in errors), *_field_names(tools)])
    functions = _members(tools, 0, names)
    classes = _declarations(names)
    imports = [
        f"from {module} import {', '.join(sorted(imported))}"
        for module, imported in sorted(names.imports.items())
    ]
    exceptions = [f"class {name}({base}): ..." for name, base in errors]
    text = _joined([imports, exceptions, *classes, *functions])
    return text and f"{text}\n"


def write_help(tool: Tool) -> str:
    """One tool under its full name, and then the classes that it uses."""
    names = Names()
    return _joined([_function(tool, tool.name, names), *_declarations(names)])
