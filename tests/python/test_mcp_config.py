"""The `mcpServers` file."""

import json

import pytest

pytest.importorskip("mcp")

from cloche.mcp._config import Endpoint, read_servers
from mcp import StdioServerParameters

TEXT = """{
  "mcpServers": {
    "crm": {"command": "crm", "args": ["café", "/* a,] //", 1.10], "env": {"PORT": 80}},
    "wiki": {"type": "streamable-http", "url": "https://wiki.test/mcp", "autoApprove": []},
    "old": {"disabled": true}
  }
}
"""


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "servers.json").write_bytes(data)
        return read_servers(tmp_path / "servers.json")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", ' // "note"\r'),
        TEXT.replace("true}", "true,}, /* last\n */"),
        TEXT.replace("mcpServers", "servers"),
    ],
    ids=["plain", "crlf", "comments", "commas", "servers"],
)
def test_the_ways_that_a_file_is_saved(read, text, encoding):
    args = ["café", "/* a,] //", "1.10"]
    assert read(text.encode(encoding)) == {
        "crm": StdioServerParameters(command="crm", args=args, env={"PORT": "80"}),
        "wiki": Endpoint("https://wiki.test/mcp", {}),
    }


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b" \n", "the file is empty"),
        (TEXT.encode("cp1252"), "line 3 is not UTF-8"),
        (TEXT.replace('"wiki"', "“wiki”").encode(), "line 4, column 5, which has '\\u201c'"),
        (TEXT[:-2].encode(), "the end of the file"),
        (TEXT.replace('"wiki"', '"crm"').encode(), "'crm' is given twice"),
        (b"[]", 'expected {"mcpServers"'),
        (b'{"crm": {"command": "crm"}}', 'expected {"mcpServers"'),
    ],
)
def test_a_bad_file(read, data, problem):
    with pytest.raises(ValueError, match="servers.json: ") as caught:
        read(data)
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("crm", "must be an object"),
        ({}, 'either "command" or "url"'),
        ({"command": "a", "url": "http://a.test"}, 'either "command" or "url"'),
        ({"command": " "}, '"command" is empty'),
        ({"command": ["a"]}, '"command" must be a string'),
        ({"command": "a", "args": "-v"}, '"args" must be a list'),
        ({"command": "a", "env": ["A=1"]}, '"env" must be an object'),
        ({"command": "a", "disabled": "false"}, "true or false"),
        ({"command": "${CLOCHE_UNSET}"}, "CLOCHE_UNSET, which is not set"),
        ({"url": "a.test/mcp"}, "must start with http"),
        ({"url": "http://a.test", "type": "sse"}, "must be \"http\", not 'sse'"),
        ({"url": "http://a.test", "headers": {"Key": "secret\nx"}}, "'Key' must be one line"),
    ],
)
def test_a_bad_entry(read, entry, problem):
    with pytest.raises(ValueError, match="servers.json, server 'crm': ") as caught:
        read(json.dumps({"mcpServers": {"crm": entry}}).encode())
    assert problem in str(caught.value) and "secret" not in str(caught.value)


def test_variables_are_expanded_once(monkeypatch):
    monkeypatch.setenv("KEY", "${HOME}")
    args = ["${KEY}", "x${env:KEY}", "${CLOCHE_UNSET:-a b}", "$KEY"]
    servers = read_servers({"mcpServers": {"a": {"command": "a", "args": args}}})
    assert servers["a"].args == ["${HOME}", "x${HOME}", "a b", "$KEY"]
