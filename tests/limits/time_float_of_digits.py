# expect: time
# A float with 40 million digits.
text = '0.' + '1' * 40_000_000
while True:
    float(text)
