# Float operators, parsing, rounding and exact forms.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "-7.5 // 2",
    "-7.5 % 2",
    "divmod(6.0, -3)",
    "1 % float('inf')",
    "-1 // float('inf')",
    "(-8) ** 0.5",
    "1e300**2",
    "0.0**-1",
    "1.0 % 0",
    "float(' 1_0.5e-1 ')",
    "float('-Infinity')",
    "float(b'1.5')",
    "float('1_e1')",
    "float('')",
    "float([])",
    "float.from_number(3)",
    "float.from_number('3')",
    "round(2.5)",
    "round(-0.5)",
    "round(2.675, 2)",
    "round(1250.0, -2)",
    "round(-0.04, 1)",
    "round(1e300, 400)",
    "round(1e22)",
    "round(1.7e308, -308)",
    "round(1.5, 1.0)",
    "0.1.as_integer_ratio()",
    "1e20.as_integer_ratio()",
    "float('inf').as_integer_ratio()",
    "2.0.is_integer()",
    "0.1.hex()",
    "5e-324.hex()",
    "float.fromhex('-0x1.8p1')",
    "float.fromhex('1.00000000000008')",
    "float.fromhex('0x1p9999')",
    "float.fromhex('0x')",
)
