"""Parameters, signatures, and arguments bound to them."""

from enum import IntEnum
from keyword import iskeyword
from types import MappingProxyType

__name__ = "inspect"


class _empty:
    """Stands for a default or an annotation that is absent."""


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = (
    "positional-only",
    "positional or keyword",
    "variadic positional",
    "keyword-only",
    "variadic keyword",
)
POSITIONAL_ONLY, EITHER, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
STARS = {VAR_POSITIONAL: "*", VAR_KEYWORD: "**"}


def formatannotation(
    annotation: object, base_module: str | None = None, *, quote_annotation_strings: bool = True
) -> str:
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    module = getattr(annotation, "__module__", None)
    if module == "typing":
        return repr(annotation).replace("typing.", "")
    if not isinstance(annotation, type):
        return getattr(annotation, "__forward_arg__", None) or repr(annotation)
    name = annotation.__qualname__
    return name if module in ("builtins", base_module) else f"{module}.{name}"


def _read_only(name: str) -> property:
    return property(lambda self: getattr(self, f"_{name}"))


class Parameter:
    __slots__ = ("_annotation", "_default", "_kind", "_name")
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = (
        _ParameterKind
    )
    empty = _empty
    name = _read_only("name")
    kind = _read_only("kind")
    default = _read_only("default")
    annotation = _read_only("annotation")

    def __init__(
        self, name: str, kind: int, *, default: object = _empty, annotation: object = _empty
    ) -> None:
        if kind not in _ParameterKind:
            raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
        kind = _ParameterKind(kind)
        if default is not _empty and kind in STARS:
            raise ValueError(f"{kind.description} parameters cannot have default values")
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not a {type(name).__name__}")
        if not name.isidentifier() or (iskeyword(name) and kind is not POSITIONAL_ONLY):
            raise ValueError(f"{name!r} is not a valid parameter name")
        self._name, self._kind, self._default, self._annotation = name, kind, default, annotation

    def _fields(self) -> dict:
        return {name: getattr(self, name) for name in ("name", "kind", "default", "annotation")}

    def replace(self, **changes: object) -> Parameter:
        return type(self)(**(self._fields() | changes))

    __replace__ = replace

    def _format(self, quote: bool = True) -> str:
        text, equals = STARS.get(self._kind, "") + self._name, "="
        if self._annotation is not _empty:
            annotation = formatannotation(self._annotation, quote_annotation_strings=quote)
            text, equals = f"{text}: {annotation}", " = "
        return text if self._default is _empty else f"{text}{equals}{self._default!r}"

    def __str__(self) -> str:
        return self._format()

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._fields().values()))


def _by_name(parameters: object) -> dict:
    """Also checks that a `def` could have them in this order."""
    found, last_kind, has_default = {}, POSITIONAL_ONLY, False
    for parameter in parameters:
        kind = parameter.kind
        if kind < last_kind:
            raise ValueError(
                f"wrong parameter order: {last_kind.description} parameter before "
                f"{kind.description} parameter"
            )
        if kind is last_kind and kind in STARS:
            raise ValueError(f"more than one {kind.description} parameter")
        if kind <= EITHER and has_default and parameter.default is _empty:
            raise ValueError("non-default argument follows default argument")
        if parameter.name in found:
            raise ValueError(f"duplicate parameter name: {parameter.name!r}")
        found[parameter.name] = parameter
        last_kind, has_default = kind, parameter.default is not _empty
    return found


class Signature:
    __slots__ = ("_parameters", "_return_annotation")
    empty = _empty
    parameters = _read_only("parameters")
    return_annotation = _read_only("return_annotation")

    def __init__(self, parameters: object = None, *, return_annotation: object = _empty) -> None:
        from collections import OrderedDict

        self._parameters = MappingProxyType(OrderedDict(_by_name(parameters or ())))
        self._return_annotation = return_annotation

    @classmethod
    def from_callable(cls, obj: object, **options: object) -> Signature:
        from inspect import signature

        found = signature(obj, **options)
        return cls(found.parameters.values(), return_annotation=found.return_annotation)

    def replace(self, **changes: object) -> Signature:
        parameters, returned = self._parameters.values(), self._return_annotation
        return type(self)(**{"parameters": parameters, "return_annotation": returned, **changes})

    __replace__ = replace

    def __deepcopy__(self, memo: dict) -> Signature:
        from copy import deepcopy

        parts = list(self._parameters.values()), self._return_annotation
        parameters, returned = deepcopy(parts, memo)
        return type(self)(parameters, return_annotation=returned)

    def bind(self, /, *args: object, **kwargs: object) -> BoundArguments:
        return self._bind(args, kwargs, is_partial=False)

    def bind_partial(self, /, *args: object, **kwargs: object) -> BoundArguments:
        return self._bind(args, kwargs, is_partial=True)

    def _bind(self, args: tuple, keywords: dict, is_partial: bool) -> BoundArguments:
        bound, misplaced, count = {}, [], len(args)
        collects = any(each.kind is VAR_KEYWORD for each in self._parameters.values())
        for at, (name, parameter) in enumerate(self._parameters.items()):
            kind = parameter.kind
            if args and kind > VAR_POSITIONAL:
                break
            if args and kind is EITHER and name in keywords:
                raise TypeError(f"multiple values for argument {name!r}")
            if args:
                bound[name], args = (args, ()) if kind is VAR_POSITIONAL else (args[0], args[1:])
            elif kind is VAR_KEYWORD and keywords:
                bound[name], keywords = keywords, {}
            elif name in keywords and kind in (EITHER, KEYWORD_ONLY):
                bound[name] = keywords.pop(name)
            elif kind not in STARS and parameter.default is _empty and not is_partial:
                only = " keyword-only" if kind is KEYWORD_ONLY and at == count else ""
                only = " positional-only" if name in keywords else only
                raise TypeError(f"missing a required{only} argument: {name!r}")
            elif name in keywords and kind is POSITIONAL_ONLY and not collects:
                misplaced.append(name)
        if args:
            raise TypeError("too many positional arguments")
        if misplaced:
            raise TypeError(
                "got some positional-only arguments passed as keyword arguments: "
                + repr(", ".join(misplaced))
            )
        if keywords:
            raise TypeError(f"got an unexpected keyword argument {next(iter(keywords))!r}")
        return BoundArguments(self, bound)

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        kinds = [parameter.kind for parameter in self._parameters.values()]
        pieces = [each._format(quote_annotation_strings) for each in self._parameters.values()]
        if KEYWORD_ONLY in kinds and VAR_POSITIONAL not in kinds:
            pieces.insert(kinds.index(KEYWORD_ONLY), "*")
        if POSITIONAL_ONLY in kinds:
            pieces.insert(kinds.count(POSITIONAL_ONLY), "/")
        text = f"({', '.join(pieces)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(pieces) + "\n)"
        if self._return_annotation is _empty:
            return text
        returned = formatannotation(
            self._return_annotation, quote_annotation_strings=quote_annotation_strings
        )
        return f"{text} -> {returned}"

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def _key(self) -> tuple:
        """The order of keyword-only parameters makes no difference."""
        ordered = sorted(
            self._parameters.values(),
            key=lambda each: (each.kind, each.name if each.kind is KEYWORD_ONLY else ""),
        )
        return *ordered, self._return_annotation

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())


class BoundArguments:
    __slots__ = ("_signature", "arguments")
    __hash__ = None
    signature = _read_only("signature")

    def __init__(self, signature: Signature, arguments: dict) -> None:
        self._signature = signature
        self.arguments = arguments

    def _as_call(self) -> tuple[tuple, dict]:
        args, keywords, has_gap = [], {}, False
        for name, parameter in self._signature.parameters.items():
            if name not in self.arguments:
                has_gap = True
            elif parameter.kind is VAR_KEYWORD:
                keywords.update(self.arguments[name])
            elif has_gap or parameter.kind is KEYWORD_ONLY:
                keywords[name] = self.arguments[name]
            elif parameter.kind is VAR_POSITIONAL:
                args += self.arguments[name]
            else:
                args.append(self.arguments[name])
        return tuple(args), keywords

    @property
    def args(self) -> tuple:
        return self._as_call()[0]

    @property
    def kwargs(self) -> dict:
        return self._as_call()[1]

    def apply_defaults(self) -> None:
        nothing = {VAR_POSITIONAL: (), VAR_KEYWORD: {}}
        filled = {
            name: self.arguments.get(name, nothing.get(parameter.kind, parameter.default))
            for name, parameter in self._signature.parameters.items()
        }
        self.arguments = {name: value for name, value in filled.items() if value is not _empty}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoundArguments):
            return NotImplemented
        return (self._signature, self.arguments) == (other._signature, other.arguments)

    def __repr__(self) -> str:
        shown = ", ".join([f"{name}={value!r}" for name, value in self.arguments.items()])
        return f"<{type(self).__name__} ({shown})>"
