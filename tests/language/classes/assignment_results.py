class Hooked:
    def __setattr__(self, name, value):
        return "ignored"

    def __delattr__(self, name):
        return "ignored"


class Guarded:
    value = property(None, lambda self, value: "ignored")


print(setattr(Hooked(), "a", 1), delattr(Hooked(), "a"))
print(object.__setattr__(Guarded(), "value", 1), Guarded.value.__set__(Guarded(), 1))
