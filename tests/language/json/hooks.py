import json


def logged(kind):
    def hook(value):
        print(kind, repr(value))
        return (kind, value)

    return hook


text = '{"a": {"b": 1}, "c": [2.0, NaN, {}], "a": 3}'
print(json.loads(text, object_hook=logged("object"), parse_float=logged("float")))
print(json.loads(text, object_pairs_hook=list, object_hook=len, parse_int=str, parse_constant=str))
try:
    json.loads("[1, 2 3]", parse_int=logged("int"))
except ValueError as error:
    print(error)
print(json.dumps({"s": {3}, "c": [1j]}, default=lambda item: [*item] if type(item) is set else str(item)))
