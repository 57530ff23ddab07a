"""Questions about live objects. Frames, code objects and source text are out of reach."""

from collections import namedtuple
from inspect._reading import get_annotations, signature, unwrap
from inspect._signatures import BoundArguments, Parameter, Signature, formatannotation

import _classes
from _core import MISSING, lookup
from _prelude.callables import COROUTINE_MARK, kind_of

__all__ = [
    "AGEN_CLOSED",
    "AGEN_CREATED",
    "AGEN_RUNNING",
    "AGEN_SUSPENDED",
    "CORO_CLOSED",
    "CORO_CREATED",
    "CORO_RUNNING",
    "CORO_SUSPENDED",
    "GEN_CLOSED",
    "GEN_CREATED",
    "GEN_RUNNING",
    "GEN_SUSPENDED",
    "BoundArguments",
    "FullArgSpec",
    "Parameter",
    "Signature",
    "cleandoc",
    "formatannotation",
    "get_annotations",
    "getasyncgenstate",
    "getcoroutinestate",
    "getdoc",
    "getfullargspec",
    "getgeneratorstate",
    "getmembers",
    "getmro",
    "isabstract",
    "isasyncgen",
    "isasyncgenfunction",
    "isawaitable",
    "isbuiltin",
    "isclass",
    "iscoroutine",
    "iscoroutinefunction",
    "isdatadescriptor",
    "isfunction",
    "isgenerator",
    "isgeneratorfunction",
    "ismethod",
    "ismethoddescriptor",
    "ismodule",
    "isroutine",
    "istraceback",
    "markcoroutinefunction",
    "signature",
    "unwrap",
]

# --- Kinds of object ---


def _named(name: str, function: object) -> object:
    function.__name__ = function.__qualname__ = name
    return function


def _class_test(name: str, cls: type) -> object:
    return _named(name, lambda object: isinstance(object, cls))


def _code_test(name: str, kind: str) -> object:
    return _named(name, lambda obj: kind_of(obj) == kind)


isasyncgen = _class_test("isasyncgen", _classes.AsyncGeneratorType)
isbuiltin = _class_test("isbuiltin", _classes.BuiltinFunctionType)
isclass = _class_test("isclass", type)
iscoroutine = _class_test("iscoroutine", _classes.CoroutineType)
isfunction = _class_test("isfunction", _classes.FunctionType)
isgenerator = _class_test("isgenerator", _classes.GeneratorType)
ismethod = _class_test("ismethod", _classes.MethodType)
ismodule = _class_test("ismodule", _classes.ModuleType)
istraceback = _class_test("istraceback", _classes.TracebackType)
isasyncgenfunction = _code_test("isasyncgenfunction", "async_generator")
iscoroutinefunction = _code_test("iscoroutinefunction", "coroutine")
isgeneratorfunction = _code_test("isgeneratorfunction", "generator")


def _defines(target: object, name: str) -> bool:
    return lookup(type(target), name) is not MISSING


def markcoroutinefunction(func: object) -> object:
    setattr(getattr(func, "__func__", func), COROUTINE_MARK, COROUTINE_MARK)
    return func


def isawaitable(object: object) -> bool:
    return _defines(object, "__await__")


def isabstract(object: object) -> bool:
    from abc import ABCMeta

    from _prelude.structure import abstract_names

    if isinstance(object, ABCMeta) and "__abstractmethods__" not in vars(object):
        return bool(abstract_names(object))  # __init_subclass__ is asking
    return isclass(object) and bool(getattr(object, "__abstractmethods__", None))


def isdatadescriptor(object: object) -> bool:
    return _defines(object, "__set__") or _defines(object, "__delete__")


def ismethoddescriptor(object: object) -> bool:
    if isfunction(object) or ismethod(object) or isdatadescriptor(object):
        return False
    return _defines(object, "__get__")


def isroutine(object: object) -> bool:
    return isbuiltin(object) or isfunction(object) or ismethod(object) or ismethoddescriptor(object)


# --- The progress of generators ---

_STAGES = ("CREATED", "RUNNING", "SUSPENDED", "CLOSED")
GEN_CREATED, GEN_RUNNING, GEN_SUSPENDED, GEN_CLOSED = (f"GEN_{stage}" for stage in _STAGES)
CORO_CREATED, CORO_RUNNING, CORO_SUSPENDED, CORO_CLOSED = (f"CORO_{stage}" for stage in _STAGES)
AGEN_CREATED, AGEN_RUNNING, AGEN_SUSPENDED, AGEN_CLOSED = (f"AGEN_{stage}" for stage in _STAGES)


def _stage(target: object, prefix: str) -> str:
    if getattr(target, f"{prefix}_running"):
        return "RUNNING"
    if getattr(target, f"{prefix}_suspended"):
        return "SUSPENDED"
    return "CLOSED" if _classes.has_finished(target) else "CREATED"


def getgeneratorstate(generator: object) -> str:
    return f"GEN_{_stage(generator, 'gi')}"


def getcoroutinestate(coroutine: object) -> str:
    return f"CORO_{_stage(coroutine, 'cr')}"


def getasyncgenstate(agen: object) -> str:
    return f"AGEN_{_stage(agen, 'ag')}"


# --- Members and docstrings ---


def getmro(cls: type) -> tuple:
    return cls.__mro__


def getmembers(object: object, predicate: object = None) -> list[tuple]:
    members = []
    for name in dir(object):
        try:
            value = getattr(object, name)
        except AttributeError:
            continue
        if not predicate or predicate(value):
            members.append((name, value))
    return members


def cleandoc(doc: str) -> str:
    """Removes the margin that the lines after the first share, and blank lines at both ends."""
    first, *rest = doc.expandtabs().split("\n")
    margins = [len(line) - len(line.lstrip(" ")) for line in rest if line.strip(" ")]
    margin = min(margins, default=0)
    return "\n".join([first.lstrip(" "), *[line[margin:] for line in rest]]).strip("\n")


def _overridden(target: object) -> list:
    """What `target` may inherit its docstring from, nearest first."""
    if isclass(target):
        return list(target.__mro__[:-1])
    function = target.fget if isinstance(target, property) else target
    if ismethod(function):
        owner = function.__self__ if isclass(function.__self__) else type(function.__self__)
    elif isfunction(function):
        outermost, *path = function.__qualname__.split(".")
        owner = (_classes.globals_of(function) or {}).get(outermost)
        for step in path[:-1]:
            owner = getattr(owner, step, None)
    else:
        return []
    name = function.__name__
    return [getattr(cls, name) for cls in getattr(owner, "__mro__", ()) if hasattr(cls, name)]


def getdoc(object: object) -> str | None:
    for source in (object, *_overridden(object)):
        doc = getattr(source, "__doc__", None)
        if doc is not None:
            return cleandoc(doc) if isinstance(doc, str) else None
    return None


FullArgSpec = namedtuple(
    "FullArgSpec",
    "args varargs varkw defaults kwonlyargs kwonlydefaults annotations",
    module="inspect",
)


def getfullargspec(func: object) -> FullArgSpec:
    try:
        found = signature(func.__func__ if ismethod(func) else func, follow_wrapped=False)
    except (TypeError, ValueError) as error:
        raise TypeError("unsupported callable") from error

    def of_kind(*kinds: int) -> dict:
        return {name: each.default for name, each in found.parameters.items() if each.kind in kinds}

    def present(values: dict) -> dict:
        return {name: value for name, value in values.items() if value is not Parameter.empty}

    positional = of_kind(Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    named = of_kind(Parameter.KEYWORD_ONLY)
    annotations = {name: each.annotation for name, each in found.parameters.items()}
    return FullArgSpec(
        args=list(positional),
        varargs=next(iter(of_kind(Parameter.VAR_POSITIONAL)), None),
        varkw=next(iter(of_kind(Parameter.VAR_KEYWORD)), None),
        defaults=tuple(present(positional).values()) or None,
        kwonlyargs=list(named),
        kwonlydefaults=present(named) or None,
        annotations=present({"return": found.return_annotation, **annotations}),
    )
