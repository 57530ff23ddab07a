# expect: ok|RecursionError|time
# Closing a long chain of delegating generators.
import sys
sys.setrecursionlimit(100000)
def chain(depth):
    yield from chain(depth - 1) if depth else [1]
outer = chain(90000)
next(outer)
outer.close()
