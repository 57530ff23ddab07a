import builtins
import math


def measure():
    return len("abc")


print(measure())
original = builtins.len
builtins.len = lambda text: -1
print(measure(), sorted("cab"))
builtins.len = original
print(measure())

builtins.answer = 1
for _ in range(2):
    print(eval("answer"))
    globals()["answer"] = 2
del builtins.answer

del math.tau
math.turn = 360
names = {}
exec("from math import *", names)
print("tau" in names, names["turn"], names["pi"])
