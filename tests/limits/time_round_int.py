# expect: time
# Rounding a huge int to a huge power of ten.
round(1 << 10**8, -10**7)
