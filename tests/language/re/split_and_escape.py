import re

print(re.split(r"\W+", "a, b; c."), re.split(r"(,)|(;)", "a,b;c"), re.split(r"\b", "a b"))
print(re.split("x*", "axb"), re.split(",", "a,b,c", maxsplit=1), re.split(",", ""))
print(re.findall(r"(a)(b)?", "a ab"), re.findall(r"(a)|b", "ab"))
print(re.escape("1+1=2? [é_.-]\n"), re.escape(b"a.\xff"))
