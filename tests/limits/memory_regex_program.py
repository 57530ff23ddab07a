# expect: memory
# The largest pattern allowed.
import re
re.compile('.' * 4_000_000)
