"""Integer and float arithmetic, and conversions to and from text."""

from hypothesis import given
from hypothesis import strategies as st
from samples import floats, integers, strung

ARITHMETIC = ["+", "-", "*", "/", "//", "%", "<", "<=", "==", "!=", ">", ">="]
BITWISE = ["&", "|", "^"]
NUMERALS = [*"0123456789_+-. eEjxob", "inf", "nan", "0x", "٣", "e308", "000"]


def applied(operators, right):
    """Each operator with a variable on its right and with a literal, which compiles otherwise."""
    return [f"a {operator} {operand}" for operator in operators for operand in ("b", f"({right})")]


@given(integers, integers)
def test_two_integers(same, a, b):
    functions = ["divmod(a, b)", "math.gcd(a, b)", "math.lcm(a, b)", "(a * b + 1) // b"]
    same(*applied(ARITHMETIC + BITWISE, b), *functions, a=a, b=b)


@given(st.integers(2**2000, 2**6000), st.integers(-(2**5000), 2**5000))
def test_long_integers(same, a, b):
    same("a * b", "a * a", "divmod(a, b)", "a / b", "math.isqrt(a)", "int(str(a)) - b", a=a, b=b)


@given(integers, st.integers(-3, 70), integers)
def test_powers_and_shifts(same, a, b, modulus):
    same("a << b", "a >> b", "a ** (b % 9)", "pow(a, b, m)", "round(a, -b)", a=a, b=b, m=modulus)


@given(integers, st.integers(0, 20), st.booleans())
def test_one_integer(same, a, size, signed):
    same(
        *["-a, ~a, abs(a), hash(a), bool(a)", "float(a)", "hex(a), oct(a), bin(a)"],
        *["a.bit_length(), a.bit_count()", "math.isqrt(a)", "int(hex(a), 0)"],
        "a.to_bytes(size, 'little', signed=signed)",
        "int.from_bytes(a.to_bytes(200, signed=True), signed=signed)",
        a=a,
        size=size,
        signed=signed,
    )


@given(floats, floats | integers, st.booleans())
def test_floats_with_other_numbers(same, a, b, swap):
    a, b = (b, a) if swap else (a, b)
    functions = ["divmod(a, b)", "math.fmod(a, b)", "math.isclose(a, b)", "min(a, b), max(a, b)"]
    same(*applied(ARITHMETIC, b), *functions, "abs(a) ** b", a=a, b=b)


@given(floats, st.integers(-20, 20))
def test_one_float(same, a, places):
    same(
        *["a, -a, a.hex(), a.is_integer()", "a == a and hash(a)", "a.as_integer_ratio()"],
        *["int(a)", "round(a)", "round(a, places)", "math.floor(a), math.ceil(a)", "a ** places"],
        *["math.sqrt(a)", "math.log(a)", "math.exp(a)", "math.frexp(a), math.modf(a)"],
        a=a,
        places=places,
    )


@given(st.lists(floats | st.integers(), max_size=8))
def test_sums(same, items):
    same("sum(items)", "sum(x for x in items)", "math.fsum(items)", "math.prod(items)", items=items)


@given(strung(NUMERALS, 6), st.sampled_from([0, 2, 8, 16, 36, 37]))
def test_parsing(same, text, base):
    same("int(text)", "int(text, base)", "float(text)", "complex(text)", text=text, base=base)


RUNS = st.lists(st.tuples(st.sampled_from("00159"), st.sampled_from([1, 2, 310, 1074, 5000])))
LONG_DIGITS = RUNS.map(lambda runs: "".join(digit * count for digit, count in runs))
# Halfway between two floats, where the very last digit decides.
HALFWAY = st.sampled_from(["", "9007199254740993", "-0"])


@given(
    HALFWAY, LONG_DIGITS, LONG_DIGITS, st.integers(-12000, 12000), st.sampled_from(["", "e", "x"])
)
def test_long_floats(same, start, whole, fraction, exponent, end):
    same(
        "float(f'{start}.{fraction}{end}')",
        "float(f'{start}{whole}.{fraction}e{exponent}')",
        "float(f'{start}{whole}e-{len(whole):05000}')",
        "float(f'1e{whole}'), float(f'1e-{whole}')",
        "complex(f'{start}{whole}-.{fraction}j')",
        start=start,
        whole=whole,
        fraction=fraction,
        exponent=exponent,
        end=end,
    )
