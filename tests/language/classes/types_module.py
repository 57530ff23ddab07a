import types


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


space = types.SimpleNamespace({"a": 1}, b=2)
space.me = space
show("space, types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1)")
show("types.MethodType(lambda self, x: self + x, 1)(2), isinstance(show, types.FunctionType)")
show("types.new_class('Made', (int,), {}, lambda namespace: namespace.update(a=1)).a")
show(
    "types.prepare_class('Made'), types.resolve_bases((list[int],)), types.NoneType, types.UnionType"
)
module = types.ModuleType("made", "Text.")
module.x = 1
show("module, module.__name__, module.__doc__, module.x, 'x' in dir(module), vars(module)['x']")
show("module.y")
show("types.__name__, 'SimpleNamespace' in dir(types), types.MappingProxyType({1: 2})[1]")
