# expect: memory
# Each match has thousands of groups.
import re
re.findall('()' * 5000, 'a' * 10**6)
