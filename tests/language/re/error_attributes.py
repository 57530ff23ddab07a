import re

for pattern in ("ab\nc(d", "(?<=a+)"):
    try:
        re.search(pattern, "")
    except re.PatternError as error:
        print(error.args, error.msg, repr(error.pattern), error.pos, error.lineno, error.colno)
print(re.error is re.PatternError, re.error("plain"), re.error.__module__)
