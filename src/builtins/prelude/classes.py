"""Class statements, calling classes, and the checks that may run a metaclass's code."""

from _classes import Union, are_plain_classes, inherits, most_derived_metaclass, own_attributes
from _core import MISSING, lookup, special_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def build_class(
    body: Callable[[dict], object], name: str, /, *bases: object, **keywords: object
) -> type:
    if not keywords and are_plain_classes(bases):
        namespace = {}
        body(namespace)
        return type.__new__(type, name, bases, namespace)
    resolved = resolve_bases(bases)
    metaclass, namespace = prepare(name, resolved, keywords)
    body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)


def resolve_bases(bases: tuple) -> tuple:
    """Applies __mro_entries__. Gives `bases` itself when no base has it."""
    resolved = []
    changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
        changed = True
    return tuple(resolved) if changed else bases


def prepare(name: str, bases: tuple, keywords: dict) -> tuple:
    """Gives the metaclass and its namespace, and takes `metaclass` out of `keywords`."""
    metaclass = keywords.pop("metaclass", type(bases[0]) if bases else type)
    is_class = inherits(type(metaclass), type)
    if is_class:
        metaclass = most_derived_metaclass(metaclass, bases)
    if not hasattr(metaclass, "__prepare__"):
        return metaclass, {}
    namespace = metaclass.__prepare__(name, bases, **keywords)
    if lookup(type(namespace), "__getitem__") is MISSING:
        owner = metaclass.__name__ if is_class else "<metaclass>"
        raise TypeError(
            f"{owner}.__prepare__() must return a mapping, not {type(namespace).__name__}"
        )
    return metaclass, namespace


def new_with_drained_slots(metaclass: type, args: tuple, keywords: dict | None) -> type:
    name, bases, namespace = args
    namespace = dict.copy(namespace)
    namespace["__slots__"] = tuple(namespace["__slots__"])
    return type.__new__(metaclass, name, bases, namespace, **(keywords or {}))


def announce(cls: type, wants_names: bool, keywords: dict | None) -> type:
    """Tells a new class's attributes and its parent about it."""
    if wants_names:
        for name, value in own_attributes(cls).items():
            hook = special_method(value, "__set_name__")
            if hook is MISSING:
                continue
            try:
                hook(cls, name)
            except BaseException as error:
                error.add_note(
                    f"Error calling __set_name__ on '{type(value).__name__}' "
                    f"instance {name!r} in '{cls.__name__}'"
                )
                raise
    super(cls, cls).__init_subclass__(**(keywords or {}))
    return cls


def new_instance(cls: type, /, *args: object, **kwargs: object) -> object:
    return cls.__new__(cls, *args, **kwargs)


def construct(cls: type, /, *args: object, **kwargs: object) -> object:
    instance = cls.__new__(cls, *args, **kwargs)
    if inherits(type(instance), cls):
        result = special_method(instance, "__init__")(*args, **kwargs)
        if result is not None:
            raise TypeError(f"__init__() should return None, not '{type(result).__name__}'")
    return instance


def refuse_abstract(cls: type) -> None:
    from _prelude.wording import plural

    names = sorted(cls.__abstractmethods__)
    listed = "', '".join(names)
    raise TypeError(
        f"Can't instantiate abstract class {cls.__name__} "
        f"without an implementation for abstract {plural(len(names), 'method')} '{listed}'"
    )


def any_abstract(*functions: Callable | None) -> bool:
    for function in functions:
        if getattr(function, "__isabstractmethod__", False):
            return True
    return False


def not_equal(self: object, other: object) -> object:
    answer = special_method(self, "__eq__")(other)
    return answer if answer is NotImplemented else not answer


def has_attribute(target: object, name: str) -> bool:
    try:
        getattr(target, name)
    except AttributeError:
        return False
    return True


def claims_class(cls: type, instance: object) -> bool:
    claimed = getattr(instance, "__class__", None)
    return inherits(type(claimed), type) and inherits(claimed, cls)


def is_instance(instance: object, classes: type | tuple | Union) -> bool:
    return _passes(instance, classes, "__instancecheck__", 0)


def is_subclass(cls: type, classes: type | tuple | Union) -> bool:
    return _passes(cls, classes, "__subclasscheck__", 0)


def _passes(subject: object, classes: type | tuple | Union, hook: str, depth: int) -> bool:
    if type(classes) is Union:
        classes = classes.__args__
    if inherits(type(classes), tuple):
        if depth > 400:
            raise RecursionError(f"maximum recursion depth exceeded in {hook}")
        for option in tuple.__iter__(classes):
            if _passes(subject, option, hook, depth + 1):
                return True
        return False
    if type(subject) is classes and hook == "__instancecheck__":
        return True
    check = special_method(classes, hook)
    if check is not MISSING:
        return bool(check(subject))
    if hook == "__instancecheck__":
        raise TypeError("isinstance() arg 2 must be a type, a tuple of types, or a union")
    if not inherits(type(subject), type):
        raise TypeError("issubclass() arg 1 must be a class")
    raise TypeError("issubclass() arg 2 must be a class, a tuple of classes, or a union")
