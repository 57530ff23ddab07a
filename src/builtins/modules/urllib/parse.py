"""Taking URLs apart and putting them together, after RFC 3986."""

from collections import namedtuple
from urllib._quoting import (
    parse_qs,
    parse_qsl,
    quote,
    quote_from_bytes,
    quote_plus,
    unquote,
    unquote_plus,
    unquote_to_bytes,
    urlencode,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

__all__ = [
    "DefragResult",
    "DefragResultBytes",
    "ParseResult",
    "ParseResultBytes",
    "SplitResult",
    "SplitResultBytes",
    "parse_qs",
    "parse_qsl",
    "quote",
    "quote_from_bytes",
    "quote_plus",
    "scheme_chars",
    "unquote",
    "unquote_plus",
    "unquote_to_bytes",
    "unwrap",
    "urldefrag",
    "urlencode",
    "urljoin",
    "urlparse",
    "urlsplit",
    "urlunparse",
    "urlunsplit",
    "uses_netloc",
    "uses_params",
    "uses_relative",
]

_COMMON = [
    "",
    "ftp",
    "http",
    "https",
    "imap",
    "mms",
    "prospero",
    "rtsp",
    "rtsps",
    "rtspu",
    "sftp",
    "shttp",
]
uses_params = [*_COMMON, "hdl", "sip", "sips", "tel"]
uses_relative = [*_COMMON, "file", "gopher", "nntp", "svn", "svn+ssh", "wais", "ws", "wss"]
uses_netloc = [*uses_relative, "git", "git+ssh", "itms-services", "nfs", "rsync", "snews", "telnet"]
scheme_chars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

_BLANKS = bytes(range(33)).decode()

# --- Results ---


def _like(sample: str | bytes, text: str | None) -> str | bytes | None:
    return text if text is None or isinstance(sample, str) else text.encode("latin-1")


def _host_and_port(netloc: str) -> tuple[str, str]:
    address = netloc.rpartition("@")[2]
    if "[" not in address:
        return address.partition(":")[::2]
    host, _, rest = address.partition("[")[2].partition("]")
    return host, rest.partition(":")[2]


class _Authority:
    """The parts of a result's `netloc`."""

    __slots__ = ()

    def _text(self) -> str:
        return self.netloc if isinstance(self.netloc, str) else self.netloc.decode("latin-1")

    @property
    def username(self) -> str | None:
        user, at, _ = self._text().rpartition("@")
        return _like(self.netloc, user.partition(":")[0] if at else None)

    @property
    def password(self) -> str | None:
        _, colon, password = self._text().rpartition("@")[0].partition(":")
        return _like(self.netloc, password if colon else None)

    @property
    def hostname(self) -> str | None:
        host, percent, zone = _host_and_port(self._text())[0].partition("%")
        return _like(self.netloc, host.lower() + percent + zone or None)

    @property
    def port(self) -> int | None:
        digits = _like(self.netloc, _host_and_port(self._text())[1])
        if not digits:
            return None
        if not (digits.isascii() and digits.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {digits!r}")
        if int(digits) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(digits)


def _result_classes(name: str, fields: str, join: Callable, *mixins: type) -> tuple[type, type]:
    """The class of a result made of str, and its twin made of bytes."""

    def geturl(self: tuple) -> str | bytes:
        return join(self)

    def encode(self: tuple, encoding: str = "ascii", errors: str = "strict") -> tuple:
        return of_bytes(*[part.encode(encoding, errors) for part in self])

    def decode(self: tuple, encoding: str = "ascii", errors: str = "strict") -> tuple:
        return of_text(*[part.decode(encoding, errors) for part in self])

    bases = (namedtuple(name, fields, module=__name__), *mixins)
    shared = {"__slots__": (), "__module__": __name__, "geturl": geturl}
    of_text = type(name, bases, shared | {"encode": encode})
    of_bytes = type(name + "Bytes", bases, shared | {"decode": decode})
    return of_text, of_bytes


def _with_text(function: Callable, parts: tuple, *options: object) -> object:
    """Calls a function of text with str or with ASCII bytes. Anything empty passes for either."""
    is_text = isinstance(parts[0], str)
    for part in parts:
        if part and isinstance(part, str) != is_text:
            raise TypeError("Cannot mix str and non-str arguments")
    if is_text:
        return function(*[part or "" for part in parts], *options)
    return function(*[part.decode("ascii") if part else "" for part in parts], *options).encode(
        "ascii"
    )


# --- Splitting. In between, a component that is absent is None, unlike one that is empty. ---


def _check_brackets(netloc: str) -> None:
    if "[" not in netloc or "]" not in netloc:
        raise ValueError("Invalid IPv6 URL")
    before, bracket, inside = netloc.rpartition("@")[2].partition("[")
    if bracket and (before or inside.partition("]")[2][:1] not in ("", ":")):
        raise ValueError("Invalid IPv6 URL")
    host = _host_and_port(netloc)[0]
    if host.startswith(("v", "V")):
        version, _, address = host[1:].partition(".")
        if not version or not address or version.strip("0123456789abcdefABCDEF"):
            raise ValueError("IPvFuture address is invalid")
        return
    from ipaddress import ip_address

    if ip_address(host).version == 4:
        raise ValueError("An IPv4 address cannot be in brackets")


def _check_normal_form(netloc: str) -> None:
    """Refuses characters that would turn into delimiters on the way to a name server."""
    from unicodedata import normalize

    normal = normalize("NFKC", netloc)
    if any(normal.count(delimiter) > netloc.count(delimiter) for delimiter in "/?#@:"):
        raise ValueError(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def _without_breaks(text: str) -> str:
    return text.replace("\t", "").replace("\r", "").replace("\n", "")


def _cut(text: str, delimiter: str) -> tuple[str, str | None]:
    before, found, after = text.partition(delimiter)
    return before, after if found else None


def _components(url: str, allow_fragments: bool) -> tuple[str | None, ...]:
    rest = _without_breaks(url.lstrip(_BLANKS))
    scheme = netloc = fragment = None
    word, colon, after = rest.partition(":")
    if colon and word[:1].isalpha() and not word.strip(scheme_chars):
        scheme, rest = word.lower(), after
    if rest.startswith("//"):
        netloc = rest[2:].partition("/")[0].partition("?")[0].partition("#")[0]
        rest = rest[2 + len(netloc) :]
        if "[" in netloc or "]" in netloc:
            _check_brackets(netloc)
        if not netloc.isascii():
            _check_normal_form(netloc)
    if allow_fragments:
        rest, fragment = _cut(rest, "#")
    return scheme, netloc, *_cut(rest, "?"), fragment


def _split(url: str, default_scheme: str, allow_fragments: bool) -> SplitResult:
    scheme, netloc, path, query, fragment = _components(url, allow_fragments)
    scheme = scheme or _without_breaks(default_scheme.strip(_BLANKS))
    return SplitResult(scheme, netloc or "", path, query or "", fragment or "")


def _parse(url: str, default_scheme: str, allow_fragments: bool) -> ParseResult:
    scheme, netloc, path, query, fragment = _split(url, default_scheme, allow_fragments)
    params = ""
    if ";" in path and scheme in uses_params:
        folder, slash, leaf = path.rpartition("/")
        leaf, _, params = leaf.partition(";")
        path = folder + slash + leaf
    return ParseResult(scheme, netloc, path, params, query, fragment)


def _defragment(url: str) -> DefragResult:
    if "#" not in url:
        return DefragResult(url, "")
    *rest, fragment = _components(url, True)
    return DefragResult(_assemble(*rest, None), fragment)


def urlsplit(url: str, scheme: str = "", allow_fragments: bool = True) -> SplitResult:
    """The parts of scheme://netloc/path?query#fragment. Escapes are left as they are."""
    return _with_text(_split, (url, scheme), allow_fragments)


def urlparse(url: str, scheme: str = "", allow_fragments: bool = True) -> ParseResult:
    """As `urlsplit`, but with the ;params of the path's last segment apart."""
    return _with_text(_parse, (url, scheme), allow_fragments)


def urldefrag(url: str) -> DefragResult:
    """A URL without its fragment, and the fragment."""
    return _with_text(_defragment, (url,))


def unwrap(url: str) -> str:
    """The URL inside <URL:...>."""
    text = str(url).strip()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1].strip()
    return text.removeprefix("URL:").strip()


# --- Joining ---


def _assemble(
    scheme: str | None, netloc: str | None, path: str, query: str | None, fragment: str | None
) -> str:
    url = path
    if netloc is not None or path.startswith("//"):
        url = f"//{netloc or ''}{'' if path[:1] in '/' else '/'}{path}"
    if scheme:
        url = f"{scheme}:{url}"
    if query is not None:
        url += "?" + query
    return url if fragment is None else f"{url}#{fragment}"


def _unparse(scheme: str, netloc: str, path: str, params: str, query: str, fragment: str) -> str:
    has_authority = netloc or (scheme and scheme in uses_netloc and path[:1] in "/")
    if params:
        path += ";" + params
    return _assemble(
        scheme, netloc if has_authority else None, path, query or None, fragment or None
    )


def urlunsplit(components: Iterable) -> str:
    """The inverse of `urlsplit`, but for delimiters with nothing after them."""
    scheme, netloc, path, query, fragment = components
    return _with_text(_unparse, (scheme, netloc, path, "", query, fragment))


def urlunparse(components: Iterable) -> str:
    """The inverse of `urlparse`, but for delimiters with nothing after them."""
    scheme, netloc, path, params, query, fragment = components
    return _with_text(_unparse, (scheme, netloc, path, params, query, fragment))


def _follow(base: str, path: str) -> str:
    """Where `path` leads from the path `base`, with no dot segments left."""
    is_absolute = path.startswith("/")
    steps = (path if is_absolute else base[: base.rfind("/") + 1] + path).split("/")
    trail = []
    for index, step in enumerate(steps):
        if step == "..":
            del trail[-1:]
        elif step != "." and (step or is_absolute or index in (0, len(steps) - 1)):
            trail.append(step)
    if steps[-1] in (".", ".."):
        trail.append("")
    return "/".join(trail) or "/"


def _join(base: str, url: str, allow_fragments: bool) -> str:
    scheme, base_netloc, base_path, base_query, base_fragment = _components(base, allow_fragments)
    own_scheme, netloc, path, query, fragment = _components(url, allow_fragments)
    if own_scheme not in (None, scheme) or (scheme or "") not in uses_relative:
        return url
    if netloc:
        return _assemble(scheme, netloc, path, query, fragment)
    if path:
        if not base_path and not path.startswith("/"):
            base_path = "/"
        return _assemble(scheme, base_netloc, _follow(base_path, path), query, fragment)
    if query is None:
        query, fragment = base_query, base_fragment if fragment is None else fragment
    return _assemble(scheme, base_netloc, base_path, query, fragment)


def urljoin(base: str, url: str, allow_fragments: bool = True) -> str:
    """The URL that `url` refers to when it appears in the document at `base`."""
    if base and url:
        return _with_text(_join, (base, url), allow_fragments)
    return base or url


def _refragment(parts: DefragResult) -> str | bytes:
    url, fragment = parts
    return url + _like(url, "#") + fragment if fragment else url


DefragResult, DefragResultBytes = _result_classes("DefragResult", "url fragment", _refragment)
SplitResult, SplitResultBytes = _result_classes(
    "SplitResult", "scheme netloc path query fragment", urlunsplit, _Authority
)
ParseResult, ParseResultBytes = _result_classes(
    "ParseResult", "scheme netloc path params query fragment", urlunparse, _Authority
)
