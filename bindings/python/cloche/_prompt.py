"""What a model is told about the sandbox, and the tools with which it finds out the rest."""

import re
from collections.abc import Iterable, Iterator

from cloche._limits import Limits, merged_fields
from cloche._session import Session
from cloche._shapes import Names
from cloche._stubs import write_help, write_stubs
from cloche._tools import Tool, Tools, tool

# Tokenizers differ, and code is denser than prose, so this errs toward too many tokens.
_BYTES_PER_TOKEN = 3
_LONGEST_SUMMARY = 200
_MOST_QUERY_WORDS = 20

_SANDBOX = (
    "Your code runs as Python 3.14 in a sandbox with no files, network or packages. You get back "
    "what it prints and the value of its last expression."
)
_TOOLS = (
    "These tools are already defined. Await the async ones, which works at the top level. The "
    "classes that they take and give only describe data: pass plain dicts."
)
_LOOKUPS = "To find a tool, run search_tools(query). Before you call it, print describe_tool(name)."


def _size(count: float) -> str:
    return f"{count / 2**20:g} MB" if count >= 2**20 else f"{count} bytes"


def _limits_text(limits: Limits | None) -> str:
    time, wall, memory, output, tool_calls, _, steps = merged_fields(limits)
    parts = [
        time is not None and f"{time:g} s of running",
        wall is not None and f"{wall:g} s with waits",
        memory is not None and f"{_size(memory)} of memory",
        output is not None and f"{_size(output)} of output",
        tool_calls is not None and f"{tool_calls} tool calls",
        steps is not None and f"{steps} steps",
    ]
    listed = ", ".join(part for part in parts if part)
    return listed and f"Limits on each run: {listed}."


def _modules_text(modules: Iterable[str] | None) -> str:
    names = Session(modules=modules).complete("import ")
    return f"Modules: {', '.join(names)}." if names else "No library module can be imported."


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}{fence}"


def _overviews(tools: list[Tool]) -> Iterator[str]:
    """Lists of what there is, from the longest to the shortest."""
    groups: dict[str, list[str]] = {}
    for each in tools:
        namespace, _, name = each.name.rpartition(".")
        groups.setdefault(namespace or "top level", []).append(name)
    yield "Tools, by namespace:\n" + "\n".join(
        f"- {namespace}: {', '.join(names)}" for namespace, names in groups.items()
    )
    counts = [f"{namespace} ({len(names)})" for namespace, names in groups.items()]
    shown = len(counts)
    while shown:
        yield f"Tools, by namespace: {', '.join(counts[:shown])}{', ...' * (shown < len(counts))}"
        shown //= 2


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", spaced.lower())]


def _relevance(each: Tool, words: list[str]) -> int:
    name, doc = each.name.lower(), each._interface.doc.lower()
    parameters = " ".join(each.signature.parameters).lower()
    return sum(3 * (word in name) + (word in doc) + (word in parameters) for word in words)


def _summary(each: Tool) -> str:
    purpose = each._interface.doc.partition("\n")[0][:_LONGEST_SUMMARY]
    signature = f"{'async ' * each._is_async}{each.name}{each._interface.text(Names())}"
    return f"{signature}: {purpose}" if purpose else signature


def _own(tools: Tools) -> list[Tool]:
    return [each for each in tools if each not in tools._lookups]


def _best(tools: Tools, query: str) -> list[Tool]:
    words = _words(query[:1000])[:_MOST_QUERY_WORDS]
    scores = {each: _relevance(each, words) if words else 1 for each in _own(tools)}
    return sorted(filter(scores.get, scores), key=lambda each: -scores[each])


def search(tools: Tools, query: str, limit: int) -> list[str]:
    return [_summary(each) for each in _best(tools, query)[: max(limit, 0)]]


def describe(tools: Tools, name: str) -> str:
    for each in tools:
        if each.name == name:
            return write_help(each)
    nearest = ", ".join(each.name for each in _best(tools, name)[:5])
    raise LookupError(f"there is no tool {name[:100]!r}{nearest and f'. Nearest: {nearest}'}")


def _add_lookups(tools: Tools) -> None:
    def search_tools(query: str, limit: int = 10) -> list[str]:
        """The signatures and purposes of the tools that best match some words."""
        return search(tools, query, limit)

    def describe_tool(name: str) -> str:
        """A tool's signature, docstring and types."""
        return describe(tools, name)

    offered = (tool(search_tools), tool(describe_tool))
    added = tuple(each for each in offered if each.name not in tools._is_namespace)
    tools.add(*added)
    tools._lookups += added


def write_prompt(
    tools: Tools, max_tokens: int | None, limits: Limits | None, modules: Iterable[str] | None
) -> str:
    def joined(*parts: str) -> str:
        return "\n\n".join(filter(None, parts))

    def fits(text: str) -> bool:
        size = len(text.encode(errors="replace"))
        return max_tokens is None or size <= max_tokens * _BYTES_PER_TOKEN

    own, errors = _own(tools), tools._definitions[1]
    stubs = write_stubs(own, errors)
    available, bounds = _modules_text(modules), _limits_text(limits)
    whole = joined(_SANDBOX, stubs and joined(_TOOLS, _fenced(stubs)), available, bounds)
    if fits(whole):
        return whole
    if not own:
        return joined(_SANDBOX, bounds) if fits(joined(_SANDBOX, bounds)) else _SANDBOX
    _add_lookups(tools)
    catchable = ", ".join(name for name, _ in errors)
    catchable = catchable and f"Tools may raise {catchable}."
    overviews = list(_overviews(own))
    texts = [
        joined(_SANDBOX, part, _LOOKUPS, catchable, available, bounds) for part in overviews[:2]
    ]
    texts += [joined(_SANDBOX, part, _LOOKUPS, bounds) for part in overviews]
    texts += [joined(part, _LOOKUPS) for part in overviews[1:]]
    return next(filter(fits, texts), _LOOKUPS)
