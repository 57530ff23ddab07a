# expect: time|memory
# An exception group with 2**100 leaves is split.
group = ValueError()
for _ in range(100):
    group = ExceptionGroup('', [group, group])
group.split(TypeError)
