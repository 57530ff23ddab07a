# ruff: noqa: F525, PLE1307
class Loud:
    def __str__(self):
        print("str")
        return "S"

    def __repr__(self):
        print("repr")
        return "Ré"

    def __format__(self, spec):
        print("format")
        return f"F({spec})"

    def __index__(self):
        return 65

    def __bytes__(self):
        return b"B"

    def __getitem__(self, key):
        print("item", key)
        return key * 2

    @property
    def size(self):
        print("size")
        return 4


loud = Loud()
print("%s %5r %a %s %d %x %c %.1f" % (loud, loud, loud, [loud], loud, loud, loud, loud))
print("%(ab)s %(c)r" % loud, b"%s %r" % (loud, loud), bytes(loud), ascii([loud]))
print("{0} {0!s:>3} {0!r} {0:{0.size}} {0[2]} {0[x]}".format(loud), "{key}".format_map(loud))

for attempt in (
    lambda: "{} {0}".format(loud),
    lambda: "%s %d" % (loud, "x"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
