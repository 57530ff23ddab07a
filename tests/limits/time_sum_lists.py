# expect: time
# Adding lists takes quadratic time.
sum([[0] * 10] * 10**6, [])
