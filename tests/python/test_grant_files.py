"""The Files and Env grants."""

import os
import threading

import cloche
import pytest
from cloche.grants import Env, Files
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    (root / "sub").mkdir(parents=True)
    (root / "a").write_text("top")
    (root / "sub" / "a").write_text("inner")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "a").write_text("secret")
    links = {
        "in": "sub",
        "sub/up": "..",
        "alias": "sub/a",
        "out": "../outside",
        "leak": tmp_path / "outside" / "a",
        "dangling": "../outside/new",
        "loop": "loop",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


def run_in(root, code, mode="rw", **options):
    return cloche.run(code, tools=[Files(root, mode, **options)])


def test_reading_writing_and_listing(root, run):
    code = """
files.write("new/deep/note.txt", "é\\r\\n")
files.write("new/deep/note.txt", b"!", append=True)
files.read("new/deep/note.txt"), files.read_bytes("in/up/alias"), files.list("sub/")
"""
    entries = [{"name": "a", "kind": "file", "size": 5}, {"name": "up", "kind": "link", "size": 0}]
    assert run(code, tools=[Files(root, "rw")]).unwrap() == ("é\r\n!", b"inner", entries)
    assert os.listdir(root / "new" / "deep") == ["note.txt"]


def test_nothing_is_granted_unless_named(root):
    assert cloche.run("files").error.type == "NameError"
    assert cloche.run("files.write('a', '')", tools=Files(root)).error.type == "AttributeError"


def test_a_grant_goes_wherever_a_tool_does(root):
    named = Files(root / "sub", name="docs")
    for tools in (named, [named], cloche.Tools(len, named), {"docs": Files(root / "sub")}):
        assert cloche.run("docs.read('a')", tools=tools).value == "inner"
    gated = Files(root, "rw", pause=lambda call: call.name == "files.write")
    result = cloche.run("files.write('a', files.read('alias'))", tools=[gated])
    assert result.pending[0].args == {"path": "a", "data": "inner"}
    assert (root / "a").read_text() == "top"


@pytest.mark.parametrize(
    "call", ["read(path)", "list(path)", "write(path, '')", "write(path, 'x', append=True)"]
)
@pytest.mark.parametrize(
    "path",
    [
        "..",
        "../outside/a",
        "sub/../../root/a",
        "out",
        "out/a",
        "leak",
        "dangling",
        "in/up/..",
        None,
    ],
)
def test_no_path_leaves_the_folder(root, call, path):
    outside = root.parent / "outside"
    error = run_in(root, f"path = {path or str(outside / 'a')!r}\nfiles.{call}").error
    assert error.type == "PermissionError" and "inside the granted folder" in error.message
    assert path is None or str(root.parent) not in error.message
    assert os.listdir(outside) == ["a"] and (outside / "a").read_text() == "secret"


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from(["sub", "in", "up", "..", ".", "out", "a"]), max_size=5))
def test_paths_mean_what_they_do_to_the_system(root, steps):
    path = "/".join([*steps, "a"])
    walked = [os.path.realpath(root.joinpath(*steps[:count])) for count in range(len(steps) + 1)]
    is_inside = all(each.startswith(os.path.realpath(root)) for each in walked)
    whole = f"{root}/{path}"
    expected = (root / path).read_text() if is_inside and os.path.isfile(whole) else None
    assert run_in(root, f"files.read({path!r})").value == expected


def test_swapping_a_folder_for_a_link_leaks_nothing(root, monkeypatch):
    real_open = os.open

    def swap_then_open(name, *args, **options):
        if name == "sub":
            os.rename(root / "sub", root / "moved")
            os.rename(root / "out", root / "sub")
        return real_open(name, *args, **options)

    monkeypatch.setattr(os, "open", swap_then_open)
    assert run_in(root, "files.read('sub/a')").error.type in ("NotADirectoryError", "OSError")
    assert (root / "sub" / "a").read_text() == "secret"


def test_a_reader_never_sees_half_a_write(root):
    code = "for i in range(50): files.write('a', 'xy'[i % 2] * 200_000)"
    writer = threading.Thread(target=run_in, args=(root, code))
    writer.start()
    sizes = set()
    while writer.is_alive():
        sizes.add(len((root / "a").read_bytes()))
    assert sizes <= {3, 200_000} and (root / "a").read_text() == "y" * 200_000


def test_a_write_keeps_the_mode_and_spares_hard_links(root):
    secret = root.parent / "outside" / "a"
    secret.chmod(0o640)
    os.link(secret, root / "hard")
    assert run_in(root, "files.write('hard', 'x', append=True)").error.type == "PermissionError"
    assert run_in(root, "files.write('hard', 'x')").ok
    assert (secret.read_text(), (root / "hard").stat().st_mode & 0o777) == ("secret", 0o640)


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        ("read('missing')", "No such file or directory: 'missing'"),
        ("read('sub')", "Is a directory: 'sub'"),
        ("read('a/')", "Not a directory"),
        ("read('loop')", "Too many levels"),
        ("read('pipe')", "Not a regular file"),
        ("read('a\\0')", "null"),
        ("read('big')", "11 bytes is over the limit of 10"),
        ("list('pipe')", "Not a directory"),
        ("write('pipe', 'x')", "Not a regular file"),
        ("write('pipe', 'x', append=True)", "Not a regular file"),
        ("write('new/a', 'é' * 6)", "12 bytes is over the limit of 10"),
        ("write('a', 'x' * 8, append=True)", "11 bytes is over the limit of 10"),
        ("write('new/' * 100 + 'a', '')", "folders deep"),
        ("write('new/../../a', '')", "No such file"),
        ("write('.', '')", "Is a directory"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(root, call, problem):
    os.mkfifo(root / "pipe")
    (root / "big").write_text("x" * 11)
    before = set(os.listdir(root))
    message = run_in(root, f"files.{call}", max_size=10).error.message
    assert problem in message and str(root) not in message
    assert set(os.listdir(root)) == before and (root / "a").read_text() == "top"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_gives_the_encoding(root, encoding):
    (root / "a").write_text("café", encoding)
    assert run_in(root, "files.read('a')").value == "café"


def test_other_text_needs_its_encoding(root):
    (root / "a").write_text("café", "cp1252")
    assert "not utf-8 at byte 3" in run_in(root, "files.read('a')").error.message
    assert run_in(root, "files.read('a', encoding='cp1252')").value == "café"


def test_bad_options(root):
    with pytest.raises(ValueError, match="'r' or 'rw'"):
        Files(root, "x")
    with pytest.raises(ValueError, match="root is empty"):
        Files("")
    with pytest.raises(FileNotFoundError):
        Files(root / "missing")
    with pytest.raises(TypeError, match="list of str"):
        Env("HOME")
    with pytest.raises(ValueError, match="not the name"):
        Env(["AWS_*"])


def test_env_shows_only_its_names(monkeypatch):
    tools = cloche.Tools(Env(["REGION", "CLOCHE_UNSET"]))
    monkeypatch.setenv("REGION", "north")
    monkeypatch.setenv("PASSWORD", "secret")
    code = "env.all(), env.get('REGION'), env.get('PASSWORD'), env.get('CLOCHE_UNSET', 'x')"
    assert cloche.run(code, tools=tools).value == ({"REGION": "north"}, "north", None, "x")
    assert "REGION, CLOCHE_UNSET" in tools.stubs() and "north" not in tools.stubs()
