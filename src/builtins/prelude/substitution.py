"""Replacing the type variables of a generic with arguments."""

from _prelude.generic import as_type, describes_parameters, is_type_variable
from _prelude.type_parameters import ParamSpec, TypeVarTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def bind(generic: object, parameters: tuple, arguments: tuple) -> dict:
    """Maps each parameter to its argument; a TypeVarTuple gets a tuple of them."""
    is_bracketed = len(arguments) == 1 and describes_parameters(arguments[0])
    if len(parameters) == 1 and isinstance(parameters[0], ParamSpec) and not is_bracketed:
        arguments = (arguments,)
    pending = list(arguments)
    bound = {}
    for index, parameter in enumerate(parameters):
        if isinstance(parameter, TypeVarTuple):
            count = max(len(pending) - (len(parameters) - index - 1), 0)
            bound[parameter] = tuple([as_type(argument) for argument in pending[:count]])
            del pending[:count]
        elif pending:
            argument = pending.pop(0)
            bound[parameter] = tuple(argument) if type(argument) is list else as_type(argument)
        elif parameter.has_default():
            bound[parameter] = bound.get(parameter.__default__, parameter.__default__)
        else:
            required = [
                each
                for each in parameters
                if not isinstance(each, TypeVarTuple) and not each.has_default()
            ]
            raise TypeError(
                f"Too few arguments for {generic!r}; "
                f"actual {len(arguments)}, expected at least {len(required)}"
            )
    if pending:
        raise TypeError(
            f"Too many arguments for {generic!r}; "
            f"actual {len(arguments)}, expected {len(parameters)}"
        )
    return bound


def spread(bound: dict, parameters: tuple) -> tuple:
    """The arguments for `parameters`, as a subscript would list them."""
    arguments = []
    for parameter in parameters:
        if isinstance(parameter, TypeVarTuple):
            arguments += bound[parameter]
        else:
            arguments.append(bound[parameter])
    return tuple(arguments)


def substitute(arguments: Iterable, bound: dict) -> tuple:
    replaced = []
    for argument in arguments:
        if isinstance(argument, type):
            replaced.append(argument)
        elif isinstance(argument, (list, tuple)):
            replaced.append(type(argument)(substitute(argument, bound)))
        elif is_type_variable(argument):
            replaced.append(bound[argument])
        elif not (inner := getattr(argument, "__parameters__", ())):
            replaced.append(argument)
        elif argument.__name__ == "Unpack" and isinstance(argument.__args__[0], TypeVarTuple):
            replaced += bound[inner[0]]
        else:
            replaced.append(argument[spread(bound, inner)])
    return tuple(replaced)
