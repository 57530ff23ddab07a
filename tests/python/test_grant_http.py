"""The Http grant, against a server on loopback and against mock transports."""

import contextlib
import gzip
import json
import socket
import ssl
import threading
import time
import tracemalloc
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cloche
import pytest
from certificates import issue
from cloche.grants import Http

httpx = pytest.importorskip("httpx")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path.startswith("/to/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/to/"))
        else:
            self.send_response(200)
        self.send_header("Set-Cookie", "id=1")
        self.end_headers()
        with contextlib.suppress(OSError):
            while self.path == "/drip":
                self.wfile.write(b"x")
                time.sleep(0.02)
            while self.path == "/flood":
                self.wfile.write(b"x" * 65536)
        headers = {name.lower(): value for name, value in self.headers.items()}
        with contextlib.suppress(OSError):
            self.wfile.write(json.dumps([self.command, self.path, body, headers]).encode())

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(tls=None):
    """Gives the port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls is not None:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def port():
    with serving() as port:
        yield port


@pytest.fixture(scope="module")
def base(port):
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def lookups(monkeypatch):
    """Resolves every name to 127.0.0.1, but missing.test. Gives the names that were asked for."""
    asked = []

    def resolve(host, port, *_, **__):
        asked.append(host)
        if host == "missing.test":
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return asked


def mocked(
    code, respond=lambda request: httpx.Response(200), allow=("a.test", "b.test"), **options
):
    """The result, and the requests that were sent."""
    sent = []
    transport = httpx.MockTransport(lambda request: sent.append(request) or respond(request))
    return cloche.run(code, tools=[Http(allow, transport=transport, **options)]), sent


def redirect(location, status=302):
    def respond(request):
        is_first = request.url.path == "/start"
        return (
            httpx.Response(status, headers={"Location": location})
            if is_first
            else httpx.Response(200)
        )

    return respond


def test_requests(base, run):
    code = """
import json
responses = [
    await http.get(base + "/a?x=1", params={"q": "é &", "n": [1, 2]}),
    await http.post(base, json={"a": (1,)}),
    await http.post(base, data={"a": "b c"}),
    await http.request("PUT", base, data=b"raw"),
]
[(r.status, *json.loads(r["text"])[:3]) for r in responses]
"""
    assert run(code, tools=[Http(allow=[base])], inputs={"base": base}).unwrap() == [
        (200, "GET", "/a?x=1&q=%C3%A9+%26&n=1&n=2", ""),
        (200, "POST", "/", '{"a":[1]}'),
        (200, "POST", "/", "a=b+c"),
        (200, "PUT", "/", "raw"),
    ]


def test_nothing_comes_from_the_environment_or_an_earlier_call(base, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login amber password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing"))
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, base)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    code = f"await http.get('{base}')\n(await http.get('{base}/a')).text"
    _, path, _, headers = json.loads(cloche.run(code, tools=[Http([base])]).unwrap())
    assert path == "/a"  # a proxy is sent the whole URL
    assert headers.keys() == {"host", "accept", "accept-encoding", "user-agent"}


def test_time_and_size_are_bounded(base):
    error = cloche.run(f"await http.get('{base}/drip')", tools=[Http([base], timeout=0.2)]).error
    assert (error.type, error.message) == ("TimeoutError", "the request took more than 0.2 s")
    error = cloche.run(
        f"await http.get('{base}/flood')", tools=[Http([base], max_size="1MB")]
    ).error
    assert error.message == "the response is over the limit of 1048576 bytes"
    result, sent = mocked("await http.post('https://a.test', data='abc')", max_size=2)
    assert "request is over the limit" in result.error.message and not sent


@pytest.mark.parametrize(
    ("rule", "url", "is_allowed"),
    [
        ("a.test", "https://A.test.:8443/x", True),
        ("a.test", "https://sub.a.test", False),
        ("a.test", "https://a.test.b.test", False),
        ("a.test", "https://a.test@b.test", False),
        ("a.test", "https://b.test#@a.test", False),
        ("a.test", "ftp://a.test", False),
        ("a.test", "a.test/x", False),
        ("*.a.test", "https://x.y.a.test", True),
        ("*.a.test", "https://a.test", False),
        ("*.a.test", "https://xa.test", False),
        ("*.a.test", "https://b.test%00.a.test", False),
        ("a.test:443", "https://a.test", True),
        ("a.test:443", "https://a.test:444", False),
        ("https://a.test", "http://a.test", False),
        ("bücher.test", "https://xn--bcher-kva.test", True),
        ("[2001:db8::1]:80", "http://[2001:db8::1]", True),
    ],
)
def test_the_allow_list(rule, url, is_allowed):
    result, sent = mocked(f"await http.get({url!r})", allow=[rule])
    assert len(sent) == is_allowed
    assert result.ok if is_allowed else result.error.type == "PermissionError"


@pytest.mark.parametrize(
    "rule", ["*", "", ".", "a.test/path", "ftp://a.test", "a.test:99999", "a.*"]
)
def test_a_bad_rule_is_refused(rule):
    with pytest.raises(ValueError, match="is not a host"):
        Http([rule])


@pytest.mark.parametrize("location", ["https://c.test/", "//c.test", "ftp://a.test/"])
def test_every_redirect_is_checked(location):
    result, sent = mocked("await http.get('https://a.test/start')", redirect(location))
    assert result.error.type == "PermissionError" and "the redirect to" in result.error.message
    assert len(sent) == 1


@pytest.mark.parametrize(
    ("name", "allow", "private", "is_allowed"),
    [
        ("a.test", ["a.test"], [], False),
        ("x.a.test", ["*.a.test"], [], False),
        ("a.test", ["a.test", "127.0.0.1"], [], True),
        ("a.test", ["a.test", "127.0.0.1:1"], [], False),
        ("a.test", ["a.test", "*.0.0.1"], [], False),
        ("a.test", ["a.test"], ["b.test"], False),
        ("x.a.test", [], ["*.a.test"], True),
        ("localhost", ["localhost"], [], True),
        ("a.localhost", ["*.localhost"], [], True),
    ],
)
def test_a_private_address_must_be_asked_for(port, lookups, name, allow, private, is_allowed):
    code = f"(await http.get('http://{name}:{port}')).text"
    result = cloche.run(code, tools=[Http(allow, allow_private=private)])
    if is_allowed:
        assert json.loads(result.unwrap())[3]["host"] == f"{name}:{port}"
    else:
        assert result.error.type == "PermissionError" and "allow_private" in result.error.message
    assert lookups == [name]


def test_the_address_of_a_redirect_is_checked(port, lookups):
    session = cloche.Session([Http(["b.test", "missing.test"], allow_private=["a.test"])])
    a, b = f"http://a.test:{port}", f"http://b.test:{port}"
    assert session.run(f"(await http.get('{a}/to/{a}/end')).url").value == f"{a}/end"
    assert "b.test has no public" in session.run(f"await http.get('{a}/to/{b}')").error.message
    error = session.run("await http.get('http://missing.test')").error
    assert error.type == "ConnectionError" and "cannot resolve missing.test" in error.message


def test_only_public_addresses_are_tried_and_in_turn(monkeypatch):
    tried, addresses = [], ["127.0.0.1", "2600::1", "11.0.0.1", "11.0.0.2"]

    def respond(request):
        tried.append(request.url.host)
        if len(tried) == 1:
            raise httpx.ConnectError("no route")
        return httpx.Response(200)

    # With these two replaced, nothing is looked up and no socket is opened.
    monkeypatch.setattr(httpx, "AsyncHTTPTransport", lambda **_: httpx.MockTransport(respond))
    found = [(0, 0, 0, "", (address, 0)) for address in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    assert cloche.run("await http.get('http://a.test')", tools=[Http(["a.test"])]).ok
    assert tried == ["2600::1", "11.0.0.1"]


def test_which_addresses_are_public():
    from cloche.grants._hosts import is_public

    private = (
        "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.168.0.1 224.0.0.1 :: ::1"
        " fd12::1 fe80::1%1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    )
    assert [*filter(is_public, private.split())] == []
    assert all(map(is_public, ["11.0.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"]))


def test_a_certificate_is_checked_against_the_name(lookups, tmp_path, monkeypatch):
    issue(tmp_path, "server", issue(tmp_path, "authority"), host="a.test")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")
    trusting = ssl.create_default_context(cafile=tmp_path / "authority.pem")
    monkeypatch.setattr(httpx, "create_ssl_context", lambda **_: trusting)
    session = cloche.Session([Http(allow_private=["a.test", "b.test"])])
    with serving(tls) as port:
        assert session.run(f"(await http.get('https://a.test:{port}')).status").value == 200
        error = session.run(f"await http.get('https://b.test:{port}')").error
    assert error.type == "ConnectionError" and "not valid for 'b.test'" in error.message


def test_redirects_end():
    result, sent = mocked("await http.get('https://a.test/start')", redirect("/start"))
    assert (result.error.message, len(sent)) == ("more than 10 redirects", 11)


@pytest.mark.parametrize(
    "location", ["/next", "https://b.test", "http://a.test", "https://a.test:8443"]
)
def test_credentials_stay_with_their_origin(location):
    secrets = {"Authorization": "s", "Cookie": "s", "X-Api-Key": "s"}
    code = f"(await http.get('https://a.test/start', headers={secrets})).url"
    result, (_, second) = mocked(code, redirect(location))
    assert [name in second.headers for name in secrets] == [location == "/next"] * 3
    assert result.value == second.url and second.headers["host"] == second.url.netloc.decode()


@pytest.mark.parametrize(
    ("status", "expected"), [(302, ("GET", b"")), (303, ("GET", b"")), (307, ("POST", b"x"))]
)
def test_a_redirected_post(status, expected):
    _, (_, second) = mocked(
        "await http.post('https://a.test/start', data='x')", redirect("/b", status)
    )
    assert (second.method, second.content) == expected


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("'https://a.test', headers={'HOST': 'c.test'}", "cannot set the header"),
        ("'https://a.test', headers={'A': 'b\\r\\nHost: c.test'}", "one line of ASCII"),
        ("'https://amber:secret@a.test'", "user or password"),
        ("'https://a.test:x'", "not a valid URL"),
        ("'https://a.test:99999'", "not a valid URL"),
    ],
)
def test_a_bad_request_is_not_sent(arguments, problem):
    result, sent = mocked(f"await http.get({arguments})")
    assert problem in result.error.message and not sent


def served(body, **options):
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/plain; charset=cp1252"}
    response = httpx.Response(404, headers=headers, stream=httpx.ByteStream(body))
    code = "r = await http.get('https://a.test')\nr.status, r.text, r.content"
    return mocked(code, lambda _: response, **options)[0]


def test_a_body_is_decoded():
    assert served(gzip.compress(b"caf\xe9")).value == (404, "café", b"caf\xe9")
    assert "not valid gzip" in served(gzip.compress(b"cafe")[:-9]).error.message


def test_decompression_stops_at_the_limit():
    bomb = gzip.compress(bytes(50 << 20))
    tracemalloc.start()
    try:
        assert "over the limit" in served(bomb, max_size="1MB").error.message
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_network_error_is_a_connection_error():
    def refuse(request):
        raise httpx.ConnectError("refused")

    error = mocked("await http.get('https://a.test')", refuse)[0].error
    assert (error.type, error.message) == ("ConnectionError", "refused")
