# expect: time
# Each attempt clears thousands of groups.
import re
re.search('(a)?' * 9000 + r'\1b', 'a' * 10**6)
