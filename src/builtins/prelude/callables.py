"""What kind of code a callable runs."""

from _functools import Partial

from _classes import FunctionType, MethodType, code_kind
from _host import Tool

COROUTINE_MARK = "_is_coroutine_mark"


def kind_of(target: object) -> str | None:
    """One of "function", "generator", "coroutine" and "async_generator", or None if unknown."""
    while isinstance(target, (MethodType, Partial)):
        target = target.__func__ if type(target) is MethodType else target.func
    if type(target) is Tool:
        return "coroutine" if target.is_async else "function"
    if getattr(target, COROUTINE_MARK, None) is COROUTINE_MARK:
        return "coroutine"
    return code_kind(target) if type(target) is FunctionType else None
