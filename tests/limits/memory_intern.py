# expect: memory
# The library's own table of interned strings.
import itertools, sys
for number in itertools.count():
    sys.intern('%01000d' % number)
