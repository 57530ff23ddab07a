import re
from decimal import Decimal

VALUES = [0, -1234567, 2**70, True, -0.0, 1234.5678, 1e-7, 1e22, float("inf"), 1.5 - 2j, "aé€"]
ARGUMENTS = (65, -2.5, "é", [1, "b"])
NAMED = {"a": 1, "b": "é", "c": {"a": 2.5, 0: None}}


def attempt(function, *args, **keywords):
    # Where a spec has several faults, the two may report different ones.
    try:
        outcome = function(*args, **keywords)
    except MemoryError:
        raise
    except Exception:
        outcome = None
    print(ascii((function.__name__, args, outcome)))


def check(data):
    attempt(data.__mod__, (65, -2.5, b"\xff", [1])[: data.count(b"%")])
    try:
        text = data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return
    if "%" in text[:-1]:
        attempt(text.__mod__, ARGUMENTS[: text.count("%") + text.count("*")])
        attempt(text.__mod__, NAMED)
    # A field must not wander through CPython's internals, where "!\0" is no conversion.
    if "{" in text and "__" not in text and "!\0" not in text:
        attempt(text.format, *ARGUMENTS, **NAMED)
    for value in VALUES:
        attempt(format, value, text)
    # docs/differences.md lists these.
    if not re.search(r"^0=|\0|\d{19}|[,_]n|N|[\ud800-\udfff]", text):
        attempt(format, Decimal("-1234.50"), text)
