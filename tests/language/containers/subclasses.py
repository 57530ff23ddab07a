class Stack(list):
    pass


class Defaults(dict):
    def __missing__(self, key):
        return key * 2


class Tags(set):
    pass


class Pair(tuple):
    def __new__(cls, first, second):
        return super().__new__(cls, (first, second))


stack = Stack("ab")
stack += "c"
stack *= 2
stack.sort(key=ord, reverse=True)
tags = Tags([1, 2])
tags |= {3}
defaults = Defaults.fromkeys("a", 1)
defaults |= {"b": 2}
print(stack, tags, Tags(), defaults, defaults["z"], defaults.get("z"), Pair(1, 2))
results = (stack, stack[:1], stack + stack, tags, tags | tags, defaults, defaults.copy(), Pair(1, 2)[:])
print([type(result).__name__ for result in results])
