class Key:
    def __hash__(self):
        return 7

    def __eq__(self, other):
        return len(Sized()) == 2


class Sized:
    def __len__(self):
        return [0, 1, 2][Index()]


class Index:
    def __index__(self):
        return 1 + Number(1)


class Number(int):
    def __new__(cls, value):
        return super().__new__(cls, Truth() and value)

    def __radd__(self, other):
        return other + int(self)


class Truth:
    def __init__(self):
        self.text = repr([Shown()])

    def __bool__(self):
        return self.text == "[shown]"


class Shown:
    def __repr__(self):
        try:
            raise Raised
        except Raised as error:
            return error.text


class Raised(Exception):
    def __init__(self):
        self.text = pause("shown")


if Sized.__len__ and {Key(): "found"}.get(Key()):
    print("found")
