import re

both = re.MULTILINE | re.IGNORECASE
print(both, repr(re.DOTALL), f"{re.ASCII} {both:d}", re.NOFLAG, both & re.DOTALL, 2 | re.VERBOSE)
print(both.value, both.name, list(both), len(both), re.IGNORECASE in both, both ^ re.MULTILINE)
print(both & ~re.IGNORECASE, both | 1024, re.RegexFlag(1024), re.RegexFlag(2) is re.IGNORECASE)
print(both == 10, both + 1, re.RegexFlag.X, isinstance(both, re.RegexFlag), ~re.IGNORECASE)
print(re.compile("a", both | re.ASCII | 1024), re.compile(b"a", re.LOCALE))
