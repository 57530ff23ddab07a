# expect: ok
# Plain data that is 300 deep is compared and printed, even in a debug build.
for wrap in lambda x: [x], lambda x: (x,), lambda x: {1: x}:
    left = right = 0
    for _ in range(300):
        left, right = wrap(left), wrap(right)
    assert left == right and repr(left) == repr(right)
