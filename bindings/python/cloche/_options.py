"""What a caller gives a session: its types, and its checks."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Any, Literal

from cloche._native import Sandbox
from cloche._program import Program
from cloche._values import as_parsed, is_name

if TYPE_CHECKING:
    from cloche._records import Call

Code = str | bytes | Program
OnPrint = Callable[[Literal["stdout", "stderr"], str], object]
OnCall = Callable[["Call"], object]
Preflight = Literal["auto", "imports", "names", "types"] | None
Isolation = Literal["process"] | None


def variable_name(name: str) -> str:
    if not is_name(name):
        raise ValueError(f"{name!r} cannot be the name of a variable")
    return as_parsed(name)


def variables_of(inputs: Mapping[str, Any]) -> dict[str, Any]:
    if type(inputs) is not dict and not isinstance(inputs, Mapping):
        raise TypeError(f"inputs must be a dict by name, not {type(inputs).__name__}")
    return {variable_name(name): value for name, value in inputs.items()}


def check_preflight(preflight: object) -> None:
    if preflight == "types":
        from cloche._typecheck import find_ty

        find_ty()
    elif preflight not in ("imports", "names", None):
        levels = '"auto", "imports", "names", "types" or None'
        raise ValueError(f"preflight must be {levels}, not {preflight!r}")


def isolated(isolation: object) -> type[Sandbox]:
    if isolation != "process":
        raise ValueError(f'isolation must be "process" or None, not {isolation!r}')
    from cloche._isolation import IsolatedSandbox

    return IsolatedSandbox


def source_of(code: Code) -> str | bytes:
    if not isinstance(code, (str, bytes, Program)):
        raise TypeError(f"code must be str or a Program, not {type(code).__name__}")
    return code.source if isinstance(code, Program) else code


def module_names(modules: Iterable[str]) -> list[str]:
    if isinstance(modules, str):
        raise TypeError("modules must be a list of names, not one str")
    names = list(modules)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"modules must be a list of names, and holds {name!r}")
    return names


def nanoseconds(now: datetime | float) -> int:
    if isinstance(now, datetime):
        aware = now if now.tzinfo else now.replace(tzinfo=timezone.utc)
        now = aware.timestamp()
    elif not isinstance(now, (int, float)):
        raise TypeError(f"now must be a datetime or seconds since 1970, not {now!r}")
    if not abs(now) < 9e9:
        raise ValueError("now must lie between the years 1685 and 2255")
    return round(now * 1e6) * 1000


def seed_bits(seed: int) -> int:
    if not hasattr(seed, "__index__"):
        raise TypeError(f"seed must be an int, not {seed!r}")
    return seed.__index__() % 2**64
