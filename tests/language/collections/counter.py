from collections import Counter

letters = Counter("abracadabra")
other = Counter(a=7, z=1, b=-1)
print(letters, letters["q"], letters.most_common(2), letters.most_common(1), letters.total())
print(letters + other, letters - other, letters & other, letters | other, +other, -other, sep="\n")
letters.update(letter for letter in "zz")
letters.subtract({"a": 5})
del letters["absent"]
print(letters, sorted(letters.elements()), Counter(a=0) == Counter(), Counter("a") < Counter("ab"))
letters &= other
print(letters, Counter(), Counter(a="x", b=1))
