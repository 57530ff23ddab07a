import urllib.parse
from urllib import parse

print(parse is urllib.parse)
for url in "HTTPS://me:pw@Example.org:8080/a;b/c;d?e=f#g", b"//[::1]:80", "mailto:a@b", " a\nb?#":
    parts = parse.urlparse(url)
    print(parts, parts.username, parts.password, parts.hostname, parts.port, parts.geturl())
    print(parse.urlsplit(url), parse.urldefrag(url))
parts = parse.urlsplit("example.org/a#b", "ftp", allow_fragments=False)
print(parts._replace(query="q").geturl(), parts.encode(), parts.encode().decode() == parts)
print(parse.urlunparse(["file", None, "/a", "p", "", ""]), parse.unwrap("<URL:a:b>"))
