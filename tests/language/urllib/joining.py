from urllib.parse import urljoin

for reference in ["g", "./g/", "/g", "//g", "?y", "#s", ";x", ".", "..", "../../../g", "g//h", "/./g", "g/../h", "x:y", "http:g"]:
    print(reference, urljoin("http://a/b/c/d;p?q#f", reference))
print(urljoin("http://a", "b"), urljoin("", "b"), urljoin(b"a/b", b"c"), urljoin("x://a/b", "c"))
