outer = {"base": 10}
inner = {}
exec("a = 1\nb = [a + base for _ in 'x']\nglobal c\nc = 3\nd = 4\ndel d", outer, inner)
print(inner, outer["c"], eval("a + c", outer, inner), eval("  (1,\n2)\n"))
try:
    exec("def read(): return a\nread()", outer, inner)
except NameError as error:
    print(error)

