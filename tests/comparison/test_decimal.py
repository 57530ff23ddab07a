"""The decimal module: results, signals and errors."""

import decimal

from hypothesis import given
from hypothesis import strategies as st
from samples import floats, format_specs, integers, strung

ROUNDINGS = [name for name in dir(decimal) if name.startswith("ROUND_")]
BINARY = [
    *[f"a {operator} b" for operator in ("+", "-", "*", "/", "//", "%", "<", "==")],
    *[f"a.{name}(b)" for name in ("quantize", "remainder_near", "compare_total", "max", "scaleb")],
    "a.fma(b, a)",
]
UNARY = [
    *["+a", "-a", "abs(a)", "round(a)", "round(a, 2)", "int(a)", "float(a)"],
    *[f"a.{name}()" for name in ("sqrt", "normalize", "to_integral_exact", "next_plus", "logb")],
    "a.as_tuple(), a.adjusted(), a.to_eng_string(), a.number_class()",
]

finite = st.builds(
    lambda digits, exponent: decimal.Decimal(f"{digits}E{exponent}"),
    st.integers(-9999, 9999) | st.integers(-(10**40), 10**40),
    st.integers(-4, 1) | st.integers(-40, 40),
)
special = st.sampled_from(["-0", "0.00", "0.5", "Inf", "-Inf", "NaN", "sNaN"]).map(decimal.Decimal)
decimals = st.one_of(finite, finite, special)
contexts = st.fixed_dictionaries(
    {"prec": st.sampled_from([1, 3, 9, 28, 50]), "rounding": st.sampled_from(ROUNDINGS)},
    optional={"Emax": st.just(20), "Emin": st.just(-20), "clamp": st.just(1)},
)


def in_context(expressions):
    return [f"within(context, lambda: ({expression}))" for expression in expressions]


@given(decimals, decimals, contexts)
def test_two_operands(same, a, b, context):
    same(*BINARY, *in_context(BINARY), a=a, b=b, context=context)


@given(decimals, contexts)
def test_one_operand(same, a, context):
    # A power that underflows is a known difference, so it gets the default context's wide range.
    in_range = ["a ** 3", "a ** -2"]
    rounded = in_context([*UNARY, "a.ln()", "a.log10()", "a.exp()"])
    same(*UNARY, *in_range, *rounded, a=a, context=context)


@given(finite, integers | floats)
def test_with_other_numbers(same, a, b):
    same(
        "Decimal(b)", "a + b", "b * a", "a < b", "a == b", "hash(a), a.as_integer_ratio()", a=a, b=b
    )


@given(decimals, format_specs)
def test_formatting(same, a, spec):
    same(*[f"format(a, spec + {kind!r})" for kind in ["", *"efgG%d"]], a=a, spec=spec)


@given(strung([*"0159._+-eE ,٣", "Inf", "NaN", "s"], 6))
def test_parsing(same, text):
    same("Decimal(text)", "within({}, lambda: Decimal(text))", text=text)
