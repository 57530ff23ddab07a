class Key:
    def __init__(self, name):
        self.name = name

    def __hash__(self):
        return 1

    def __eq__(self, other):
        return self.name == other.name

    def __repr__(self):
        return self.name


class Stack(list):
    top = property(lambda self: super().__getitem__(-1))


stack = Stack({Key("a"): 1, Key("b"): 2, Key("a"): 3})
stack.append(stack)
vars(stack)["size"] = 3
print(stack, stack.top.size)
