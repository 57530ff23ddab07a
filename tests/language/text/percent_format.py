# ruff: noqa: F501, F505, F507, F509, PLE1300, PLE1307
print("%s|%5s|%-5s|%.2s|%r|%a|%c%c|%%" % ("é", "é", "é", "éèê", "é", "é", 233, "x"))
print("%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i" % (1, -2, 3, -4, 5, 6, 7, True))
print("%x|%#X|%#o|%#06x|%x|%d" % (255, 255, 8, -10, 2**70, 3.9))
print("%f|%.2e|%g|%#g|%08.2f|%-8.1F|%+.0f" % (1, 1234.5, 1e-5, 1.0, -3.14159, float("inf"), 2.5))
print("%*d|%-*d|%.*f" % (4, 1, 4, 2, 1, 2.25), "%(a)s %(b(c))03d" % {"a": [1], "b(c)": 2})
print("%s" % [1], "%s" % ((1,),), "plain" % {}, "%d" % 1e20)
print(b"%s %b %a %c%c %3d" % (b"x", bytearray(b"y"), "é", 65, b"z", 1), bytearray(b"%d") % 1)

for attempt in (
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: "é%y" % 1,
    lambda: "%" % (),
    lambda: "%(a)s" % 1,
    lambda: "%(a)s" % {},
    lambda: "%d" % "1",
    lambda: "%x" % 1.0,
    lambda: "%f" % "1",
    lambda: "%c" % "ab",
    lambda: "%*d" % ("1", 1),
    lambda: b"%s" % "a",
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
