import re

print(re.sub(r"(\w+) (?P<b>\w+)", r"\g<b>\t\g<1>0 \g<0> \- \101", "one two"))
print(re.sub("x*", "-", "axb"), re.sub("a", "b", "aaa", count=2), re.sub("a", "b", "a", count=-1))
print(re.subn(r"(a)|b", r"[\1]", "abc"), re.subn("z", "", "abc"))
print(re.sub(r"\d+", lambda found: str(int(found[0]) * 2), "é1 é22"))
print(re.subn(r"\w", lambda found: None, "a b c", count=2))
print(re.sub(r"\w+", lambda found: re.sub(".", r"\g<0>.", found[0]), "ab cd"))
TEMPLATES = r"\ \g \g< \g<a \g<b> \g<3> \3 \g<-1> \q \400"
for replacement in [*TEMPLATES.split(), 1, b"x", lambda _: 1]:
    try:
        re.sub("(a)", replacement, "ca")
    except (re.error, IndexError, TypeError) as error:
        print(type(error).__name__, error)
