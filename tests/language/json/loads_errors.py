import json

STRUCTURE = ["", "[", "[1", "[1,", "[1, ]", "{", '{"a"', '{"a":', '{"a":1,', '{"a":1,}', "{'a':1}"]
STRINGS = ['"a', '"a\\', r'"\x"', r'"\u12"', r'"\ud800\u12zz"', '"\n"', "\ufeff1"]
for text in [*STRUCTURE, *STRINGS, "-", "1.", "01", "nul", "1 2", '["é",\n "é" x]']:
    try:
        json.loads(text)
    except json.decoder.JSONDecodeError as error:
        print(error, "|", error.msg, error.pos, error.lineno, error.colno, error.doc == text)
for text in (None, "1" * 5000):
    try:
        json.loads(text)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
try:
    json.loads("[" * 200000)
except RecursionError:
    print("too deep")
