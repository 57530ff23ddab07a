# ruff: noqa: F821
def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        print("prepare", name, options)
        return {"given": 1}

    def __new__(cls, name, bases, namespace, **options):
        print("new", [key for key in namespace if not key.startswith("_")])
        return super().__new__(cls, name, bases, namespace)

    def __init__(cls, name, bases, namespace, **options):
        super().__init__(name, bases, namespace)
        cls.made = None

    def __call__(cls, *args):
        if cls.made is None:
            cls.made = super().__call__(*args)
        return cls.made

    def __instancecheck__(cls, instance):
        return instance == 1 or []

    def __len__(cls):
        return 3

    @property
    def title(cls):
        return cls.__name__.upper()


class Single(metaclass=Meta, colour="red"):
    doubled = given * 2

    def __init__(self, value):
        self.value = value


class Heir(Single):
    pass


class Rival(type):
    pass


show("Single(1) is Single(2), Single(3).value, Single.doubled, len(Single), Heir.title, type(Heir)")
show("isinstance(1, Single), isinstance(2, Single), isinstance(1, (str, Single))")
show("type(type('Late', (Single,), {}))")
show("Rival('X', (Single,), {})")


class Listing(metaclass=lambda name, bases, namespace: name * 2):
    pass


show("Listing")
