# Complex arithmetic, parsing and formatting.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "(1 + 2j) * (3 - 4j)",
    "(1 + 2j) / (3 - 4j)",
    "1 / 2j",
    "2 - 0j",
    "(1 + 1j) ** -2",
    "1j**0.5",
    "2**1j",
    "abs(3 + 4j)",
    "-1j",
    "(1 + 2j).conjugate()",
    "1 + 0j == 1",
    "hash(2 + 0j)",
    "hash(1.5 + 2j)",
    "float('inf') * (1 + 1j)",
    "complex()",
    "complex(1, -0.0)",
    "complex(imag=2)",
    "complex('( 1-j )')",
    "complex('1e3j')",
    "complex('1 + 2j')",
    "complex([])",
    "complex(1, '2')",
    "format(1000 + 2.5j, ',.1f')",
    "format(1 + 1j, '>10')",
    "format(1j, '010')",
    "1j / 0",
    "0j**-1",
    "1j // 1",
    "1j < 2j",
    "int(1j)",
)
