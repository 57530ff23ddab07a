# expect: ok|time
# A format spec of 20 million zeros.
format(1.5, '0' * 20_000_000)
