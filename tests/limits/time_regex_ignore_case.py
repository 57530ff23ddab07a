# expect: time
# Every class is closed under case folding.
import re
re.compile('(?i)' + '[\0-\U0010ffff]' * 10**5)
