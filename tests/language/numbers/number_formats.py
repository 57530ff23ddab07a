# The format mini-language on ints and floats.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "format(1234567, ',')",
    "format(1234, '08,')",
    "format(-255, '#012_X')",
    "format(5, '*^+8b')",
    "format(9731, 'c')",
    "format(3, '.1%')",
    "format(True)",
    "format(True, '3')",
    "format(10**25, '_')",
    "format(2.675, '.2f')",
    "format(0.5, '.0f')",
    "format(-0.001, 'z.1f')",
    "format(1234.5678, '15,.6_f')",
    "format(1e16, '#')",
    "format(123.0, '.3')",
    "format(0.00001234, 'G')",
    "format(1.5, '#.0e')",
    "format(float('-inf'), '08')",
    "format(0.1, '.30f')",
    "format(1, '.2')",
    "format(1, 's')",
    "format(1, '+c')",
    "format(-1, 'c')",
    "format(1.0, 'd')",
    "format(1, ',x')",
    "format(1, ',_')",
    "format(1.0, '.f')",
    "format(1, '5dd')",
)
show(r"format(0, '\0')", r"format(True, '5\0')", r"format(1.5, '\0')", r"f'{7:{chr(0)}}'")
show("format(1.5, '١٢.٥')", "format('a', '>３')", "format(1, '٠5')", "format(1, '²')")
