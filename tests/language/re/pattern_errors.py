import re

GROUPS = r"""( ) a) (? (?P (?P< (?P<a (?P<> (?P<1>a) (?P<a>a)(?P<a>b) (?P= (?P=a (?P=a) (?P=1)
(?P<a>(?P=a)) (?Px (?< (?<x (?#a (?=a (?z) (?\d (?é) (?P<a\>b> é("""
LOOK_BEHINDS = r"(?<=a+) (?<=a|bc) (?<=(a)\1) (?<=(?(1)a|b))(a) (?<=a{4294967294}a{4294967294})"
CONDITIONS = "(?( (?() (?(1 (?(1)a) (?(0)a) (?(a)a) (?(-1)a) (a)(?(1)a|b|c) (?(99999999999999999999)a)"
FLAGS = "(?i (?iz) (?i1) (?- (?-: (?-z (?-i) (?-a:a) (?au) (?L) (?i-i:a) a(?i) |(?i) ((?i)) (?a)(?u)"
REPEATS = r"* a** a*?+ ^* \b+ a{2,1} a{4294967295} {1} a{1}{2}"
CLASSES = r"[ [] [a- [b-a] [\x62-\x61] [\d-a] [a-\d] [\A] [\8] [\400]"
ESCAPES = r"\ *\ a\x1 \u12 \U1 \U00110000 \N \N{ \N{a \N{foo} \q \1 (\1) \400 \18 \g<1>"


def show(pattern, flags=0):
    try:
        re.compile(pattern, flags)
    except (re.error, ValueError, OverflowError, TypeError) as error:
        print(repr(pattern), type(error).__name__, error)


for patterns in (GROUPS, LOOK_BEHINDS, CONDITIONS, FLAGS, REPEATS, CLASSES, ESCAPES):
    for pattern in patterns.split():
        show(pattern)
for pattern in (b"(?u)", rb"\u1234", b"(?P<\xe9>a)", b"[\xff-a]", "a\n(", 1):
    show(pattern)
for pattern in (r"[é-\x20]", r"[€-\N{SPACE}]", r"é[\xff-é]", "\\N{é\ud800}"):
    show(pattern)
show("a", re.LOCALE)
show(b"a", re.UNICODE)
show(b"a", re.LOCALE | re.ASCII)
show("(?<=a+)(?<=a{4294967294}a{4294967294})")
show("(?<=a{4294967294}a{4294967294})(?<=a+)")
