"""The objects that t-strings make."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Self

__all__ = ["Interpolation", "Template", "convert"]


def convert(obj: object, /, conversion: str | None) -> object:
    """Applies a field's conversion, as an f-string would."""
    if conversion is None:
        return obj
    if conversion not in ("r", "s", "a"):
        raise ValueError(f"invalid conversion specifier: {conversion}")
    return {"r": repr, "s": str, "a": ascii}[conversion](obj)


class _ReadOnly:
    __slots__ = ()

    def _fill(self, *values: object) -> Self:
        for name, value in zip(self.__slots__, values):
            object.__setattr__(self, name, value)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("readonly attribute")


class Interpolation(_ReadOnly):
    __slots__ = __match_args__ = ("value", "expression", "conversion", "format_spec")

    def __new__(
        cls,
        value: object,
        expression: str = "",
        conversion: str | None = None,
        format_spec: str = "",
    ) -> Self:
        if conversion not in (None, "s", "a", "r"):
            raise ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        return object.__new__(cls)._fill(value, expression, conversion, format_spec)

    def __reduce__(self) -> tuple:
        return Interpolation, (self.value, self.expression, self.conversion, self.format_spec)

    def __repr__(self) -> str:
        return f"Interpolation{self.__reduce__()[1]!r}"


class Template(_ReadOnly):
    __slots__ = ("interpolations", "strings")

    def __new__(cls, *parts: str | Interpolation) -> Self:
        strings = [""]
        interpolations = []
        for part in parts:
            if isinstance(part, str):
                strings[-1] += part
            elif isinstance(part, Interpolation):
                interpolations.append(part)
                strings.append("")
            else:
                raise TypeError(
                    "Template.__new__ *args need to be of type 'str' or 'Interpolation', "
                    f"got {type(part).__name__}"
                )
        return object.__new__(cls)._fill(tuple(interpolations), tuple(strings))

    @property
    def values(self) -> tuple:
        return tuple([each.value for each in self.interpolations])

    def __iter__(self) -> Iterator:
        parts = [self.strings[0]]
        for pair in zip(self.interpolations, self.strings[1:]):
            parts += pair
        return iter([part for part in parts if part != ""])

    def __add__(self, other: Template) -> Template:
        if not isinstance(other, Template):
            raise TypeError(
                "can only concatenate string.templatelib.Template "
                f'(not "{type(other).__name__}") to string.templatelib.Template'
            )
        return Template(*self, *other)

    def __reduce__(self) -> tuple:
        return Template, tuple(self)

    def __repr__(self) -> str:
        return f"Template(strings={self.strings!r}, interpolations={self.interpolations!r})"
