def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class A:
    def who(self):
        return ["A"]


class B(A):
    def who(self):
        return ["B", *super().who()]


class C(A):
    def who(self):
        return ["C", *super().who()]


class D(B, C):
    def who(self):
        return ["D", *super().who()]


show("D().who()")
show("D.__mro__, D.mro(), D.__bases__, D.__base__, object.__base__")
show("super(B, D()).who(), super(B, D).who(D())")
show("super(B, D())")
show("super(B, C())")
show("super(1, C())")
show("type('X', (A, B), {})")
show("type('X', (A, A), {})")
show("type('X', (int, str), {})")
show("type('X', (bool,), {})")
show("type('X', (A, dict), {}).__base__")
show("type('X', (KeyError, AttributeError), {}).__mro__")
show("type('X', [], {})")
show("type('X', ())")
show("type(1, (), {})")
