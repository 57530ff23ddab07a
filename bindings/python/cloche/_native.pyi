from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from cloche._limits import LimitFields
from cloche._result import Outcome
from cloche._tools import ToolRow, Tools

WAITING: int
YIELDED: int

class Program: ...

def compile(source: str | bytes, /) -> Program: ...

class Sandbox:
    def __init__(
        self,
        tools: Tools,
        limits: LimitFields | None,
        modules: Sequence[str] | None,
        now: int | None,
        seed: int | None,
        on_print: Callable[..., object] | None,
        /,
    ) -> None: ...
    def start(
        self,
        code: str | bytes | Program,
        inputs: dict[str, Any] | None,
        limits: LimitFields | None,
        /,
    ) -> None: ...
    def advance(self, blocking: bool, /) -> int:
        """Gives WAITING, YIELDED, or a lower number once the cell has ended.

        With `blocking`, it calls the sync tools itself and never yields.
        """
    def interrupt(self) -> None: ...
    def abandon(self) -> None: ...
    def take_calls(
        self,
    ) -> list[tuple[int, ToolRow | Awaitable[Any], tuple[Any, ...], dict[str, Any] | None]]:
        """Each call's id, its tool or the coroutine that a sync tool gave, and its arguments."""
    def cancelled(self) -> list[int]: ...
    def timeout(self) -> float: ...
    def reply(self, call: int, value: object, /) -> None: ...
    def fail(self, call: int, exception: BaseException, /) -> None: ...
    def take_outcome(self) -> Outcome: ...
    def variables(self) -> dict[str, str]: ...
    def has(self, name: str, /) -> bool: ...

def run_command(arguments: list[bytes], /) -> int: ...
