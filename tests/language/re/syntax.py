import re

for pattern, text in [
    (r"a{,2}b{2}c{1,}?", "aaabbcc"),
    (r"a{x}|a{}", "a{} a{x}"),
    (r"[]a-][^]\d]", "]x -1 a]"),
    (r"\x41\101\u00e9\N{EM DASH}\0[\b]", "AAé—\0\b"),
    (r"(\w)\1", "aabcdd"),
    (r"(?P<q>['\"]).*?(?P=q)", "'a\"b' \"c\""),
    (r"(<)?\w+(?(1)>|$)", "<a> <b c"),
    (r"(?<=\$)\d+(?!\d*%)", "$12 $34% 56"),
    (r"(?<!a)b(?=c)", "abc bc"),
    (r"(?>a+)b|a++a", "aab aaa"),
    (r"(?:a|ab){2}+c", "abac aac"),
    ("(?x) a \\  b  # comment\n [ ]c", "a b c"),
    (r"(?m)^\w+$", "ab\ncd\n"),
    (r"\w$", "a\nb\n"),
    (r"\Aa|b\Z|c\z", "abcab"),
    (r"(?s:.)(?#nothing).", "\n\n\na"),
    (r"(?i)a(?-i:b)", "AB Ab"),
    (r"\b|\B", ""),
    (r"(a*)*b", "aab"),
    (r"(?:(a)|b)*", "ab"),
    (r"|a", "aa"),
]:
    print([(found.span(), found.groups()) for found in re.finditer(pattern, text)])
