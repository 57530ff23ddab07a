"""A tool's signature: binding and checking a script's arguments, and showing it."""

import functools
import inspect
import math
import sys
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from types import MappingProxyType
from typing import Any

from cloche._annotations import Annotations, scope_of
from cloche._shapes import ANYTHING, NONE, Either, Fitting, Mismatch, Names, Shape, is_literal

Args = tuple[Any, ...]
Keywords = dict[str, Any]

_LONGEST_DEFAULT = 80
_ANY_ARGUMENTS = Signature(
    [Parameter("args", Parameter.VAR_POSITIONAL), Parameter("keywords", Parameter.VAR_KEYWORD)]
)


class _Verbatim(str):
    """Text that a Signature shows as it is."""

    def __repr__(self) -> str:
        return str(self)


class _Omitted(_Verbatim):
    def __reduce__(self) -> str:
        return "OMITTED"


OMITTED = _Omitted("...")
# Stands for an argument of a call that has not run, and fits any parameter.
UNKNOWN = object()


class ArgumentError(Exception):
    """Arguments that do not fit. The script gets its message as a TypeError."""


class _Arguments(dict[str, Any]):
    """The arguments that a script gave. Indexing also finds the default of one that it left out."""

    _defaults: Mapping[str, Any] = MappingProxyType({})

    def __missing__(self, name: str) -> Any:
        return self._defaults[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """The defaults belong to the tool, which a pickle leaves behind."""
        return dict, (dict(self),)


def signature_of(function: Callable[..., Any]) -> Signature:
    try:
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            return inspect.signature(function, annotation_format=Format.FORWARDREF)
        else:
            return inspect.signature(function)
    except (TypeError, ValueError):  # some functions written in C
        return _ANY_ARGUMENTS


def _doc_of(function: Callable[..., Any]) -> str:
    while isinstance(function, functools.partial) and "__doc__" not in vars(function):
        function = function.func
    return inspect.getdoc(function) or ""


def _shown_default(value: Any) -> object:
    if value is Parameter.empty:
        return value
    value = getattr(value, "_value_", value)  # a script gives an enum by its value
    is_plain = is_literal(value) or (type(value) is float and math.isfinite(value))
    is_empty = type(value) in (list, tuple, dict) and not value
    return value if (is_plain or is_empty) and len(repr(value)) <= _LONGEST_DEFAULT else OMITTED


class Interface:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.signature = signature_of(function)
        self.doc = _doc_of(function)
        self._name = name
        annotations, scope = Annotations(), scope_of(function)
        self._returns = annotations.shape(self.signature.return_annotation, scope)
        self._shapes: dict[str, Shape] = {}
        self._defaults: Keywords = {}
        self._positional: list[str] = []
        self._named: set[str] = set()
        self._more_args = self._more_keywords = ""
        for parameter in self.signature.parameters.values():
            self._add(parameter, annotations.shape(parameter.annotation, scope))

    def _add(self, parameter: Parameter, shape: Shape) -> None:
        name, kind = parameter.name, parameter.kind
        allows_none = parameter.default is None and not shape.takes(type(None))
        self._shapes[name] = Either([shape, NONE]) if allows_none else shape
        if parameter.default is not Parameter.empty and parameter.default is not OMITTED:
            self._defaults[name] = parameter.default
        if kind <= Parameter.POSITIONAL_OR_KEYWORD:
            self._positional.append(name)
        if kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY):
            self._named.add(name)
        elif kind is Parameter.VAR_POSITIONAL:
            self._more_args = name
        elif kind is Parameter.VAR_KEYWORD:
            self._more_keywords = name

    def bind(self, args: Args, keywords: Keywords) -> tuple[Args, Keywords]:
        """The arguments as the tool takes them. Raises ArgumentError."""
        self._check_arity(args, keywords)
        fitting = Fitting()

        def fit(name: str, shape: Shape, value: object) -> object:
            try:
                return value if value is UNKNOWN else fitting.fit(shape, value)
            except Mismatch as mismatch:
                problem = f"{mismatch.path} {mismatch.problem}"
            except RecursionError:
                problem = " is nested too deeply, or holds itself"
            raise self._error(f"argument {name[:100]!r}{problem}")

        names = map(self._name_at, range(len(args)))
        return (
            tuple(fit(name, self._shapes[name], value) for name, value in zip(names, args)),
            {name: fit(name, self._shape_of(name), value) for name, value in keywords.items()},
        )

    def pattern(self, args: Args, keywords: Keywords) -> tuple[object, ...] | None:
        """For bound arguments whose classes alone make them fit: see ToolRow."""
        shapes = [self._shapes[self._name_at(index)] for index in range(len(args))]
        classes = [type(value) for value in (*args, *keywords.values())]
        shapes += map(self._shape_of, keywords)
        if len(shapes) > 32 or not keywords.keys() <= self._named:
            return None
        if not all(shape.takes(cls) for shape, cls in zip(shapes, classes)):
            return None
        pairs = zip(keywords, classes[len(args) :])
        return (*classes[: len(args)], *(part for pair in pairs for part in pair))

    def by_name(self, args: Args, keywords: Keywords) -> Keywords:
        """Also for arguments that do not bind."""
        named = _Arguments(zip(self._positional, args))
        named._defaults = self._defaults
        if rest := args[len(self._positional) :]:
            named[self._more_args or "args"] = rest
        for name, value in keywords.items():
            # One of **keywords must not pass for a parameter of the same name.
            is_apart = name in named or (name in self._shapes and name not in self._named)
            named[f"**{name}" if is_apart and name != self._more_keywords else name] = value
        return named

    def text(self, names: Names) -> str:
        """The parameters and return type, as a stub has them."""

        def shown(written: object, shape: Shape, is_argument: bool) -> object:
            is_absent = written is Parameter.empty
            return written if is_absent else _Verbatim(shape.text(names, is_argument))

        parameters = [
            parameter.replace(
                annotation=shown(parameter.annotation, self._shapes[name], True),
                default=_shown_default(parameter.default),
            )
            for name, parameter in self.signature.parameters.items()
        ]
        returns = shown(self.signature.return_annotation, self._returns, False)
        return str(Signature(parameters, return_annotation=returns))

    def _name_at(self, index: int) -> str:
        return self._positional[index] if index < len(self._positional) else self._more_args

    def _shape_of(self, keyword: str) -> Shape:
        return self._shapes.get(
            keyword if keyword in self._named else self._more_keywords, ANYTHING
        )

    def _check_arity(self, args: Args, keywords: Keywords) -> None:
        most = len(self._positional)
        given = {*self._positional[: len(args)]}
        for name in keywords:
            if name in self._named:
                if name in given:
                    raise self._error(f"got multiple values for argument {name!r}")
                given.add(name)
            elif not self._more_keywords:
                raise self._error(f"got an unexpected keyword argument {name[:100]!r}")
        if len(args) > most and not self._more_args:
            plural = "" if most == 1 else "s"
            raise self._error(f"takes {most} positional argument{plural}, and got {len(args)}")
        given |= {self._more_args, self._more_keywords}
        missing = [
            repr(name)
            for name, parameter in self.signature.parameters.items()
            if parameter.default is Parameter.empty and name not in given
        ]
        if missing:
            plural = "" if len(missing) == 1 else "s"
            raise self._error(f"is missing the required argument{plural} {', '.join(missing)}")

    def _error(self, problem: str) -> ArgumentError:
        # The engine finds a near-miss keyword in this form of message.
        return ArgumentError(
            f"{self._name}() {problem}. Signature: {self._name}{self.text(Names())}"
        )
