"""How functools.singledispatch chooses among implementations."""

from _classes import Union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _classes_of(annotation: object) -> tuple[type, ...] | None:
    """The classes that a class or a union of classes stands for. Otherwise None."""
    if isinstance(annotation, type):
        return (annotation,)
    if isinstance(annotation, Union):
        members = annotation.__args__
        if all(isinstance(member, type) for member in members):
            return members
    return None


def _annotated_classes(function: Callable) -> tuple[type, ...]:
    """The classes that the first annotation of `function` names."""
    if not getattr(function, "__annotations__", None):
        raise TypeError(
            f"Invalid first argument to `register()`: {function!r}. Use either "
            "`@register(some_class)` or plain `@register` on an annotated function."
        )
    name, annotation = next(iter(function.__annotations__.items()))
    classes = _classes_of(annotation)
    if classes is None:
        from typing import get_type_hints

        annotation = get_type_hints(function)[name]
        classes = _classes_of(annotation)
    if classes is None:
        is_union = isinstance(annotation, Union)
        fault = "not all arguments are classes" if is_union else "is not a class"
        raise TypeError(f"Invalid annotation for {name!r}. {annotation!r} {fault}.")
    return classes


def _distance(cls: type, base: type) -> float:
    """Where `base` stands in the mro of `cls`.

    An abstract base that is not in it stands just after the last class there that has its ability.
    """
    order = cls.__mro__
    if base in order:
        return order.index(base)
    return (
        max(at for at, member in enumerate(order[:-1] or order) if issubclass(member, base)) + 0.5
    )


class Registry:
    def __init__(self, default: Callable) -> None:
        self.functions = {object: default}
        self._chosen = {}
        # A class may be registered with an abstract base at any time, so no choice can be kept.
        self._has_abstract_bases = False

    def register(self, cls: type | Callable, func: Callable | None = None) -> Callable:
        """Adds an implementation for `cls`, or for the annotation of a function given alone."""
        classes = _classes_of(cls)
        if classes is None:
            if func is not None:
                raise TypeError(
                    f"Invalid first argument to `register()`. {cls!r} is not a class or union type."
                )
            func = cls
            classes = _annotated_classes(getattr(func, "__func__", func))
        elif func is None:
            return lambda function: self.register(cls, function)
        self._chosen.clear()
        for member in classes:
            self.functions[member] = func
            self._has_abstract_bases |= hasattr(member, "__abstractmethods__")
        return func

    def dispatch(self, cls: type) -> Callable:
        """The implementation for instances of `cls`."""
        if cls in self._chosen:
            return self._chosen[cls]
        function = self.functions[self._closest_base(cls)]
        if cls in self.functions or not self._has_abstract_bases:
            self._chosen[cls] = function
        return function

    def _closest_base(self, cls: type) -> type:
        if cls in self.functions:
            return cls
        bases = [base for base in self.functions if issubclass(cls, base)]
        # A base gives way to any other that derives from it.
        ranked = [
            (_distance(cls, base), base)
            for base in bases
            if not any(base in other.__mro__[1:] for other in bases)
        ]
        ranked.sort(key=lambda pair: pair[0])
        nearest, best = ranked[0]
        for distance, rival in ranked[1:]:
            if distance == nearest and not issubclass(best, rival):
                if not issubclass(rival, best):
                    raise RuntimeError(f"Ambiguous dispatch: {best} or {rival}")
                best = rival
        return best
