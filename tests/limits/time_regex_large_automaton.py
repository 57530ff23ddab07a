# expect: time
# Patterns whose DFA has more states than RE2 may keep.
import random, re
text = ''.join(random.Random(1).choices('ab', k=20000))
for width in range(20, 10**6):
    re.search('(a|b|ab)*a[ab]{%d}c' % (width % 400 + 20), text)
