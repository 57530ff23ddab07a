from string.templatelib import Interpolation, Template

name, width = "x", 4
template = t"a {name!r:>{width}}{width + 1} b" t" {name=}"
print(template)
print(template.strings, template.values, list(t"{name}"), list(t""))
print(t"a" + t"b{name}", Template("a", Interpolation(1, "one"), "b", "c"))
match template.interpolations[0]:
    case Interpolation(value, expression, conversion, spec):
        print(value, expression, conversion, spec)
