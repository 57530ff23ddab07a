def evaluate(base):
    return [eval("base + step") for step in range(2)], [sorted(locals()) for only in "a"]


print(evaluate(1), [eval("top * 2") for top in (1, 2)])
try:
    [1 / zero for zero in (0,)]
except ZeroDivisionError:
    print("zero" in locals(), locals() is globals())
