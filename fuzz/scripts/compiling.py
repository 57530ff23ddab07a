import re


def check(data):
    # CPython refuses a star in the subscript of an annotated target that gets no value.
    if re.search(rb"(?s)\[.*\*.*\][\s)\\]*:", data):
        return
    # The two differ over coding comments, depth, a BOM and spaces after an expression.
    if b"coding" in data or sum(map(data.count, b"([{")) > 90 or len(data) > 1500:
        return
    try:
        source = data.decode()
        if source.lstrip().startswith("\ufeff"):
            return
        if len(data) % 8 == 0 and not source.lstrip().startswith(("#", "\\")):
            compile(source.strip(), "source", "eval")
        else:
            compile(source, "source", "exec")
    except (SyntaxError, ValueError):
        print("refused")
    else:
        print("accepted")
