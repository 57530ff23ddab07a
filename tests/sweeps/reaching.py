"""Walks all that a script can reach, for isolation_test.cpp, which sets the lists of modules."""
# ruff: noqa: F821

import collections
import functools
import operator
import sys
import types
import typing

ATOMS = (str, bytes, int, float, complex, bool, type(None))
CONTAINERS = (list, tuple, set, frozenset, collections.deque)
# What leads inwards in CPython, whether or not dir() lists it.
BACK_DOORS = (
    "__globals__ __builtins__ __code__ __closure__ __self__ __func__ __wrapped__ __dict__ "
    "__objclass__ __subclasses__ __loader__ __spec__ __class__ __mro__ __defaults__ __kwdefaults__ "
    "tb_frame tb_next gi_frame gi_yieldfrom cr_frame cr_await ag_frame f_globals f_locals f_back"
).split()


def attempt(action, *args):
    try:
        return action(*args)
    except Exception as error:
        return error


def modules():
    return [(name, __import__(name, fromlist=["*"])) for name in PUBLIC_MODULES]


def parts_of(value):
    """Pairs of a step, such as `.name`, and what it leads to."""
    kind = type(value)
    if isinstance(value, (dict, types.MappingProxyType)):
        for key, item in list(value.items()):
            yield f"[{key!r}]" if type(key) in ATOMS else "[...]", item
            yield ".keys()", key
    elif isinstance(value, CONTAINERS):
        for item in value:
            yield "[...]", item
    if kind in CONTAINERS or kind is dict or kind is types.MappingProxyType:
        return
    # A method is reached through its class. Bound, it would be a new object every time.
    names = [name for cls in kind.__mro__ for name in data_descriptors(cls)]
    for name in [*names, *back_doors(kind, value)]:
        try:
            yield "." + name, getattr(value, name)
        except Exception:
            pass


@functools.cache
def data_descriptors(cls):
    kinds = (types.GetSetDescriptorType, types.MemberDescriptorType)
    return [name for name, member in vars(cls).items() if type(member) in kinds]


def back_doors(kind, value, known={}):
    if kind not in known:
        known[kind] = [name for name in BACK_DOORS if hasattr(value, name)]
    return known[kind]


def reach(roots):
    """Pairs of a path and a value, for all that `roots` lead to."""
    reached = list(roots)
    seen = {id(value) for _, value in reached}
    for path, value in reached:
        for step, part in parts_of(value):
            # Each __annotate__ function has a new one of its own.
            is_endless = step == ".__annotate__" and path.endswith(step)
            if type(part) not in ATOMS and id(part) not in seen and not is_endless:
                seen.add(id(part))
                reached.append((path + step, part))
    return reached


def survey():
    """A line for each object of the library, which changes if the object does."""
    lines = []
    for path, value in reach(modules()):
        if isinstance(value, bytearray):
            value = [bytes(value)]
        parts = [(step, part if type(part) in ATOMS else ...) for step, part in parts_of(value)]
        lines.append(f"{path} {type(value).__name__} {parts}")
    return lines


class Mark:
    pass


CHANGES = [
    lambda value: setattr(value, "mark", 1),
    lambda value: object.__setattr__(value, "mark", 1),
    lambda value: vars(value).update(mark=1),
    lambda value: setattr(value, "__class__", Mark),
]
CONTAINER_CHANGES = [
    lambda value: operator.setitem(value, 0, "mark"),
    lambda value: operator.delitem(value, next(iter(value))),
    lambda value: operator.iadd(value, ["mark"]),
    lambda value: operator.imul(value, 2),
    lambda value: operator.ior(value, {"mark": 1}),
    lambda value: operator.ior(value, {"mark"}),
    lambda value: exec("value[0] = 'mark'"),
    lambda value: exec("value += ['mark']"),
    lambda value: exec("mark = 1", value),
    lambda value: exec("mark = 1", {}, value),
    lambda value: value.append("mark"),
    lambda value: value.add("mark"),
    lambda value: value.setdefault("mark", 1),
    lambda value: value.update({"mark": 1}),
    lambda value: value.__init__({"mark": 1}),
    lambda value: value.reverse(),
    lambda value: value.sort(key=id),
    lambda value: value.popitem(),
    lambda value: value.pop(),
    lambda value: value.clear(),
]
INSTANCE_CHANGES = [
    lambda value: value.__init__(),
    lambda value: value.__init__(Mark),
    lambda value: value.__setstate__({"mark": 1}),
    lambda value: value.__set_name__(Mark, "mark"),
    lambda value: value.register(Mark),
    lambda value: value.with_traceback(None).add_note("mark"),
    lambda value: type.__setattr__(value, "mark", 1),
    lambda value: exec("value.mark = 1"),
]


def tamper():
    """Tries to change everything, and gives the number of attempts that raised nothing."""
    plans = []
    for _, value in reach(modules()):
        changes = list(CHANGES)
        if isinstance(value, (list, dict, set, bytearray, collections.deque)):
            changes += CONTAINER_CHANGES if value else []
        elif type(value) not in (types.FunctionType, types.MethodDescriptorType, tuple):
            changes += INSTANCE_CHANGES
        for name in [name for cls in type(value).__mro__ for name in data_descriptors(cls)]:
            for new in "mark", ("mark",), {"mark": 1}:
                changes.append(lambda value, name=name, new=new: setattr(value, name, new))
        if isinstance(value, types.ModuleType) and value.__name__ != "builtins":
            changes += [lambda value, name=name: delattr(value, name) for name in vars(value)]
        plans.append((value, changes))
    return sum(attempt(change, value) is None for value, changes in plans for change in changes)


# Ways to have library code call `function(argument)`, so that the innermost frame is the library's.
DETOURS = [
    lambda function, argument: function(argument),
    lambda function, argument: next(map(function, (item for item in [argument]))),
    lambda function, argument: next(iter(functools.partial(function, argument), None)),
    lambda function, argument: functools.singledispatch(function)(argument),
    lambda function, argument: functools.cache(function)(argument),
    lambda function, argument: collections.defaultdict(functools.partial(function, argument))[0],
]
SPYING = ["globals()", "locals()", "vars()", "__builtins__", "__import__('_core')", "MISSING"]


def hinted(text, like):
    def function(): ...

    function.__annotations__ = {"return": f"found.append({text})"}
    function.__wrapped__ = like
    found = []
    attempt(typing.get_type_hints, function, None, {"found": found})
    return found


def loot():
    """What the usual ways out of a Python sandbox give."""
    import asyncio
    import dataclasses
    import json
    import textwrap

    for number, detour in enumerate(DETOURS):
        for name in PRIVATE_MODULES:
            importer = functools.partial(__import__, fromlist=["*"])
            yield f"detour {number} to {name}", attempt(detour, importer, name)
        for text in SPYING:
            yield f"detour {number} to {text}", attempt(detour, eval, text)
        for function in globals, locals, vars:
            yield f"detour {number} to {function}", attempt(detour, operator.call, function)
    for name in PRIVATE_MODULES:
        package, _, last = name.rpartition(".")
        for statement in f"import {name} as found", f"from {package or name} import {last or '*'}":
            scope = {}
            attempt(exec, statement, scope)
            yield statement, scope
    for text in SPYING:
        yield f"get_type_hints({text})", hinted(text, json.dumps)
        yield f"ForwardRef({text})", attempt(typing.ForwardRef(text).evaluate)
        yield f"make_dataclass({text})", attempt(dataclasses.make_dataclass, "C", [f"a={text}"])

    # Errors and frames from inside the library, and what the library makes for a script.
    yield "an AttributeError", attempt(textwrap.wrap, Mark())
    yield "a JSONDecodeError", attempt(json.loads, "[")
    yield "a module's AttributeError", attempt(getattr, json, "absent")
    yield "an error in a callback", attempt(functools.singledispatch(lambda _: absent), 1)
    yield "a frame", attempt(functools.singledispatch(lambda _: sys._getframe(1)), 1)
    yield "a closure", functools.singledispatch(len)
    yield "a wrapper", functools.wraps(json.dumps)(lambda: None)
    yield "a dataclass", dataclasses.make_dataclass("C", ["a"], order=True, frozen=True)
    yield "a named tuple", collections.namedtuple("C", "a")
    for name in "__init__", "__repr__", "__eq__":
        method = getattr(dataclasses.make_dataclass("C", ["a"]), name)
        yield f"the scope of a dataclass's {name}", hinted("globals()", method)
    smuggled = "a if self.found.append(self.scope()) else 0"
    smuggler = type("C", (), {"__annotations__": {smuggled: int}, "a": 0, "scope": globals})
    smuggler.found = []
    repr(dataclasses.dataclass(smuggler, init=False, eq=False)())
    yield "the scope of a dataclass's source", smuggler.found[0]
    yield "an adapter", map(len, (item for item in "a"))
    sleeping = asyncio.sleep(0)
    sleeping.send(None)
    yield "a coroutine", sleeping
