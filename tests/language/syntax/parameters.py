def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


print(every(1, d=4))
print(every(1, 2, 3, 4, 5, d=6, a=7))
print(every(*[1], *(2, 3), **{"d": 4}, z=1, **{"y": 2}))
print(every(d=0, *"ab"))
print((lambda a, /, b=1, *, c=2: (a, b, c))(0, c=3), (lambda *a, **k: (a, k))(1, b=2))
for source in [
    "every(1, d=1, **{'d': 2})", "every(**{'d': 2}, d=1)", "every(**1)", "every(1, *1)", "every(*1)"
]:
    try:
        eval(source)
    except TypeError as error:
        print(error)

# ruff: noqa: B026, PIE804
