"""The code-mode server, driven by the SDK's own client."""

import asyncio
import contextlib
import json
import re
import runpy
import subprocess
from pathlib import Path

import cloche
import pytest

pytest.importorskip("mcp")

import httpx2
import mcp_fixture
from anyio.from_thread import start_blocking_portal
from cloche.mcp import create_server
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

MODES = ["auto", "legacy"]


@pytest.fixture(scope="module")
def url():
    with mcp_fixture.http("code") as url:
        yield url


class User:
    """A client, with a model that passes its session back and a person who answers questions."""

    def __init__(self, portal, server, mode, can_ask=True):
        self.portal, self.session, self.questions, self.answers = portal, {}, [], {}
        self._context = portal.wrap_async_context_manager(self._open(server, mode, can_ask))

    def __enter__(self):
        self.client = self._context.__enter__()
        return self

    def __exit__(self, *_):
        self._context.__exit__(None, None, None)

    @contextlib.asynccontextmanager
    async def _open(self, server, mode, can_ask):
        headers = {"Authorization": f"Bearer {mcp_fixture.TOKEN}"}
        async with httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False) as http:
            if isinstance(server, str):
                server = streamable_http_client(server, http_client=http)
            callback = self._answer if can_ask else None
            async with Client(server, mode=mode, elicitation_callback=callback) as client:
                yield client

    async def _answer(self, context, params):
        self.questions.append(params.message)
        return types.ElicitResult(action=self.answers[re.search("'(.*)'", params.message)[1]])

    def call(self, name, /, **arguments):
        result = self.portal.call(self.client.call_tool, name, arguments)
        return result.is_error, result.content[0].text

    def run(self, code):
        is_error, text = self.call("run_python", code=code, **self.session)
        if found := re.match('To keep .* session="(.*)".*\n', text):
            self.session = {"session": found[1]}
        return is_error, text[found.end() if found else 0 :]


@pytest.fixture(scope="module")
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture(scope="module", params=[f"{t} {m}" for t in ("stdio", "http") for m in MODES])
def user(request, portal, url):
    transport, mode = request.param.split()
    with User(portal, url if transport == "http" else mcp_fixture.stdio("code"), mode) as user:
        assert (user.client.protocol_version >= "2026") == (mode == "auto")
        user.run("")
        yield user


def test_three_tools_are_listed(user):
    listed = user.portal.call(user.client.list_tools).tools
    assert [each.name for each in listed] == ["run_python", "search_tools", "describe_tool"]
    assert "def refund(order: str, amount: int) -> str:" in listed[0].description


def test_tools_can_be_looked_up(user):
    summary = "shop.refund(order: str, amount: int) -> str: Gives money back to a customer."
    assert user.call("search_tools", query="money") == (False, summary)
    assert "Gives money back" in user.call("describe_tool", name="shop.refund")[1]
    is_error, text = user.call("describe_tool", name="refund")
    assert is_error and "Nearest: shop.refund" in text


def test_variables_outlast_an_error(user):
    is_error, text = user.run("total = 40\nprint('before')\n1 / 0")
    assert is_error and text.startswith("before\nZeroDivisionError")
    assert user.run("total + 2") == (False, "42")


def test_bad_requests_are_named(user):
    assert user.call("run_python") == (True, "run_python needs the argument 'code', of type str.")
    assert "'limit', of type int" in user.call("search_tools", query="", limit="3")[1]
    assert "has only run_python" in user.call("shop.refund")[1]


def test_a_tool_that_exits_ends_only_the_script(user):
    assert user.run("kept = 1\nleave()") == (True, "The host ended the script with SystemExit.")
    assert user.run("kept") == (False, "1")


def test_approvals_are_asked_of_the_client(user):
    user.answers = {"a": "accept", "b": "decline", "c": "cancel"}
    code = """
before = len(refunds())
shop.refund("small", 5)
for order in "abc":
    try:
        print(shop.refund(order, 500))
    except PermissionError as error:
        print(str(error).partition(": ")[2])
refunds()[before:]
"""
    expected = "refunded 500\nthe user declined\nthe user did not answer\n['small', 'a']"
    assert user.run(code) == (False, expected)
    assert user.questions == [
        f"Allow the script to call shop.refund?\norder = '{order}'\namount = 500" for order in "abc"
    ]


def test_cancelling_stops_the_script(user, tmp_path):
    code = f"reached = 1\ntouch('{tmp_path}/started')\nwhile True: pass"
    arguments = {"code": code, **user.session}
    running = user.portal.start_task_soon(user.client.call_tool, "run_python", arguments)
    mcp_fixture.wait_until((tmp_path / "started").exists)
    running.cancel()
    assert user.run("reached") == (False, "1")


def test_calls_at_once_take_turns(user):
    user.run("import time\ncount = 0")
    arguments = {"code": "seen = count\ntime.sleep(0.01)\ncount = seen + 1", **user.session}
    start = user.portal.start_task_soon
    for running in [start(user.client.call_tool, "run_python", arguments) for _ in range(5)]:
        assert not running.result().is_error
    assert user.run("count") == (False, "5")


@pytest.mark.parametrize("mode", MODES)
def test_a_client_that_cannot_ask_gets_a_denial(portal, url, mode):
    with User(portal, url, mode, can_ask=False) as user:
        is_error, text = user.run("shop.refund('unasked', 500)")
        assert is_error and "PermissionError" in text and "cannot ask" in text
        assert user.run("'unasked' in refunds()") == (False, "False")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("is_http", [True, False])
def test_clients_do_not_share_variables(portal, url, mode, is_http):
    server = url if is_http else create_server()
    with User(portal, server, mode) as first, User(portal, server, mode) as second:
        first.run("secret = 1")
        assert second.run("secret")[1].startswith("NameError")
        assert first.run("secret") == (False, "1")


def test_a_session_cannot_be_made_up(portal, url):
    with User(portal, url, "auto") as user:
        is_error, text = user.call("run_python", code="1", session="mine")
    assert is_error and "unknown or has expired" in text


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("is_http", [True, False])
def test_the_session_used_longest_ago_goes_and_its_client_is_told(portal, mode, is_http):
    with contextlib.ExitStack() as stack:
        server = create_server(max_sessions=2)
        if is_http:
            server = stack.enter_context(mcp_fixture.http("code with two sessions"))
        a, b, c = (stack.enter_context(User(portal, server, mode)) for _ in range(3))
        for user in (a, b, a, c):
            user.run("x = 1")
        assert a.run("x") == (False, "1")
        is_error, text = b.run("y = 2")
        assert is_error and ("has expired" if b.session else "its variables are gone") in text
        b.session = {}
        assert b.run("{'x', 'y'} & globals().keys()") == (False, "set()")


def test_an_answer_counts_once_and_only_for_its_script():
    paid = []
    server = create_server({"pay": cloche.tool(paid.append, pause=lambda call: len(paid) > 0)})

    async def main():
        async with Client(server, elicitation_callback=lambda *_: None) as client:

            def send(code, asked=None):
                yes = types.ElicitResult(action="accept")
                return client.session.call_tool(
                    "run_python",
                    {"code": code},
                    input_responses=asked and dict.fromkeys(asked.input_requests, yes),
                    request_state=asked and asked.request_state,
                    allow_input_required=True,
                )

            unanswered = await send("pay(1)\npay(2)")
            asked = await send("pay(3)")
            assert (await send("pay(1)\npay(2)", unanswered)).is_error
            text = (await send("pay(4)", asked)).content[0].text
            assert "never got its approval" in text
            assert re.search(r"do not repeat: pay\(\w+=1\) at line 1\.", text)
            assert (await send("pay(3)", asked)).is_error

    asyncio.run(main())
    assert paid == [1, 3]


def test_many_tools_behind_one_server(portal):
    tools = cloche.Tools()
    with asyncio.run(tools.add_mcp(mcp_fixture.crm(), "crm")):
        for number in range(300):
            tools.add_schema(f"erp.report{number}", {}, dict, description="A report. " * 9)
        with User(portal, create_server(tools, max_tokens=300, max_chars=100), "auto") as user:
            assert len(portal.call(user.client.list_tools).tools[0].description) < 1000
            assert user.call("search_tools", query="sum")[1].startswith("async crm.add(")
            assert user.run("await crm.add(1, 2)") == (False, "3")
            assert len(user.run("print('x' * 9999)")[1]) <= 100


def test_only_messages_reach_stdout():
    server = mcp_fixture.stdio("code")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    code = """print('{"jsonrpc": "2.0", "id": 2, "result": {}}')\nnoisy()"""
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": {**hello, "clientInfo": {"name": "a", "version": "1"}},
        },
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "run_python", "arguments": {"code": code}},
        },
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([server.command, *server.args], text=True, **pipes) as process:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            if "id" in message:
                reply = json.loads(process.stdout.readline())
        process.stdin.close()
        rest, errors = process.stdout.read(), process.stderr.read()
    assert reply["result"]["content"][0]["text"].endswith("{}}\n'done'")
    assert (rest, process.returncode, errors.count("noise from")) == ("", 0, 4)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": f"Bearer {mcp_fixture.TOKEN}", "Origin": "http://other.test"}, 403),
        ({"Authorization": f"Bearer {mcp_fixture.TOKEN}", "Host": "other.test"}, 421),
    ],
)
def test_http_refuses_strangers(url, headers, status):
    assert httpx2.post(url, json={}, headers=headers, trust_env=False).status_code == status


def test_bad_options_fail_at_once():
    with pytest.raises(TypeError, match="limts"):
        create_server(limts=None)


def test_the_end_of_stdin_ends_a_running_script(tmp_path):
    server = mcp_fixture.stdio("code")
    meta = {types.PROTOCOL_VERSION_META_KEY: "2026-07-28", types.CLIENT_CAPABILITIES_META_KEY: {}}
    arguments = {"code": f"touch('{tmp_path}/started')\nwhile True: pass"}
    params = {"name": "run_python", "arguments": arguments, "_meta": meta}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    with subprocess.Popen(
        [server.command, *server.args], stdin=subprocess.PIPE, text=True
    ) as process:
        try:
            print(json.dumps(message), file=process.stdin, flush=True)
            mcp_fixture.wait_until((tmp_path / "started").exists)
            process.stdin.close()
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_both_ways_of_the_benchmark_agree(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "bench" / "mcp_bytes.py"), run_name="__main__")
    assert capsys.readouterr().out.count("| Code mode | 1 |") == 2
