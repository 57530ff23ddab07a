"""A subclass of a builtin type with one special method of its own, under every operation."""

import pytest

BASES = ["object", "int", "float", "str", "bytes", "list", "tuple", "dict", "set"]
METHODS = [
    *["add", "radd", "iadd", "mul", "rmul", "imul", "or", "gt", "le"],
    *["bool", "len", "index", "int", "float", "contains", "reversed", "missing"],
]
RESULTS = ["2", "2.5", "True", "-2", "NotImplemented"]
USES = [
    *[f"o {operator} {other}" for operator in "+*|>" for other in ("2", "2.5", "[1]", "'a'")],
    *[f"{other} {operator} o" for operator in "+|>" for other in ("2", "2.5", "[1]", "'a'")],
    *[f"operator.{name}(o, {other})" for name in ("iadd", "imul") for other in ("2", "[1]")],
    *["not o", "len(o)", "int(o)", "float(o)", "[1, 2, 3][o]", "1 in o", "o[1]", "range(o)"],
    *["'%x' % o", "'%.1f' % o", "math.sqrt(o)"],
]


@pytest.mark.parametrize("base", BASES)
def test_one_method(same, base):
    for method in METHODS:
        for result in RESULTS:
            heir = f"type('Heir', ({base},), {{'__{method}__': lambda *_: {result}}})"
            same(*[f"or_refused(lambda o: {use}, {heir}())" for use in USES])
