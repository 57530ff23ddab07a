# expect: ok|time
# A large string is rebuilt again and again.
text = 'a' * 20_000_000
for _ in range(20):
    text = 'b' + text[1:]
