"""dir(), vars(), and the annotations and reprs of functions and classes."""

from _classes import (
    FunctionType,
    instances_have_dict,
    is_builtin_class,
    own_attribute,
    own_attributes,
    pending_annotations,
    remember_annotations,
    set_own_attribute,
)
from _core import MISSING, is_frozen, special_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from types import MethodType, ModuleType


def names(target: object) -> list:
    return sorted(locals() if target is MISSING else special_method(target, "__dir__")())


def class_names(cls: type) -> list:
    found = {"__doc__": None}
    for ancestor in cls.__mro__:
        attributes = own_attributes(ancestor)
        if ancestor is object and not instances_have_dict(cls):
            del attributes["__dict__"]
        found.update(attributes)
    found.pop("__annotate__", None)
    return list(found)


def instance_names(instance: object) -> list:
    found = dict.fromkeys(getattr(instance, "__dict__", ()))
    found.update(dict.fromkeys(class_names(type(instance))))
    return list(found)


def module_names(module: ModuleType) -> list:
    attributes = module.__dict__
    if "__dir__" in attributes:
        return attributes["__dir__"]()
    # A library module may make some of its names on first use.
    promised = attributes.get("__all__", ()) if is_frozen(module) else ()
    return list({**attributes, **dict.fromkeys(promised)})


def attributes(target: object) -> Mapping:
    try:
        return target.__dict__
    except AttributeError:
        pass
    raise TypeError("vars() argument must have __dict__ attribute")


def method_repr(method: MethodType) -> str:
    function = method.__func__
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", "?")
    return f"<bound method {name} of {method.__self__!r}>"


def wrapper_repr(wrapper: classmethod | staticmethod) -> str:
    kind = "classmethod" if isinstance(wrapper, classmethod) else "staticmethod"
    return f"<{kind}({wrapper.__func__!r})>"


def unevaluated_annotations(owner: FunctionType | type) -> object:
    """What the compiler left for a function or class, or MISSING."""
    if type(owner) is FunctionType:
        return pending_annotations(owner)
    return MISSING if is_builtin_class(owner) else own_attribute(owner, "__annotate__")


def annotate_function(owner: FunctionType | type) -> Callable[[int], dict] | None:
    """What __annotate__ gives."""
    pending = unevaluated_annotations(owner)
    if pending is MISSING or pending is None:
        return None

    def __annotate__(format: int, /) -> dict:
        from _prelude.annotations import evaluate

        if format > 2:
            raise NotImplementedError
        return evaluate(pending)

    return __annotate__


def _evaluate(owner: FunctionType | type) -> dict:
    annotate = owner.__annotate__ if type(owner) is FunctionType else annotate_function(owner)
    return {} if annotate is None else annotate(1)


def function_annotations(function: FunctionType) -> dict:
    annotations = _evaluate(function)
    if not is_frozen(function):
        remember_annotations(function, annotations)
    return annotations


def class_annotations(cls: type) -> dict:
    if is_builtin_class(cls):
        raise AttributeError(f"type object '{cls.__name__}' has no attribute '__annotations__'")
    for name in ("__annotations__", "__annotations_cache__"):
        known = own_attribute(cls, name)
        if known is not MISSING:
            return known
    annotations = _evaluate(cls)
    if not is_frozen(cls):
        set_own_attribute(cls, "__annotations_cache__", annotations)
    return annotations


def set_class_annotations(cls: type, annotations: dict) -> None:
    written_out = own_attribute(cls, "__annotations__") is not MISSING
    for name in ("__annotations__", "__annotations_cache__", "__annotate__"):
        if own_attribute(cls, name) is not MISSING:
            set_own_attribute(cls, name, MISSING)
    if annotations is not MISSING:
        name = "__annotations__" if written_out else "__annotations_cache__"
        set_own_attribute(cls, name, annotations)
