import re

text = "é" * 20000 + "a" * 40000 + "\n" + "b" * 20000
for pattern in (r".*", r"(?s).*a", r"\w+\n", r"a{30000}", r"(?s).*?b", r"(?:a|é)+", r"b$", r"[^b]+"):
    print(re.search(pattern, text).span())
for count in range(300):
    assert re.fullmatch(f"a{{{count}}}", "a" * count)
