"""The routes of the API, apart from HTTP."""

import asyncio
import contextlib
import dataclasses
import functools
import hashlib
import json
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar
from urllib.parse import unquote

from cloche import Limits, Sessions, Tools
from cloche._daemon import checks
from cloche._daemon.checks import fields
from cloche._daemon.jobs import Resume, Run
from cloche._daemon.journal import Journal
from cloche._daemon.pauses import Pauses
from cloche._daemon.refusals import Refusal, no_session, refusal_of
from cloche._daemon.reports import pending_call
from cloche._daemon.runner import Bounds, Runner
from cloche.client._protocol import Json, is_done, new_cell_id
from cloche.stores import SessionStore

_T = TypeVar("_T")
# Each may load a session, which for an isolated one is a process.
_MOST_READERS = 8
_SPARE_SECONDS = 5


@dataclasses.dataclass(frozen=True)
class Setup:
    """What the operator chose, and no client can change."""

    store: SessionStore
    tools: Tools
    limits: Limits
    key: bytes | None
    flags: Json
    """Kept with each pause, for a later command to go on with the same tools."""
    mismatches: Callable[[Json], list[str]]
    """How a command's flags differ from this setup."""
    bounds: Bounds = dataclasses.field(default_factory=Bounds)
    isolation: str | None = None
    max_idle: int = 32


@dataclasses.dataclass(frozen=True)
class _Request:
    id: str
    """Of the session or cell in the path."""
    body: object
    wait: float
    since: int | None


@contextlib.contextmanager
def _existing(session: str) -> Iterator[None]:
    try:
        yield
    except KeyError:
        raise no_session(session) from None


class Service:
    """Use it on one event loop, from `threads.new_loop`."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._journal = Journal(setup.store, setup.key)
        self._pauses = Pauses(self._journal, setup.tools, setup.flags, setup.bounds.keep_results)
        self._sessions = Sessions(
            setup.store,
            setup.tools,
            key=setup.key,
            wait=None,
            lease=setup.bounds.lease,
            max_idle=setup.max_idle,
            limits=setup.limits,
            isolation=setup.isolation,
            on_call=self._pauses.on_call,
        )
        self._runner = Runner(self._sessions, self._journal, setup.bounds, self._pauses)
        self._readers = asyncio.Semaphore(_MOST_READERS)
        self._routes: dict[str, dict[str, Callable[[_Request], Awaitable[Json]]]] = {
            "/v1/tools": {"GET": self._tools},
            "/v1/sessions": {"GET": self._list},
            "/v1/sessions/*": {"GET": self._describe, "DELETE": self._delete},
            "/v1/sessions/*/cells": {"POST": self._run},
            "/v1/sessions/*/resume": {"POST": self._resume},
            "/v1/sessions/*/interrupt": {"POST": self._interrupt},
            "/v1/sessions/*/fork": {"POST": self._fork},
            "/v1/sessions/*/complete": {"POST": self._complete},
            "/v1/cells/*": {"GET": self._poll},
            "/v1/cells/*/interrupt": {"POST": self._interrupt_cell},
            "/clochectl/check": {"POST": self._check},
        }

    async def handle(self, method: str, target: str, body: bytes) -> tuple[int, Json]:
        """The HTTP status and the answer. `target` is the path and query, as they were sent."""
        try:
            answer = await self._route(method, target, body)
        except Exception as error:  # noqa: BLE001 - the client is told
            refusal = refusal_of(error)
            return refusal.status, refusal.json()
        return 202 if "status" in answer and not is_done(answer) else 200, answer

    async def close(self) -> None:
        """Stops all cells, which keep their variables, and saves them."""
        await self._runner.close()
        await asyncio.to_thread(self._sessions.close)

    def _route(self, method: str, target: str, body: bytes) -> Awaitable[Json]:
        path, _, query = target.partition("?")
        parts, id = path.split("/"), ""
        if len(parts) > 3:  # the path is split first, so an id may hold a slash
            id, parts[3] = unquote(parts[3], errors="surrogateescape"), "*"
        methods = self._routes.get("/".join(parts))
        if methods is None:
            raise Refusal("no_route", f"the API has no path {path[:200]!r}")
        if method not in methods:
            raise Refusal("bad_method", f"this path takes {' or '.join(methods)}")
        if len(parts) > 3:
            (checks.check_cell_id if parts[2] == "cells" else checks.check_session_id)(id)
        return methods[method](_Request(id, checks.parse_body(body), *checks.parse_query(query)))

    async def _tools(self, _: _Request) -> Json:
        tools, limits = self._setup.tools, self._setup.limits
        return {
            "tools": [each.name for each in tools],
            "limits": {name: getattr(limits, name) for name in checks.LIMIT_NAMES},
            "prompt": tools.prompt(limits=limits),
        }

    async def _check(self, request: _Request) -> Json:
        if not isinstance(request.body, dict):
            raise Refusal("bad_request", "the body must be a JSON object")
        if found := self._setup.mismatches(request.body):
            raise Refusal("mismatch", "; ".join(found))
        return {}

    async def _list(self, _: _Request) -> Json:
        stored, cells = await self._sessions.alist(), self._runner.under_way()
        ids = sorted({*stored, *cells})
        return {"sessions": [{"id": id, "cells": cells.get(id, [])} for id in ids]}

    async def _describe(self, request: _Request) -> Json:
        id, variables, pending = request.id, {}, []
        cells = self._runner.under_way().get(id, [])
        # A new session is first saved when its first cell ends.
        with _existing(id), contextlib.suppress(*[KeyError] * bool(cells)):
            async with self._readers:
                variables = await self._sessions.avariables(id)
                pending = [*map(pending_call, await self._sessions.apending(id))]
        return {"id": id, "cells": cells, "variables": variables, "pending": pending}

    async def _delete(self, request: _Request) -> Json:
        id = request.id
        # Listed first, so that a new session with this id keeps its records.
        earlier = await asyncio.to_thread(self._journal.names)
        existed = await self._when_free(id, lambda: self._sessions.adelete(id))
        self._runner.forget_session(id)
        # Also if it was gone: a removal may have been cut short, or made with `Sessions.delete`.
        await asyncio.to_thread(self._journal.remove_session, id, earlier)
        if not existed:
            raise no_session(id)
        return {"id": id}

    async def _fork(self, request: _Request) -> Json:
        id, new_id = request.id, fields(request.body, "the body", "new_id", new_id=str)["new_id"]
        checks.check_session_id(new_id)
        await self._runner.census.count_in(new_id)
        author = await asyncio.to_thread(self._pauses.copy_flags, id, new_id)
        try:
            with _existing(id):
                async with self._readers:
                    await self._when_free(new_id, lambda: self._sessions.afork(id, new_id))
        except Exception as error:
            await asyncio.to_thread(self._pauses.drop_flags, new_id, author)
            if type(error) is not ValueError:
                raise
            raise Refusal("taken", str(error)) from None
        return {"id": new_id}

    async def _complete(self, request: _Request) -> Json:
        text = fields(request.body, "the body", "text", text=str)["text"]
        with _existing(request.id):
            async with self._readers:
                return {"completions": await self._sessions.acomplete(request.id, text)}

    async def _run(self, request: _Request) -> Json:
        kinds = {"id": str, "code": str, "inputs": dict, "limits": dict, "fork": bool}
        body = fields(request.body, "the body", "code", **kinds)
        checks.check_inputs(body.get("inputs", {}))
        limits = checks.lowered_limits(body.get("limits", {}), self._setup.limits)
        job = Run(body["code"], body.get("inputs", {}), limits, body.get("fork", False))
        return await self._submit(request, body, job, [job.code, job.inputs, job.fork])

    async def _resume(self, request: _Request) -> Json:
        body = fields(request.body, "the body", "decisions", id=str, decisions=dict)
        job = Resume(checks.decisions_of(body["decisions"]))
        return await self._submit(request, body, job, body["decisions"])

    async def _submit(self, request: _Request, body: Json, job: Run | Resume, gist: object) -> Json:
        id = body.get("id", new_cell_id())
        checks.check_cell_id(id)
        try:
            digest = hashlib.sha256(json.dumps([request.id, gist], sort_keys=True).encode())
        except RecursionError:
            raise Refusal("bad_request", "the body is nested too deeply") from None
        await self._runner.submit(id, request.id, digest.hexdigest(), job)
        return await self._runner.report(id, request.wait, request.since)

    async def _poll(self, request: _Request) -> Json:
        if request.since is None:
            return await self._runner.latest_report(request.id, request.wait)
        return await self._runner.report(request.id, request.wait, request.since)

    async def _interrupt_cell(self, request: _Request) -> Json:
        """Like `_poll`, it follows the cell through its pauses."""
        fields(request.body, "the body")
        if await self._runner.stop(request.id):
            return {"interrupted": True}
        try:
            report = await self._runner.latest_report(request.id, 0)
        except Refusal:  # it was refused when its turn came
            return {"interrupted": False}
        if report["status"] != "paused":
            return {"interrupted": await self._runner.stop(report["id"])}
        session, call = report["session"], report["pending"][0]["id"]
        return {"interrupted": await self._drop_pause(session, call)}

    async def _interrupt(self, request: _Request) -> Json:
        fields(request.body, "the body")
        id = request.id
        if await self._sessions.ainterrupt(id):
            return {"interrupted": True}
        if cells := self._runner.under_way().get(id):
            return {"interrupted": await self._runner.stop(cells[0])}
        return {"interrupted": await self._drop_pause(id)}

    async def _drop_pause(self, session: str, call: str | None = None) -> bool:
        with _existing(session):
            drop = functools.partial(self._runner.jobs.drop_pause, session, call)
            return await self._when_free(session, drop)

    async def _when_free(self, session: str, action: Callable[[], Awaitable[_T]]) -> _T:
        """Waits for as long as a process that has died may still hold the session."""
        if session not in self._runner.under_way():
            with contextlib.suppress(asyncio.TimeoutError):
                return await asyncio.wait_for(action(), self._setup.bounds.lease + _SPARE_SECONDS)
        raise Refusal("busy", f"the session {session!r} is running a cell: interrupt it first")
