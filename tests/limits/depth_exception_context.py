# expect: ValueError|time
# An uncaught exception with 100,000 causes is reported.
error = None
for i in range(100000):
    error, cause = ValueError(i), error
    error.__cause__ = cause
raise error
