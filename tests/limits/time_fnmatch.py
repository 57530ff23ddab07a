# expect: time|ok
# A glob of many stars.
import fnmatch
while not fnmatch.fnmatch('a' * 10**5, '*a' * 500 + 'b'):
    pass
