# expect: time
# A float with 50 million leading zeros.
text = '0' * 50_000_000 + '1'
while True:
    float(text)
