import difflib

old = "red\ngreen\tapple\nblue\n1\n2\n3\n4\nlast\n".splitlines(keepends=True)
new = "green\tample\nblue\n1\n2\n3\n4\nfinal\nextra\n".splitlines(keepends=True)
print("".join(difflib.unified_diff(old, new, "old", "new", "monday", n=1)))
print("".join(difflib.context_diff(old, new, "old", "new", n=1)))
delta = list(difflib.ndiff(old, new))
print("".join(delta), list(difflib.restore(delta, 1)) == old, list(difflib.restore(delta, 2)) == new)
print(list(difflib.unified_diff(old, old)), list(difflib.unified_diff([], ["a"], lineterm="")))
print(list(difflib.diff_bytes(difflib.unified_diff, [b"\xff"], [b"a"])))
