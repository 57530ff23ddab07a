# expect: ok
# The library's marker for a left-out argument is not among a function's defaults.
import collections, hashlib
assert collections.OrderedDict.pop.__defaults__ == (...,)
assert hashlib.new.__defaults__ == (...,)
