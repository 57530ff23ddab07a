# Bad arguments to random.
import random


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "random.randrange(0)",
    "random.randrange(5, 1, 2)",
    "random.randrange(1.0)",
    "random.randint(5, 1)",
    "random.choice([])",
    "random.sample({1}, 1)",
    "random.sample([1], 2)",
    "random.choices([1], [1, 2])",
    "random.choices([1], [0])",
    "random.seed([])",
    "random.getrandbits(-1)",
    "random.shuffle((1, 2))",
)
print(0 <= random.random() < 1)
