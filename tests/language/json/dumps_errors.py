import json


class Opaque:
    pass


loop = []
loop.append({"self": loop})
for value, options in [
    ({"a": (1, Opaque())}, {}),
    ({(1,): 2}, {}),
    (loop, {}),
    (Opaque(), {"default": lambda item: item}),
    ([Opaque()], {"default": lambda item: {1: b""} if isinstance(item, Opaque) else 1 / 0}),
    ([float("inf")], {"allow_nan": False}),
    ({1: 0, "a": 0}, {"sort_keys": True}),
    (1, {"colour": True}),
]:
    try:
        json.dumps(value, **options)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        print(type(error).__name__, error, getattr(error, "__notes__", None))
try:
    json.dumps(loop, check_circular=False)
except RecursionError:
    print("too deep")
