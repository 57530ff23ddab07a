# expect: memory
# A call with ten million arguments.
(lambda *args: 0)(*range(10**7))
