# expect: time|memory
# Each round hashes a new, huge pattern that is then refused.
import re
pattern = 'a' * 10**7
while True:
    pattern += 'a'
    try:
        re.compile(pattern)
    except re.error:
        pass
