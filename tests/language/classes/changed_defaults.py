def pair(a, b=1, *, c=2):
    return a, b, c


for defaults in [(5,), (5, 6), (5, 6, 7, 8), (), None]:
    pair.__defaults__ = defaults
    pair.__kwdefaults__ = {"c": 9, "unused": 0}
    try:
        print(pair(0), pair())
    except TypeError as error:
        print(error)
