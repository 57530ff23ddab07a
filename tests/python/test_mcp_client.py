"""MCP servers as tools."""

import ast
import asyncio
import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import cloche
import pytest

pytest.importorskip("mcp")

import mcp_fixture
from cloche.mcp import _connection, add_servers
from mcp import Client, MCPError, types
from mcp.server import Server


def connected(server, **options):
    tools = cloche.Tools()
    return tools, asyncio.run(tools.add_mcp(server, namespace="crm", **options))


def value(tools, code):
    return cloche.run(code, tools=tools).unwrap()


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture(scope="module")
def url():
    with mcp_fixture.http("crm") as url:
        yield url


@pytest.fixture(scope="module", params=["stdio", "http", "http before 2026"])
def tools(request, url):
    servers = {"stdio": mcp_fixture.stdio("crm"), "http": url}
    tools, connections = connected(servers.get(request.param) or Client(url, mode="legacy"))
    with connections:
        yield tools


def test_results_are_structured(tools, run):
    code = "await crm.add(2, b=3), await crm.find_customers('Amber')"
    assert run(code, tools=tools).value == (5, [{"id": 7, "name": "Amber"}])


def test_stubs_have_the_types_of_results(tools):
    stubs = tools.stubs()
    assert "async def add(a: int, b: int = 1) -> int:" in stubs
    assert "async def find_customers(name: str) -> list[Customer]:" in stubs
    assert "class Customer(TypedDict):\n    id: int\n    name: str" in stubs
    assert "The sum of two numbers." in stubs


def test_a_tool_error_can_be_caught(tools):
    code = "try:\n await crm.customer(9)\nexcept RuntimeError as e:\n text = str(e)\ntext"
    assert "no customer 9" in value(tools, code)


def test_gathered_calls_overlap(tools):
    code = "import asyncio\nsorted(await asyncio.gather(crm.meet(), crm.meet(), crm.meet()))"
    assert value(tools, code) == [0, 1, 2]


def test_a_forgotten_await_is_named(tools):
    assert "forget to await" in cloche.run("crm.find_customers('A')[0]", tools=tools).text
    assert "the tool was not called" in cloche.run("crm.add(1)\n'done'", tools=tools).text


def test_two_servers_from_a_config(url):
    entry = mcp_fixture.stdio("crm").model_dump()
    entry["env"]["REGION"] = "north"
    config = {"mcpServers": {"my-crm": entry, "time": {"url": url, "headers": {"X-Key": "k"}}}}
    tools = cloche.Tools()
    with add_servers(tools, config):
        code = "await my_crm.setting('REGION'), await time_.setting('x-key')"
        assert value(tools, code) == ("north", "k")
        assert value(tools, "import time\ntime.time() > 0")
        assert value(tools, "len(await time_.large())") == 2_000_000
        pid = value(tools, "await my_crm.pid()")
    assert not is_running(pid)
    assert "is closed" in cloche.run("await my_crm.pid()", tools=tools).error.message


@pytest.mark.parametrize("command", ["cloche-no-such-command", "false"])
def test_a_server_that_does_not_start_adds_nothing(url, command):
    tools = cloche.Tools()
    with pytest.raises(ConnectionError, match="cannot connect to the MCP server 'bad': ."):
        add_servers(tools, {"mcpServers": {"good": {"url": url}, "bad": {"command": command}}})
    assert len(tools) == 0


def test_stdio_reconnects_and_repeats_nothing(tmp_path):
    tools, connections = connected(mcp_fixture.stdio("crm"))
    with connections:
        error = cloche.run(f"await crm.charge_and_crash('{tmp_path}/log')", tools=tools).error
        assert error.type == "ConnectionError" and "may have run" in error.message
        pid = value(tools, "await crm.pid()")
        os.kill(pid, signal.SIGKILL)
        mcp_fixture.wait_until(lambda: not connections._connections[0]._link.is_alive())
        code = "import asyncio\nset(await asyncio.gather(crm.pid(), crm.pid()))"
        assert len(value(tools, code) - {pid}) == 1
    assert (tmp_path / "log").read_text() == "charged\n"


def test_http_reconnects_and_repeats_nothing(tmp_path):
    tools = cloche.Tools()
    with mcp_fixture.http("crm") as url:
        new = asyncio.run(tools.add_mcp(url, "new"))
        old = asyncio.run(tools.add_mcp(Client(url, mode="legacy"), "old"))
        error = cloche.run(f"await new.charge_and_crash('{tmp_path}/log')", tools=tools).error
        assert error.type == "ConnectionError" and "may have run" in error.message
    with mcp_fixture.http("crm", urlsplit(url).port), new, old:
        # The old protocol's session is gone, which the server says without running the call.
        assert value(tools, "await new.add(1), await old.add(2)") == (2, 3)
    assert (tmp_path / "log").read_text() == "charged\n"


def test_an_open_client_is_used_as_it_is(tmp_path, monkeypatch):
    async def main():
        tools = cloche.Tools()
        async with Client(mcp_fixture.stdio("crm")) as client:
            own = (await client.call_tool("pid")).structured_content["result"]
            with await tools.add_mcp(client, "crm"), await tools.add_mcp(client.session, "raw"):
                code = "await crm.pid(), await raw.pid()"
                assert (await cloche.arun(code, tools=tools)).value == (own, own)
                assert await asyncio.to_thread(value, tools, code) == (own, own)

                crash = f"await crm.charge_and_crash('{tmp_path}/log')"
                with monkeypatch.context() as patch:
                    patch.setattr(_connection, "_BLOCKED_SECONDS", 0.05)
                    assert "use arun()" in cloche.run(crash, tools=tools).error.message
                assert (await cloche.arun("await crm.pid()", tools=tools)).value == own

                assert "may have run" in (await cloche.arun(crash, tools=tools)).text
                assert (await cloche.arun("await crm.pid()", tools=tools)).unwrap() != own

    asyncio.run(main())
    assert (tmp_path / "log").read_text() == "charged\n"


def test_a_client_that_its_owner_closed_stays_closed():
    async def main():
        tools = cloche.Tools()
        async with Client(mcp_fixture.crm()) as client:
            await tools.add_mcp(client)
        return await cloche.arun("await add(1)", tools=tools)

    assert "has been closed" in asyncio.run(main()).error.message


def test_servers_end_with_the_program():
    program = f"""
import cloche, cloche.mcp
tools = cloche.Tools()
cloche.mcp.add_servers(tools, {{"mcpServers": {{"crm": {mcp_fixture.stdio("crm").model_dump()}}}}})
print(cloche.run("await crm.pid()", tools=tools).unwrap())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stderr == b"" and not is_running(int(done.stdout))


def scripted(names, answer=None, schema=None):
    """A server that lists one tool a page, and by default answers with what it was sent."""

    async def list_tools(context, params):
        at = int(params.cursor or 0) if params else 0
        listed = types.Tool(name=names[at], input_schema={"type": "object", **(schema or {})})
        cursor = str(at + 1) if at + 1 < len(names) else None
        return types.ListToolsResult(tools=[listed], next_cursor=cursor)

    async def call_tool(context, params):
        if answer is not None:
            return types.CallToolResult(content=await answer())
        sent = {"name": params.name, "arguments": params.arguments}
        return types.CallToolResult(content=[], structured_content=sent)

    return Server("scripted", on_list_tools=list_tools, on_call_tool=call_tool)


def test_awkward_names_on_many_pages():
    names = {
        "get-user": "get_user_",
        "get_user": "get_user",
        "get.user": "get_user__",
        "import": "import_",
        "2fa": "_2fa",
        "a/b c": "a_b_c",
    }
    tools, connections = connected(scripted(list(names)))
    with connections:
        for original, name in names.items():
            assert value(tools, f"await crm.{name}()")["name"] == original
    ast.parse(tools.stubs())


def test_a_list_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(_connection, "_MOST_PAGES", 2)
    with pytest.raises(ConnectionError, match="has not ended"):
        connected(scripted(["a", "b", "c"]))


def test_a_malformed_schema_leaves_the_check_to_the_server():
    tools, connections = connected(scripted(["f"], schema={"properties": {"x": {"enum": 3}}}))
    with connections:
        assert value(tools, "await crm.f(x=1)")["arguments"] == {"x": 1}


def text(words):
    return types.TextContent(text=words)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([], None),
        ([text("007")], "007"),
        ([text('{"a": [1]}')], {"a": [1]}),
        ([text("[draft] hello"), text("[1]")], ["[draft] hello", [1]]),
        (
            [types.ImageContent(data="aGk=", mime_type="image/png")],
            {"type": "image", "data": b"hi", "mime_type": "image/png"},
        ),
        (
            [types.EmbeddedResource(resource=types.TextResourceContents(uri="a:b", text="hi"))],
            {"type": "resource", "uri": "a:b", "text": "hi"},
        ),
    ],
)
def test_unstructured_results(content, expected):
    tools, connections = connected(scripted(["f"], lambda: asyncio.sleep(0, content)))
    with connections:
        assert value(tools, "await crm.f()") == expected


def test_a_protocol_error_is_a_runtime_error():
    async def refuse():
        raise MCPError(types.INVALID_PARAMS, "too many rows")

    tools, connections = connected(scripted(["f"], refuse))
    with connections:
        error = cloche.run("await crm.f()", tools=tools).error
    assert (error.type, error.message) == ("RuntimeError", "too many rows")


def test_cancelling_reaches_the_server():
    events = []

    async def hang():
        events.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            events.append("cancelled")

    tools, connections = connected(scripted(["f"], hang))
    tools.add(cloche.tool(lambda: bool(events), name="started"))
    code = """
import asyncio
task = asyncio.create_task(crm.f())
while not started():
    await asyncio.sleep(0.01)
task.cancel()
"""
    with connections:
        value(tools, code)
        mcp_fixture.wait_until(lambda: events == ["started", "cancelled"])


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("x = float('nan')", "nan cannot be sent"),
        ("x = b'a'", "bytes cannot be sent"),
        ("x = len", "cannot be sent"),
        ("x = {(1, 2): 3}", "a key in JSON"),
        ("x = chr(0xD800)", "surrogates not allowed"),
        ("x = []\nx.append(x)", "holds itself"),
        ("x = ['a' * 1000]\nfor _ in range(60):\n x = [x, x]", "too large"),
    ],
)
def test_arguments_that_are_not_json_are_refused(code, problem):
    tools, connections = connected(scripted(["f"]))
    with connections:
        assert problem in cloche.run(f"{code}\nawait crm.f(x=x)", tools=tools).error.message


def test_arguments_become_json_after_approval():
    tools, connections = connected(scripted(["f"]), pause=True)
    with connections:
        session = cloche.Session(tools)
        code = "import datetime\nawait crm.f(on=datetime.date(2030, 1, 2), ids=(1, {2: {3}}))"
        (call,) = session.run(code).pending
        result = session.resume({call.id: cloche.Approve()})
    assert result.value["arguments"] == {"on": "2030-01-02", "ids": [1, {"2": [3]}]}
