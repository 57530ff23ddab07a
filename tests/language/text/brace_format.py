# ruff: noqa: F521, F523, F524, F525, UP032
print("{} {}".format(1, "é"), "{1}{0}{1}".format("a", "b"), "{{{x}}}".format(x=2.5))
print("{0[1]} {0[0][k]} {1.real} {x!r:>6} {x!a}".format([{"k": 1}, 2], 3, x="é"))
print("{:{}{}}|{:*^7.2}|{:05}|{:,.2f}".format("a", ">", 3, "éèê", "x", 1234.5))
print("{a}".format_map({"a": None}), format("a"), format("é", "3") + "|", format(10, "#x"))

for attempt in (
    lambda: "{".format(),
    lambda: "}".format(),
    lambda: "{0".format(1),
    lambda: "{} {0}".format(1),
    lambda: "{0} {}".format(1),
    lambda: "{1}".format(1),
    lambda: "{x}".format(),
    lambda: "{0.}".format(1),
    lambda: "{0[0]x}".format([1]),
    lambda: "{!x}".format(1),
    lambda: "{:{:{}}}".format(1, 2, 3),
    lambda: "{}".format_map({}),
    lambda: format("a", "d"),
    lambda: format("a", "+"),
    lambda: format("a", "=3"),
    lambda: format([], "3"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
