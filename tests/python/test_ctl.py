"""The commands do the same with and without a daemon."""

import json
import signal
import subprocess
import sys

import pytest
from ctl_fixture import Shell

TOOLS = ("--toolbox", "mytools:mt", "--pause", "mt.refund")


@pytest.fixture(scope="module", params=["alone", "daemon"])
def shared(request, tmp_path_factory):
    with Shell(tmp_path_factory.mktemp("ctl")) as shell:
        if request.param == "daemon":
            shell.serve(*TOOLS, "--timeout", "none")
        yield shell


@pytest.fixture
def ctl(shared, request):
    """Each test has a session of its own."""
    shared.env["CLOCHE_SESSION"] = request.node.name
    (shared.folder / "refunds").unlink(missing_ok=True)
    return shared


def test_a_session_lasts_from_command_to_command(ctl):
    code = "import sys\nx = mt.add(1, 2)\nprint('out', end='')\nprint('err', file=sys.stderr)\n[x]"
    status, out, err = ctl("run", "--session", "work", *TOOLS, code)
    assert (status, out) == (0, "out\n[3]\n")
    assert err.removeprefix("noise from loading\n").startswith("err\nDefined: ")
    assert "x (int" in err
    assert ctl("run", "x * 2", "-s", "work")[:2] == (0, "6\n")
    assert ctl("run", "x")[0] == 1


def test_an_error_names_what_is_done_and_defined(ctl):
    code = "print('a')\nrows = [1]\nmt.add(1, 2)\ndef f(): return rows[5]\nf()"
    status, out, err = ctl("run", *TOOLS, code)
    assert (status, out) == (1, "a\n")
    assert "line 5, in <module>" in err
    assert "IndexError: list index out of range at line 4" in err
    assert "Already done, do not repeat: mt.add(a=1, b=2) at line 3." in err
    assert "Still defined: rows (list of 1)" in err


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("import sys; sys.exit(0)", 0),
        ("import sys; sys.exit(9)", 9),
        ("import sys; sys.exit('why')", 1),
        ("import sys; sys.exit('9')", 1),
        ("x = (", 1),
        ("mt.over_quota()", 7),
        ("mt.fail(40)", 40),
        ("mt.fail('40')", 1),
        ("try: mt.over_quota()\nexcept QuotaError: pass", 0),
        ("try: mt.over_quota()\nexcept QuotaError: 1 / 0", 1),
    ],
)
def test_exit_codes(shared, code, status):
    assert shared("run", "-s", "exits", *TOOLS, code)[0] == status


def test_a_limit_gives_124_and_keeps_the_variables(ctl):
    status, _, err = ctl("run", "--max-steps", "5000", "x = 1\nwhile True: pass")
    assert status == 124 and "Stopped: " in err and "Still defined: x" in err


def test_a_tool_that_hangs_does_not_hold_the_command(ctl):
    cell = ctl.json("run", *TOOLS, "--timeout", "1", "mt.hang()")
    assert (cell["status"], cell["exit_code"]) == ("stopped", 124)


def test_a_tool_that_exits_ends_only_the_request(ctl):
    status, _, err = ctl("run", *TOOLS, "mt.leave()")
    assert status == 2 and "the host ended the request with SystemExit" in err
    assert [call["name"] for call in ctl.json("run", "1")["unknown_calls"]] == ["mt.leave"]


def test_code_from_a_file_or_stdin_and_inputs(ctl):
    (ctl.folder / "script.py").write_text("print('file')")
    (ctl.folder / "script.txt").write_bytes("n * 'é'\r\n".encode("utf-16"))
    assert ctl("run", "script.py")[1] == "file\n"
    assert ctl("run", "-f", "script.txt", "--input", "n=2", env={"LC_ALL": "C"})[1] == "'éé'\n"
    assert ctl("run", stdin=b"\xef\xbb\xbfn + 1")[1] == "3\n"
    assert ctl("run", "--", "-n")[1] == "-2\n"


def test_json_is_the_only_thing_on_stdout(ctl):
    status, out, _ = ctl("run", "--json", *TOOLS, "print('é')\n{'a': (mt.noisy(), 2.5)}")
    cell = json.loads(out)
    assert (status, out.count("\n"), cell["status"], cell["stdout"]) == (0, 1, "ok", "é\n")
    assert (cell["data"], cell["value"]) == ({"a": ["done", 2.5]}, "{'a': ('done', 2.5)}")
    assert [call["name"] for call in cell["calls"]] == ["mt.noisy"]
    assert ctl.json("vars", "nobody")["error"]["code"] == "no_session"


def test_approve_and_deny_go_on_in_a_later_command(ctl):
    code = (
        "print('start')\nprint(mt.refund('a'))\ntry: mt.refund('b')\nexcept OSError as e: print(e)"
    )
    status, out, err = ctl("run", *TOOLS, code)
    assert (status, out, ctl.refunds()) == (75, "start\n", [])
    assert "Waiting for approval: mt.refund(order='a') at line 2" in err
    assert "approve, deny or interrupt" in ctl.refusal("run", "1")
    [call] = ctl.json("vars")["pending"]
    assert call["id"] in ctl.refusal("approve", "no-such-call")
    # The gate stays, though this command does not name it.
    assert ctl("approve", "--toolbox", "mytools:mt", call["id"])[:2] == (75, "refunded a\n")
    assert "no pending call" in ctl.refusal("approve", call["id"])
    status, out, _ = ctl("deny", "--why", "too much", cwd="/")
    assert (status, out) == (0, "the call of mt.refund() was denied: too much\n")
    assert "is not paused" in ctl.refusal("approve")
    assert ctl.refunds() == ["a"]


def test_a_pause_can_be_copied_and_dropped(ctl):
    first = ctl.json("run", *TOOLS, "x = 1\nmt.refund('a')")
    assert ctl("fork", "paused copy")[0] == 0
    assert ctl.json("interrupt") == {"interrupted": True}
    assert ctl.json("poll", first["id"])["stopped_by"] == "interrupt"
    assert ctl("run", "x")[:2] == (0, "1\n")
    assert ctl("approve", "-s", "paused copy")[:2] == (0, "'refunded a'\n")


def test_a_paused_cell_can_be_stopped_by_its_first_id(ctl):
    first = ctl.json("run", *TOOLS, "mt.refund('a'), mt.refund('b')")["id"]
    assert ctl("approve")[0] == 75
    assert ctl.json("interrupt", first, env={"CLOCHE_SESSION": ""}) == {"interrupted": True}
    assert "is not paused" in ctl.refusal("approve")
    assert ctl("run", *TOOLS, "mt.refund('c')")[0] == 75
    assert ctl.json("interrupt", first) == {"interrupted": False}
    assert (ctl("approve")[0], ctl.refunds()) == (0, ["a", "c"])


def test_ls_vars_fork_and_rm(ctl):
    odd = "../a b/%2F?é"
    ctl("run", "-s", odd, "rows = [1, 2]")
    assert ctl("fork", odd, "..") == (0, "", "")
    assert "already" in ctl.refusal("fork", odd, "..")
    ctl("run", "-s", "..", "rows.append(3)")
    assert (ctl("vars", odd)[1], ctl("vars", "..")[1]) == ("rows\tlist of 2\n", "rows\tlist of 3\n")
    assert {odd, ".."} <= set(ctl("ls")[1].splitlines())
    assert "there is no session 'nobody'" in ctl.refusal("rm", odd, "nobody", "..")
    assert not {odd, ".."} & set(ctl("ls")[1].splitlines())
    assert "there is no session" in ctl.refusal("fork", odd, "new")
    assert "printable" in ctl.refusal("run", "-s", "a\nb", "1")


def test_rm_leaves_nothing_of_a_session_and_all_of_the_others(ctl):
    def holding(text):
        files = [path for path in (ctl.folder / "data").rglob("*") if path.is_file()]
        return [path.name for path in files if text in path.read_bytes()]

    code = "print('private'); mt.refund('private'); mt.refund('private')"
    assert ctl("run", "-s", "private", "--id", "removed", *TOOLS, code)[0] == 75
    assert ctl("approve", "-s", "private")[0] == 75
    other = ctl.json("run", "{'session': 'private'}")["id"]
    assert ctl("rm", "private")[0] == 0
    assert "there is no cell" in ctl.refusal("poll", "removed")
    assert ctl.json("poll", other)["data"] == {"session": "private"}
    assert ctl("rm")[0] == 0
    assert holding(b"private") == []
    assert ctl("run", "-s", "private", "--id", "removed", "1")[:2] == (0, "1\n")


def test_json_agrees_with_the_native_command(ctl):
    for code in ["'é', None, b'a'", "None", "print(1); {}['a']"]:
        command = [sys.executable, "-m", "cloche", "--json", "-c", code]
        printed = subprocess.run(command, capture_output=True, check=False).stdout
        native = json.loads(printed.replace(b"<string>", b"<cell>"))
        cell = ctl.json("run", "--fork", code)
        assert native.pop("usage").keys() == cell["usage"].keys()
        assert native == {key: cell[key] for key in native}


def test_a_fork_is_kept_only_if_it_succeeds(ctl):
    assert ctl("run", "--fork", "x = 1")[0] == 0
    assert ctl("run", "--fork", "x = 2\n1 / 0")[0] == 1
    assert ctl("run", "x")[1] == "1\n"


def test_a_repeat_with_the_same_id_runs_nothing(ctl):
    command = ("run", "--id", "once", "n = globals().get('n', 0) + 1\nprint('ran')\nn")
    assert ctl(*command)[:2] == ctl(*command)[:2] == ctl("poll", "once")[:2] == (0, "ran\n1\n")
    assert "belongs to another request" in ctl.refusal("run", "--id", "once", "2")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "interrupt"])
def test_a_running_cell_can_be_stopped(ctl, how):
    process = ctl.start("run", "--timeout", "none", "x = 1\nprint('looping')\nwhile True: pass")
    assert process.stdout.readline() == b"looping\n"
    if how == "interrupt":
        assert ctl.json("interrupt") == {"interrupted": True}
    else:
        process.send_signal(how)
    status, _, err = ctl.finish(process)
    assert status == 124 and "Still defined: x" in err


def test_stopping_a_queued_cell_spares_the_running_one(ctl):
    first = ctl.start("run", *TOOLS, "print('waiting')\nawait mt.until('spared')\n'first'")
    assert first.stdout.readline() == b"waiting\n"
    second = ctl.start("run", "--id", "queued", "ran = True")
    while ctl.json("poll", "queued").get("status") != "queued":
        assert second.poll() is None
    assert ctl.json("interrupt", "queued") == {"interrupted": True}
    assert ctl.finish(second)[0] == 124
    ctl.touch("spared")
    assert ctl.finish(first)[:2] == (0, "'first'\n")
    assert ctl("vars")[1] == ""


def test_a_closed_pipe_loses_no_cell(ctl):
    process = ctl.start("run", "for i in range(3): print('x' * 100_000)", stderr=subprocess.DEVNULL)
    process.stdout.close()
    assert process.wait() == 1
    assert ctl("run", "i")[1] == "2\n"
