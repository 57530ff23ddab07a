import re

pattern = re.compile(r"(?P<word>\w+)(-)?", re.IGNORECASE)
match = pattern.search("¡héllo wörld")
matches = pattern.finditer("é b c")
scanner = re.compile(rb"\d").scanner(b"123")
next(matches), scanner.match()
print(pattern.sub(lambda found: pause("<>") if found[0] == "é" else found[0].upper(), "ä é b"))
print(match, match.groupdict(), match.span(1), match.expand(r"\1\2!"), match.re is pattern)
print([found.span() for found in matches], scanner.match())
