# ruff: noqa: F821
def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


value = 1


def scoped(a):
    b = 2
    return eval("a + b + value"), sorted(locals()), dir()


print(scoped(3))
space = {"x": 2}
exec("y = x * 3\ndef f(): return y", space)
print(sorted(space), space["f"]())
own = {}
exec("z = x + 1", space, own)
print(own)
exec("value = 5")
globals()["made"] = 6
print(value, made, vars() is globals())


class Body:
    a = 1
    b = eval("a + 1")
    names = [name for name in list(locals()) if name[0] != "_"]


print(Body.b, Body.names)
show("eval(' 1 + 1'), eval(b'2'), eval('x', {}, {'x': 3}), eval('x', globals={'x': 4})")
show("eval(compile('x * 2', 'f', 'eval'), {'x': 4}), exec(compile('1', 'f', 'eval'))")
show("eval('abs(-1)', {'__builtins__': {}})")
show("eval('abs(-1)', {'__builtins__': {'abs': str}})")
show("eval('value', {})")
show("eval('1 +')")
show("eval(1)")
show("exec('', 1)")
show("compile('', 'f', 'other')")
show(
    "__import__('collections.abc').__name__, __import__('collections.abc', fromlist=['Set']).__name__"
)
show("__import__('_absent')")
