# expect: memory
# The backtracker remembers a choice for each character.
import re
re.match(r'(?:(a)|(b)|ab)*\1c', 'a' * 20_000_000)
