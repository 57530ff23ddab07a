import json

READING = [
    {},
    {"strict": False},
    {"object_pairs_hook": list, "parse_float": str},
    {"object_hook": sorted, "parse_int": len, "parse_constant": str},
]
WRITING = [
    {},
    {"ensure_ascii": False, "separators": (",", ":")},
    {"indent": 1, "sort_keys": True},
    {"indent": "\t", "allow_nan": False},
    {"check_circular": False},
]


def check(data):
    try:
        value = json.loads(data, **READING[len(data) % len(READING)])
        print(ascii(value))
        text = json.dumps(value, **WRITING[len(data) % len(WRITING)])
    except ValueError as error:
        print(type(error).__name__, ascii(str(error)))
    else:
        print(ascii(text), ascii(json.loads(text)))
