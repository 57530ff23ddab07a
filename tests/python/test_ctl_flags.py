"""Flags, variables, source files, and what `clochectl` says of mistakes."""

import json
import os
import subprocess
import sys

import cloche
import pytest
from cloche._ctl.options import parse
from cloche._ctl.source import decode
from cloche._values import argument_for_approval
from hypothesis import given, settings
from hypothesis import strategies as st

TOOLBOX = ("--toolbox", "mytools:mt")


def test_flags_win_over_variables_which_win_over_defaults(monkeypatch):
    for name in [name for name in os.environ if name.startswith("CLOCHE_")]:
        monkeypatch.delenv(name)
    assert (parse(["run"]).session, parse(["run"]).limits().time) == ("default", 10)
    monkeypatch.setenv("CLOCHE_SESSION", "variable")
    monkeypatch.setenv("CLOCHE_TIMEOUT", "none")
    monkeypatch.setenv("CLOCHE_TOOLBOX", "a:x, b:y")
    options = parse(["run"])
    assert (options.session, options.limits().time) == ("variable", None)
    assert options.toolbox == ["a:x", "b:y"]
    options = parse(["run", "--session", "flag", "1", "--timeout=2", "--toolbox", "c"])
    assert (options.session, options.limits().wall, options.toolbox) == ("flag", 2, ["c"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "commands:"),
        (("-s", "work", "run", "1"), "the command comes first"),
        (("runn",), "invalid choice"),
        (("run", "--timeout", "soon", "1"), "needs seconds or none, not 'soon'"),
        (("run", "--input", "a=b", "1"), "--input a needs NAME=JSON"),
        (("run", "--input", "a b=1", "1"), "cannot be the name of a variable"),
        (("run", "absent.py"), "absent.py: No such file"),
        (("run", "--toolbox", "absent:a", "1"), "No module named 'absent'"),
        (("run", "--toolbox", "mytools:1", "1"), "needs MODULE:NAME"),
        (("run", "--toolbox", "broken", "1"), "broken.py, line 2: division by zero"),
        (("run", "--toolbox", "empty.py", "1"), "no public function"),
        (("run", *TOOLBOX, "--pause", "refund", "1"), "matches no tool: did you mean mt.refund?"),
        (("run", "--files", "absent", "1"), "absent"),
        (("run", "--files", ".", "--files-rw", ".", "1"), "write --files-rw NAME="),
        (("run", "--store", "mytools.py", "1"), "cannot open the store"),
        (("run", "--store", "ftp://host", "1"), "cannot open the store 'ftp:...'"),
        (("run", "--key-file", "empty.py", "1"), "is empty"),
        (("run", "--socket", "absent.sock", "1"), "no daemon can be reached at absent.sock"),
        (("run", "--socket", "a", "--no-daemon", "1"), "only one of"),
        (("fire", "1"), "fire needs a daemon"),
        (("poll", "unknown"), "there is no cell 'unknown'"),
        (("rm",), "name the session"),
        (("attach",), "needs a terminal"),
    ],
)
def test_mistakes(shell, arguments, words):
    (shell.folder / "broken.py").write_text("\n1 / 0")
    shell.touch("empty.py")
    assert words in shell.refusal(*arguments)


def test_a_wrong_flag_is_json_too(shell):
    status, out, _ = shell("run", "--timeout", "soon", "1", env={"CLOCHE_JSON": "1"})
    assert status == 2 and json.loads(out) == shell.json("run", "--timeout", "soon", "1")
    assert json.loads(out)["error"]["code"] == "usage"


def test_a_bad_variable_is_named(shell):
    assert "CLOCHE_MAX_MEMORY needs a size" in shell.refusal("run", env={"CLOCHE_MAX_MEMORY": "x"})


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("uvicorn", ["serve"], "daemon"),
        ("prompt_toolkit", ["attach"], "attach"),
        ("mcp", ["mcp"], "mcp"),
        ("httpx", ["run", "--http", "127.0.0.1", "1"], "http"),
        ("redis", ["ls", "--store", "unix:///absent"], "redis"),
    ],
)
def test_a_missing_extra_is_named(shell, module, arguments, extra):
    code = f"import sys; sys.modules[{module!r}] = None; from cloche._ctl import main; exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        env=shell.env,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 2 and f"pip install 'cloche[{extra}]'" in done.stderr


def test_imports_stay_light(shell):
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        done = subprocess.run(command, env=shell.env, capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    assert not {"cloche.client", "cloche._ctl", "argparse"} & imported("-c", "import cloche")
    extras = {"starlette", "uvicorn", "httpx", "mcp", "prompt_toolkit", "redis"}
    alone = imported("-m", "cloche._ctl", "run", "1")
    assert "cloche._daemon.service" in alone and not extras & alone
    shell.serve()
    assert not (extras | {"asyncio", "ssl"}) & imported("-m", "cloche._ctl", "run", "1")


def test_toolboxes_by_path_and_in_packages(shell):
    (shell.folder / "shop").mkdir()
    shell.touch("shop/__init__.py")
    (shell.folder / "shop/prices.py").write_text("PRICE = 5")
    (shell.folder / "shop/cart.py").write_text("from .prices import *\ndef total(): return PRICE")
    (shell.folder / "calendar.py").write_text("def today(): return 'mine'")
    flags = ["--toolbox", "shop.cart", "--toolbox", "calendar:cal", "--toolbox", "./mytools.py:a.b"]
    assert shell("run", *flags, "cart.total(), cal.today(), a.b.add(1, 1)")[1] == "(5, 'mine', 2)\n"


def test_grants_are_off_unless_named(shell):
    (shell.folder / "out").mkdir()
    daemon = shell.serve("--port", "0")
    flags = ["--files", ".", "--files-rw", "out=out", "--env", "REGION", "--http", "127.0.0.1"]
    code = f"""
out.write('a.txt', env.get('REGION'))
files.read('out/a.txt'), hasattr(files, 'write'), env.all(), (await http.get('{daemon.address}')).status
"""
    cell = shell.json("run", *flags, code, env={"REGION": "north"})
    assert cell["data"] == ["north", False, {"REGION": "north"}, 401]
    assert shell("run", "files.read('mytools.py')")[0] == 1
    code = f"(await http.get('{daemon.address}')).status"
    assert shell("run", "--http-private", "127.0.0.1", code)[:2] == (0, "401\n")
    assert shell("run", *flags, "--pause", "out", "out.write('b.txt', '')")[0] == 75


def test_a_key_guards_the_store(shell):
    (shell.folder / "key").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    assert shell("run", "--key-file", "key", "--id", "first", "x = 1")[0] == 0
    assert shell("run", "x", env={"CLOCHE_KEY": "secret"})[1] == "1\n"
    assert "another key" in shell.refusal("run", "x", env={"CLOCHE_KEY": "other"})
    assert "another key" in shell.refusal("poll", "first")
    assert "give the same key" in shell.refusal("vars")
    assert shell("rm", "default")[0] == 0
    assert "there is no cell" in shell.refusal("poll", "first", "--key-file", "key")


def test_a_shared_store_cannot_choose_what_is_imported(shell, redis_url):
    shell.env["CLOCHE_STORE"] = redis_url
    assert shell("run", *TOOLBOX, "--pause", "mt.*", "mt.add(1, 2), mt.refund('a')")[0] == 75
    message = shell.refusal("approve")
    assert "repeat: --toolbox" in message and "noise from loading" not in message
    assert (shell("approve", *TOOLBOX)[0], shell.refunds()) == (75, [])


def test_a_gate_is_not_lost_with_its_record(shell):
    assert shell("run", *TOOLBOX, "--pause", "mt", "mt.refund('a'), mt.refund('b')")[0] == 75
    [record] = shell.folder.glob("data/cloche/sessions/cells/flags-*")
    record.unlink()
    assert "--pause" in shell.refusal("approve", *TOOLBOX)
    assert (shell("approve", *TOOLBOX, "--pause", "mt")[0], shell.refunds()) == (75, ["a"])
    assert shell("approve")[0] == 0 and not record.exists()


def test_a_repr_cannot_forge_an_approvals_text():
    forged = cloche.Opaque("A", "1\nnote = 'x'\x1b[8m")
    assert argument_for_approval("a", forged, " = ") == "a = 1\\nnote = 'x'\\x1b[8m"


def test_the_mcp_server_and_a_config(shell):
    mcp = pytest.importorskip("mcp")
    import asyncio

    import mcp_fixture
    from ctl_fixture import COMMAND

    crm = mcp_fixture.stdio("crm")
    config = {"mcpServers": {"crm": {"command": crm.command, "args": crm.args, "env": crm.env}}}
    (shell.folder / "servers.json").write_text(json.dumps(config))
    flags = ["--mcp-config", "servers.json", *TOOLBOX, "--pause", "mt.refund"]
    asked = []

    async def accept(_, params):
        asked.append(params.message)
        return mcp.types.ElicitResult(action="accept", content={})

    async def use(server):
        async with mcp.Client(server, elicitation_callback=accept) as client:
            code = "print('hello')\nawait crm.add(1, 2), mt.noisy(), mt.refund('a')"
            ran = await client.call_tool("run_python", {"code": code})
            found = await client.call_tool("describe_tool", {"name": "crm.add"})
            assert ran.content[0].text.endswith("hello\n(3, 'done', 'refunded a')")
            assert "The sum of two numbers." in found.content[0].text

    command, *arguments = [*COMMAND, "mcp", *flags]
    place = {"env": shell.env, "cwd": shell.folder}
    asyncio.run(use(mcp.StdioServerParameters(command=command, args=arguments, **place)))

    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    async def use_http(url):
        headers = {"Authorization": "Bearer secret"}
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http:
            await use(streamable_http_client(url, http_client=http))

    server = shell.start("mcp", *flags, "--port", "0", env={"CLOCHE_TOKEN": "secret"})
    asyncio.run(use_http(next(x for x in server.stderr if b"Serving" in x).split()[-1].decode()))
    assert shell.refunds() == ["a", "a"] and ["mt.refund" in each for each in asked] == [True] * 2
    assert shell("run", *flags, "await crm.add(20, 22)")[:2] == (0, "42\n")
    assert "needs a token" in shell.refusal("mcp", "--port", "0")


@settings(derandomize=True, deadline=None)
@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")),
    st.sampled_from(["8", "8-sig", "16", "16-le", "16-be", "32", "32-le", "32-be"]),
)
def test_each_unicode_form_reads_the_same(text, form):
    source = f"x = 1\r\n\n{text}"
    assert decode(source.encode(f"utf-{form}"), "a.py") == source


def test_other_encodings_must_be_declared():
    for start in ["# coding: cp1252\n", "#!/bin/python\r\n# -*- coding: latin-1-dos -*-\r\n"]:
        assert decode(f"{start}'é'".encode("cp1252"), "a.py") == f"{start}'é'"
    with pytest.raises(ValueError, match="line 3 of a.py is not UTF-8"):
        decode("x = 1\r\n# coding: cp1252\r\n'é'".encode("cp1252"), "a.py")
    with pytest.raises(ValueError, match="unknown encoding 'hex'"):
        decode(b"# coding: hex\n", "a.py")
