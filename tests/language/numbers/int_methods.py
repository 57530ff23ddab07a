# Bits, bytes, rounding and modular powers.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "(255).bit_length()",
    "(-2**70).bit_length()",
    "(2**70 - 1).bit_count()",
    "(5).as_integer_ratio()",
    "(5).imag",
    "True.numerator",
    "(258).to_bytes(3, 'little')",
    "(-128).to_bytes(signed=True)",
    "(128).to_bytes(signed=True)",
    "(-1).to_bytes()",
    "(1).to_bytes(1, 'middle')",
    "int.from_bytes([255] * 9, signed=True)",
    "int.from_bytes(b'cloche rings', 'little')",
    "int.from_bytes(1)",
    "bool.from_bytes(b'a')",
    "round(25, -1)",
    "round(35, -1)",
    "round(-15 * 10**29, -30)",
    "round(7, -100)",
    "round(7, 2)",
    "pow(3, 10**20, 10**9 + 7)",
    "pow(3, -1, 10**30 + 1)",
    "pow(-3, 5, -7)",
    "pow(5, 0, 1)",
    "pow(2, -1, 4)",
    "pow(2, 1, 0)",
    "pow(2.0, 1, 3)",
    "pow(2, 1, 'a')",
    "bin(-5)",
    "oct(8)",
    "hex(2**70)",
    "hex(1.0)",
    "True & True",
    "True ^ True",
    "True | 2",
    "True + True",
    "-True",
    "abs(True)",
    "bool()",
    "bool([0])",
)
