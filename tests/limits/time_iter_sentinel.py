# expect: time
# A sentinel that never comes.
all(iter(object, None))
