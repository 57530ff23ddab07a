import fnmatch

names = ["a.py", "b.PY", "dir/c.py", "ab", "]", "-", "[", "a\nb"]
for pattern in ["*.py", "?.*", "a*b**", "[!a-c]*", "[]", "[]]", "[", "[^a]*", "[z-a]", "[!z-a]", "[a-]", "[a-c-e]", "[a&&b]*", "*a*b*"]:
    print(fnmatch.translate(pattern), fnmatch.filter(names, pattern))
print(fnmatch.fnmatch("a.PY", "*.py"), fnmatch.fnmatchcase(b"\xff", b"?"))
print(fnmatch.filterfalse(names, "*.*"))
try:
    fnmatch.fnmatch(None, "*")
except TypeError as error:
    print(error)
