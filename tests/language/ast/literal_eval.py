import ast


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


for text in ["[1, -2.5e-3, +3, (4,), {'a': None}, {5}, set(), b'x', ...]", " -1+2j", "'a' 'b'", "-(7)",
             "-99999999999999999999999", "0xe", "x", "\n\n{'a': true}", "-x", "{**a}", "{[]: 1}", "1 2", 5]:
    attempt(lambda: ast.literal_eval(text))
for text in ["1+2", "0xe+1", "--1", "~1", "2**3", "1j+1", "-True", "f(1)", "set([1])", "a.b", "[*a]",
             "f'{1}'", "not 1", "'a'*3", "[x for x in y]", "1.5*2", "(1, 2)[0]"]:
    try:
        ast.literal_eval(text)
    except ValueError as error:
        print(text, str(error).partition("(")[0])
