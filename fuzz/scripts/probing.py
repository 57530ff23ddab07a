# Uses each variable of a loaded session, and the first items of each list, in the commonest ways.
def probe(value):
    for use in (repr, hash, len, dir, next, lambda it: it + it, lambda it: it()):
        try:
            use(value)
        except Exception:  # noqa: S110
            pass


for variable in [*globals().values()]:
    if variable is not probe:
        for item in variable[:50] if type(variable) is list else [variable]:
            probe(item)
