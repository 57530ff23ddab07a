"""Reading annotations."""

from _typing.forms import AnnotatedAlias, Literal, TypingAlias

from _classes import FunctionType, MethodType, Union, globals_of, is_builtin_class
from _prelude.annotations import evaluate_leniently, sources
from _prelude.forward_references import ForwardRef
from _prelude.generic import GenericAlias, as_type, union_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_KEY_QUALIFIERS = ("typing.Required", "typing.NotRequired", "typing.ReadOnly")


def annotated_names(namespace: dict) -> list:
    """The names that a class body annotates. Evaluates nothing."""
    if "__annotations__" in namespace:
        return list(namespace["__annotations__"])
    return list(sources(namespace["__annotate__"])) if "__annotate__" in namespace else []


def annotations_so_far(namespace: dict) -> dict:
    """A class body's annotations, with a forward reference for each that is not yet defined."""
    if "__annotations__" in namespace:
        return dict(namespace["__annotations__"])
    return evaluate_leniently(namespace["__annotate__"]) if "__annotate__" in namespace else {}


def _map_arguments(hint: object, change: Callable[[object], object]) -> object:
    """`hint` with `change` applied to each of its type arguments."""
    if not isinstance(hint, (TypingAlias, GenericAlias, Union)) or hint.__origin__ is Literal:
        return hint
    changed = tuple([change(argument) for argument in hint.__args__])
    if changed == hint.__args__:
        return hint
    if isinstance(hint, Union):
        return union_of(changed)
    if isinstance(hint, TypingAlias):
        return hint.copy_with(changed)
    return type(hint)(hint.__origin__, changed)


def _resolve(hint: object, scope: dict, under_way: tuple = ()) -> object:
    if isinstance(hint, str):
        hint = ForwardRef(hint)
    if not isinstance(hint, ForwardRef):
        return _map_arguments(hint, lambda argument: _resolve(argument, scope, under_way))
    if hint in under_way:
        return hint
    return _resolve(as_type(hint.evaluate(**scope)), scope, (*under_way, hint))


def _strip_extras(hint: object) -> object:
    if isinstance(hint, AnnotatedAlias):
        return _strip_extras(hint.__origin__)
    if isinstance(hint, TypingAlias) and repr(hint.__origin__) in _KEY_QUALIFIERS:
        return _strip_extras(hint.__args__[0])
    return _map_arguments(hint, _strip_extras)


def _defining_globals(target: object) -> dict | None:
    seen = set()
    while hasattr(target, "__wrapped__") and id(target) not in seen:
        seen.add(id(target))
        target = target.__wrapped__
    if type(target) is MethodType:
        target = target.__func__
    return globals_of(target) if type(target) is FunctionType else None


def get_type_hints(
    obj: object,
    globalns: dict | None = None,
    localns: Mapping | None = None,
    include_extras: bool = False,
) -> dict:
    if getattr(obj, "__no_type_check__", False):
        return {}
    if isinstance(obj, type):
        owners = [cls for cls in reversed(obj.__mro__) if not is_builtin_class(cls)]
    elif hasattr(obj, "__annotations__") or callable(obj):
        owners = [obj]
    else:
        raise TypeError(f"{obj!r} is not a module, class, method, or function.")
    hints = {}
    for owner in owners:
        visible = _defining_globals(owner) if globalns is None else globalns
        if localns is None and isinstance(owner, type):
            # A field's default must not hide the type of the same name.
            visible = {**owner.__dict__, **(globals() if visible is None else visible)}
        scope = {
            "globals": visible,
            "locals": localns,
            "type_params": getattr(owner, "__type_params__", ()),
        }
        for name, hint in getattr(owner, "__annotations__", {}).items():
            resolved = _resolve(as_type(hint), scope)
            hints[name] = resolved if include_extras else _strip_extras(resolved)
    return hints
