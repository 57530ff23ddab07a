import string


class Percent(string.Template):
    delimiter = "%"
    idpattern = "[a-z.]+"


class Forgiving(string.Formatter):
    def get_value(self, key, args, kwargs):
        return args[key] if isinstance(key, int) else kwargs.get(key, "?")


print(repr(string.printable), string.hexdigits, string.octdigits)
print(string.capwords(" it's  ok "), string.capwords("a-b", "-"))
template = string.Template("$who owes $$${sum}0")
print(template.substitute({"who": "x", "sum": 1}, who="Al"), template.safe_substitute(sum=2))
print(template.get_identifiers(), template.is_valid(), string.Template("$").is_valid())
print(Percent("%a.b $c %%").substitute({"a.b": 1}))
print(Forgiving().format("{} {x!r:>{}} {y}", 1, 5, x="a"))
print(list(string.Formatter().parse("a{{b{0.x!r:>3}{}c")))

for attempt in (
    lambda: template.substitute(who=1),
    lambda: string.Template("a\nb $ c").substitute(),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
