from urllib import parse

print(parse.quote("a b/é~+"), parse.quote_plus("a b/é+", "/"), parse.quote("é", encoding="latin-1"))
print(parse.unquote("%C3%A9é%ff%2"), parse.unquote_plus("a+%2B"), parse.unquote_to_bytes("%00é"))
query = {"a": [1, "x y"], b"b": b"\xff", "c": None}
print(parse.urlencode(query), parse.urlencode(query, doseq=True, quote_via=parse.quote))
print(parse.parse_qs("a=1&a=x+y&b=&c"), parse.parse_qsl("b=;c", True, separator=";"))
print(parse.parse_qsl(b"a=%ff"))
