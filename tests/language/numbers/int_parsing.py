# int() of text, in every base.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "int(' -1_000 ')",
    "int('+7')",
    "int('0x_ff', 16)",
    "int('0b101', 0)",
    "int('0b1', 16)",
    "int('0_0', 0)",
    "int('zz', 36)",
    "int('١٢٣')",
    "int(b'12')",
    "int('9' * 30)",
    "int('11', base=2)",
    "int('')",
    "int('1.5')",
    "int('1__0')",
    "int('_1')",
    "int('010', 0)",
    "int('0x', 16)",
    "int('- 1')",
    "int(b'x')",
    "int([])",
    "int(1, 10)",
    "int('1', 1)",
    "int(base=10)",
    "int(float('nan'))",
    "int(float('inf'))",
    "int(-1e20)",
)
