"""Carries out the operations, by blocking or by awaiting."""

import functools
import time
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec

from cloche.client._operations import Operations, Plan, T
from cloche.client._outcomes import DaemonError
from cloche.client._protocol import Json
from cloche.client._transport import Request

P = ParamSpec("P")


def _blocking(
    operation: Callable[Concatenate[Operations, P], Plan[T]],
) -> "Callable[Concatenate[Client, P], T]":
    @functools.wraps(operation, assigned=["__doc__"])
    def method(self: "Client", /, *args: P.args, **keywords: P.kwargs) -> T:
        return self._carry_out(operation(self, *args, **keywords))

    method.__name__ = method.__qualname__ = operation.__name__[1:]
    return method


def _awaiting(
    operation: Callable[Concatenate[Operations, P], Plan[T]],
) -> "Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]]":
    @functools.wraps(operation, assigned=["__doc__"])
    async def method(self: "AsyncClient", /, *args: P.args, **keywords: P.kwargs) -> T:
        return await self._carry_out(operation(self, *args, **keywords))

    method.__name__ = method.__qualname__ = operation.__name__[1:]
    return method


def _next_step(plan: Plan[T], reply: Json | DaemonError | None) -> Request | float:
    return plan.throw(reply) if isinstance(reply, DaemonError) else plan.send(reply)


class Client(Operations):
    """One session of a daemon. It holds no connection, and any thread may use it."""

    run = _blocking(Operations._run)
    steps = _blocking(Operations._steps)
    fire = _blocking(Operations._fire)
    poll = _blocking(Operations._poll)
    interrupt = _blocking(Operations._interrupt)
    approve = _blocking(Operations._approve)
    deny = _blocking(Operations._deny)
    pending = _blocking(Operations._pending)
    variables = _blocking(Operations._variables)
    complete = _blocking(Operations._complete)
    fork = _blocking(Operations._fork)
    delete = _blocking(Operations._delete)
    sessions = _blocking(Operations._sessions)
    prompt = _blocking(Operations._prompt)

    def _exchange(self, request: Request) -> Json:
        return self._endpoint.exchange(request)

    def _carry_out(self, plan: Plan[T]) -> T:
        reply: Json | DaemonError | None = None
        while True:
            try:
                step, reply = _next_step(plan, reply), None
            except StopIteration as end:
                value: T = end.value
                return value
            try:
                if isinstance(step, Request):
                    reply = self._exchange(step)
                else:
                    time.sleep(step)
            except DaemonError as error:
                reply = error


class AsyncClient(Operations):
    """`Client` for asyncio. Cancelling a task ends its wait and leaves its cell running."""

    run = _awaiting(Operations._run)
    steps = _awaiting(Operations._steps)
    fire = _awaiting(Operations._fire)
    poll = _awaiting(Operations._poll)
    interrupt = _awaiting(Operations._interrupt)
    approve = _awaiting(Operations._approve)
    deny = _awaiting(Operations._deny)
    pending = _awaiting(Operations._pending)
    variables = _awaiting(Operations._variables)
    complete = _awaiting(Operations._complete)
    fork = _awaiting(Operations._fork)
    delete = _awaiting(Operations._delete)
    sessions = _awaiting(Operations._sessions)
    prompt = _awaiting(Operations._prompt)

    async def _carry_out(self, plan: Plan[T]) -> T:
        import asyncio

        reply: Json | DaemonError | None = None
        while True:
            try:
                step, reply = _next_step(plan, reply), None
            except StopIteration as end:
                value: T = end.value
                return value
            try:
                if isinstance(step, Request):
                    reply = await self._endpoint.aexchange(step)
                else:
                    await asyncio.sleep(step)
            except DaemonError as error:
                reply = error
