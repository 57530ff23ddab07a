# A backslash before a line's first token, with every short mix of what may stand around it.
from itertools import product

PIECES = "\\\n", "\n", " ", "\t", "#", "x", "\f"

for start in "", "if x:\n", "if x:\n x\n":
    for first in PIECES:
        verdicts = ""
        for rest in product(PIECES, repeat=3):
            if "\\\n" not in (first, *rest):
                continue
            try:
                compile(start + first + "".join(rest) + "x\n", "source", "exec")
                verdicts += "."
            except SyntaxError as error:
                verdicts += type(error).__name__[0]
        print(verdicts)
