numbers = ", ".join(f"n + {index}" for index in range(700))
pairs = ", ".join(f"{index}: n" for index in range(700))
named = ", ".join(f"k{index}=n" for index in range(700))
n = 1
for source in (f"[{numbers}]", f"({numbers})", f"{{{numbers}}}", f"{{{pairs}}}"):
    value = eval(source)
    print(type(value).__name__, len(value), sum(value))
print(eval(f"max({numbers})"), len(eval(f"dict({named})")), len(eval('f"' + "{n}-" * 700 + '"')))
print(eval(" + ".join(["n"] * 1000)), eval("' a '" + ".strip()" * 1000))
branches = "".join(f"elif n == {index}: print({index})\n" for index in range(900, 0, -1))
exec("if n == 0: pass\n" + branches)

