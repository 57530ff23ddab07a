name = "global"


def make(name, other):
    class Inner:
        before = name, other
        name = "class"
        after = name
        gone = 1
        del gone

        def method(self):
            return name, __class__.__qualname__

    return Inner


made = make("parameter", "other")
print(made.before, made.after, made().method(), hasattr(made, "gone"), made.__module__)
try:

    class Broken:
        del missing

except NameError as error:
    print(error)
