"""The Http grant, against a server on loopback and against mock transports."""

import contextlib
import gzip
import json
import threading
import time
import tracemalloc
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cloche
import pytest
from cloche.grants import Http

httpx = pytest.importorskip("httpx")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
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


@pytest.fixture(scope="module")
def base():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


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
