# expect: ok|time
# A large text is printed from deep inside a list.
data = 'a' * 10**6
for _ in range(200):
    data = [data]
assert len(repr(data)) == 10**6 + 402
