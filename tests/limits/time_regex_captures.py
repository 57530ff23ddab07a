# expect: time
# RE2 tracks sixteen groups through an ambiguous pattern.
import re
while True:
    for size in 1000, 10000, 100000, 200000:
        re.match('(?:(a+)+b|' + '(a*)' * 15 + '!)', 'a' * size + '!')
