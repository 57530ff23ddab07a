# expect: RecursionError|memory
# Recursion through a sort key, with the limit as high as it goes.
import sys
sys.setrecursionlimit(100000)
def key(item):
    return sorted([item], key=key)
key(1)
