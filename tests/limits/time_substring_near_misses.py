# expect: time
# A needle that nearly matches everywhere, from both ends.
text, needle = 'a' * 20_000_000, 'a' * 5000 + 'b' + 'a' * 5000
while True:
    text.find(needle), text.rfind(needle), text.count(needle)
