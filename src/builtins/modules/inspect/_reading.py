"""Finding the signature and the annotations of a callable."""

from _functools import Partial, Placeholder
from inspect._signatures import (
    EITHER,
    KEYWORD_ONLY,
    POSITIONAL_ONLY,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    Parameter,
    Signature,
)

from _classes import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    globals_of,
    own_attribute,
    parameters_of,
)
from _core import MISSING, hint, lookup
from _host import Tool

__name__ = "inspect"

_EMPTY = Parameter.empty
_LONGEST_CHAIN = 1000


def unwrap(func: object, *, stop: object = None) -> object:
    """Follows `__wrapped__` to its end, or to the first object that `stop` accepts."""
    inner = func
    for _ in range(_LONGEST_CHAIN):
        if isinstance(inner, type) or not hasattr(inner, "__wrapped__") or (stop and stop(inner)):
            return inner
        inner = inner.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


def get_annotations(
    obj: object, *, globals: dict | None = None, locals: dict | None = None, eval_str: bool = False
) -> dict:
    if not callable(obj) and not hasattr(obj, "__annotations__"):
        raise TypeError(f"{obj!r} does not have annotations")
    annotations = dict(getattr(obj, "__annotations__", None) or {})
    if not eval_str:
        return annotations
    if globals is None and type(unwrap(obj)) is FunctionType:
        globals = globals_of(unwrap(obj))
    if locals is None:
        locals = dict(vars(obj)) if isinstance(obj, type) else {}
    names = {each.__name__: each for each in getattr(obj, "__type_params__", ())} | locals
    return {
        name: eval(value, globals, names) if isinstance(value, str) else value
        for name, value in annotations.items()
    }


def _of_function(function: FunctionType, annotations: dict) -> Signature:
    names, positional_only, positional, keyword_only, has_args, has_kwargs = parameters_of(function)
    kinds = [POSITIONAL_ONLY] * positional_only + [EITHER] * (positional - positional_only)
    kinds += (
        [KEYWORD_ONLY] * keyword_only + [VAR_POSITIONAL] * has_args + [VAR_KEYWORD] * has_kwargs
    )
    defaults = dict(zip(reversed(names[:positional]), reversed(function.__defaults__ or ())))
    defaults.update(function.__kwdefaults__ or {})
    parameters = [
        Parameter(
            name, kind, default=defaults.get(name, _EMPTY), annotation=annotations.get(name, _EMPTY)
        )
        for name, kind in sorted(zip(names, kinds), key=lambda pair: pair[1])
    ]
    return Signature(parameters, return_annotation=annotations.get("return", _EMPTY))


def _of_builtin(builtin: object) -> Signature:
    """Its docstring is its declaration, in which `?` is a default that no value can spell."""
    declared = (builtin.__doc__ or "?").partition("(")[2].removesuffix(")")
    if "?" in declared:
        raise ValueError(f"no signature found for builtin {builtin!r}")
    found = _of_function(eval(f"lambda {declared}: None", {}), {})
    is_bound = type(builtin) is BuiltinFunctionType and "self" in found.parameters
    return _without_first(found) if is_bound else found


def _without_first(whole: Signature) -> Signature:
    parameters = list(whole.parameters.values())
    if not parameters or parameters[0].kind >= KEYWORD_ONLY:
        raise ValueError("invalid method signature")
    return (
        whole if parameters[0].kind is VAR_POSITIONAL else whole.replace(parameters=parameters[1:])
    )


def _after_partial(whole: Signature, partial: Partial) -> Signature:
    try:
        given = whole.bind_partial(*partial.args, **partial.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {partial!r} has incorrect arguments") from error
    left, needs_keywords = [], False
    for name, parameter in whole.parameters.items():
        kind = parameter.kind
        if kind in (EITHER, KEYWORD_ONLY) and name in partial.keywords:
            needs_keywords = True
            parameter = parameter.replace(default=given[name])
        elif kind <= EITHER and name in given:
            if given[name] is Placeholder:
                left.append(parameter.replace(kind=POSITIONAL_ONLY, default=_EMPTY))
            continue
        if not needs_keywords or kind >= KEYWORD_ONLY:
            left.append(parameter)
        elif kind is EITHER:
            left.append(parameter.replace(kind=KEYWORD_ONLY))
    return whole.replace(parameters=left)


def _constructor(cls: type) -> object:
    """The function that decides what calling `cls` takes, or None if there is none in Python."""
    if type(lookup(type(cls), "__call__")) is FunctionType:
        return type(cls).__call__
    for ancestor in cls.__mro__:
        for name in ("__new__", "__init__"):
            is_own = own_attribute(ancestor, name) is not MISSING
            if is_own and type(getattr(cls, name)) is FunctionType:
                return getattr(cls, name)
    return None


def signature(obj: object, *, follow_wrapped: bool = True, **options: object) -> Signature:
    """`options` are those of get_annotations()."""

    def of(inner: object) -> Signature:
        return signature(inner, follow_wrapped=follow_wrapped, **options)

    def is_final(each: object) -> bool:
        return type(each) is MethodType or hasattr(each, "__signature__")

    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if follow_wrapped:
        obj = unwrap(obj, stop=is_final)
    if type(obj) is MethodType:
        return _without_first(of(obj.__func__))
    if isinstance(getattr(obj, "__signature__", None), Signature):
        return obj.__signature__
    if type(obj) is FunctionType:
        return _of_function(obj, get_annotations(obj, **options))
    if isinstance(obj, Partial):
        return _after_partial(of(obj.func), obj)
    if type(obj) in (BuiltinFunctionType, MethodDescriptorType):
        return _of_builtin(obj)
    if type(obj) is Tool:
        error = ValueError(f"no signature found for {obj!r}")
        raise hint(error, "Only the host knows the parameters of its tools.")
    if not isinstance(obj, type):
        return of(obj.__call__)
    if (constructor := _constructor(obj)) is not None:
        return _without_first(of(constructor))
    if obj.__new__ is object.__new__ and obj.__init__ is object.__init__:
        return Signature()
    raise ValueError(f"no signature found for builtin type {obj!r}")
