# expect: ValueError|memory
# An uncaught error with a message of 30 MB.
raise ValueError('\0' * 30_000_000)
