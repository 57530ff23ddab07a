"""The HTTP API as other programs meet it, and who may use it."""

import asyncio
import json
import ssl

import httpx
import pytest
from certificates import issue
from cloche.client import AsyncClient, Client, DaemonError, Unreachable
from cloche.client._transport import _Response
from ctl_fixture import DEADLINE, TOKEN, Shell
from hypothesis import given, settings
from hypothesis import strategies as st

CELLS = "/v1/sessions/a/cells"
AS_JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Shell(tmp_path_factory.mktemp("http")) as shell:
        flags = ("--toolbox", "mytools:mt", "--max-request", "100KB", "--socket", shell.socket)
        shell.daemon = shell.serve("--port", "0", *flags)
        yield shell


@pytest.fixture(scope="module")
def api(served):
    options = {"headers": {"Authorization": f"Bearer {TOKEN}"}, "timeout": DEADLINE}
    with httpx.Client(base_url=served.daemon.address, trust_env=False, **options) as client:
        yield client


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_cell_and_its_output_in_parts(served, api):
    code = "print('one')\nawait mt.until('go')\nprint('two')\nn * 2"
    started = api.post(CELLS, json={"code": code, "inputs": {"n": 21}})
    url, seen, since = f"/v1/cells/{started.json()['id']}", "", 0
    assert started.status_code == 202
    while seen != "one\n":
        cell = api.get(url, params={"wait": 30, "since": since}).json()
        seen, since = seen + "".join(text for _, text in cell["output"]), cell["next"]
    served.touch("go")
    assert api.get(url, params={"wait": 60}).status_code == 200
    cell = api.get(url, params={"since": since}).json()
    assert (cell["output"], cell["stdout"]) == ([["stdout", "two\n"]], "one\ntwo\n")
    assert (cell["data"], cell["exit_code"], cell["text"]) == (42, 0, "one\ntwo\n42")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('{"code": "1", "toolbox": "os"}', (400, "bad_request")),
        ('{"code": 1}', (400, "bad_request")),
        ("{}", (400, "bad_request")),
        ("[]", (400, "bad_request")),
        ('{"code": "1"', (400, "bad_request")),
        ('{"code": "1", "id": "a/b"}', (400, "bad_request")),
        ('{"code": "1", "limits": {"time": NaN}}', (400, "bad_request")),
        ('{"code": "1", "limits": {"speed": 1}}', (400, "bad_request")),
        ('{"code": "1", "limits": {"time": 11}}', (403, "limit_too_high")),
        ('{"code": "1", "limits": {"time": 1e999}}', (403, "limit_too_high")),
        ('{"code": "1", "limits": {"memory": null}}', (403, "limit_too_high")),
        pytest.param("[" * 100_000, (400, "bad_request"), id="deep"),
        pytest.param(json.dumps({"code": "#" * 3_000_000}), (413, "too_large"), id="large"),
    ],
)
def test_bad_bodies(api, body, expected):
    assert refusal(api.post(CELLS, content=body, headers=AS_JSON)) == expected


def test_bad_requests(served, api):
    assert refusal(api.get("/")) == refusal(api.get("/v1/sessions/a/b")) == (404, "no_route")
    assert refusal(api.put("/v1/sessions/a")) == (405, "bad_method")
    assert refusal(api.get("/v1/sessions/%ff")) == (400, "bad_request")
    assert refusal(api.get("/v1/cells/a?wait=nan")) == (400, "bad_request")
    chunks = iter([b" " * 60_000] * 2)
    assert refusal(api.post(CELLS, content=chunks, headers=AS_JSON)) == (413, "too_large")
    assert "at most 102400 bytes" in served.refusal("run", stdin=b"#" * 3_000_000)


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["time", "memory", "action", "why", "x"]), inner)
    ),
    max_leaves=4,
)
_FIELDS = {
    "/v1/sessions/any/cells": ["code", "inputs", "limits", "fork", "id"],
    "/v1/sessions/any/resume": ["decisions", "id"],
    "/v1/sessions/any/fork": ["new_id"],
    "/v1/sessions/any/complete": ["text"],
    "/clochectl/check": ["toolbox", "pause", "key", "x"],
}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(sorted(_FIELDS)), st.data())
def test_no_body_is_the_daemons_failure(api, path, data):
    body = {"code": "1"} if path.endswith("cells") else {}
    body |= data.draw(st.dictionaries(st.sampled_from(_FIELDS[path]), _JSON, max_size=2))
    response = api.post(f"{path}?wait=30", content=json.dumps(body), headers=AS_JSON)
    assert response.status_code < 500 and response.json() is not None


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", b"Bearer \xe9"])
def test_tcp_needs_the_token(api, given):
    response = api.post(CELLS, json={"code": "1"}, headers={"Authorization": given})
    assert refusal(response) == (401, "unauthorized")


def test_the_token_from_the_command(served):
    url = ("--url", served.daemon.address)
    (served.folder / "token").write_text(f"{TOKEN}\n")
    assert served("run", *url, "--token-file", "token", "1")[:2] == (0, "1\n")
    assert "Set CLOCHE_TOKEN" in served.refusal("run", *url, "1")
    assert "missing or wrong" in served.refusal("run", *url, "1", env={"CLOCHE_TOKEN": "wrong"})


def test_browsers_are_refused(served, api):
    code = {"code": "mt.touch('from a browser')"}
    transport = httpx.HTTPTransport(uds=served.socket)
    with httpx.Client(transport=transport, base_url="http://localhost") as local:
        for client in (api, local):
            for headers in ({"Origin": "null"}, {"Sec-Fetch-Site": "same-origin"}):
                assert refusal(client.post(CELLS, json=code, headers=headers)) == (403, "browser")
            plain = {"Content-Type": "text/plain"}
            assert refusal(client.post(CELLS, json=code, headers=plain)) == (415, "not_json")
        assert local.post(f"{CELLS}?wait=60", json={"code": "1"}).json()["data"] == 1
    assert not (served.folder / "from a browser").exists()


def test_unsafe_listeners_are_refused(shell):
    token = {"env": {"CLOCHE_TOKEN": TOKEN}}
    assert "TCP needs a token" in shell.refusal("serve", "--port", "0")
    assert "needs --tls-cert" in shell.refusal("serve", "--port", "0", "--host", "0.0.0.0", **token)
    assert "needs --port" in shell.refusal("serve", "--tls-cert", "a.pem")
    assert "need --tls-cert" in shell.refusal(
        "serve", "--port", "0", "--tls-client-ca", "a", **token
    )
    assert "must be PEM" in shell.refusal(
        "serve", "--port", "0", "--tls-cert", "mytools.py", **token
    )
    with pytest.raises(ValueError, match="in the clear"):
        Client(address="http://daemon.invalid:8000")  # making a client connects to nothing


@pytest.fixture
def secure(shell):
    """Starts a daemon with TLS, and points the commands at it."""
    ours, theirs = issue(shell.folder, "ours"), issue(shell.folder, "theirs")
    for name, issuer in [("server", ours), ("friend", ours), ("stranger", theirs)]:
        issue(shell.folder, name, issuer)

    def start(*flags):
        tls = ("--tls-cert", "server.pem", "--tls-key", "server.key")
        daemon = shell.serve("--port", "0", *tls, *flags)
        shell.env |= {"CLOCHE_URL": daemon.address, "CLOCHE_TOKEN": TOKEN}
        return daemon

    return start


def test_tls(shell, secure):
    url = secure().address
    assert shell("run", "--ca", "ours.pem", "1")[:2] == (0, "1\n")
    assert "certificate verify failed" in shell.refusal("run", "--ca", "theirs.pem", "1")
    assert "certificate verify failed" in shell.refusal("run", "1")
    by_name = url.replace("127.0.0.1", "localhost")
    assert "mismatch" in shell.refusal("run", "--url", by_name, "--ca", "ours.pem", "1")
    assert "require https" in shell.refusal("ls", "--url", url.replace("https", "http"))
    assert "token" in shell.refusal("run", "--ca", "ours.pem", "1", env={"CLOCHE_TOKEN": ""})


def test_client_certificates(shell, secure):
    daemon = secure("--tls-client-ca", "ours.pem")
    shell.env["CLOCHE_CA"] = "ours.pem"
    friend = ("--cert", "friend.pem", "--cert-key", "friend.key")
    stranger = ("--cert", "stranger.pem", "--cert-key", "stranger.key")
    assert shell("run", *friend, "x = 1")[0] == 0
    assert "client certificate" in shell.refusal("run", "x = 2")
    assert "client certificate" in shell.refusal("run", *stranger, "x = 3")
    assert "token" in shell.refusal("run", *friend, "x = 4", env={"CLOCHE_TOKEN": "wrong"})
    tls = ssl.create_default_context(cafile=shell.folder / "ours.pem")
    with pytest.raises(Unreachable):
        asyncio.run(daemon.client(kind=AsyncClient, tls=tls).variables())
    tls.load_cert_chain(shell.folder / "friend.pem", shell.folder / "friend.key")
    assert asyncio.run(daemon.client(kind=AsyncClient, tls=tls).run("x")).value == 1


@pytest.mark.parametrize(
    "rest",
    [
        b'Content-Length: 8\r\n\r\n{"a": 1}',
        b'Transfer-Encoding: chunked\r\n\r\n3;x\r\n{"a\r\n5\r\n": 1}\r\n0\r\n\r\n',
        b'Server: proxy\r\n\r\n{"a": 1}',
    ],
)
def test_the_client_reads_each_framing(rest):
    response, data = _Response(), b"HTTP/1.1 200 OK\r\n" + rest
    answers = (response.feed(data[at : at + 1]) for at in range(len(data) + 1))
    assert next(filter(None, answers)) == {"a": 1}


def test_the_client_explains_another_servers_answer():
    with pytest.raises(DaemonError, match="HTTP 502"):
        _Response().feed(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 6\r\n\r\n<html>")
