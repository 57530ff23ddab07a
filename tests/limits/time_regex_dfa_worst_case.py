# expect: time
# The largest jobs that RE2 is trusted with, none of which its DFA can help.
import random, re
text = ''.join(random.Random(1).choices('ab', k=400000))
for size in range(20000, 400000, 20000):
    re.search('(?:[ab]|ab|ba)*a[ab]{60}$(?:c)', text[:size])
while True:
    pass
