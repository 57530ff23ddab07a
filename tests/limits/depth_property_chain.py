# expect: RecursionError
# Each property's docstring is its getter's.
link = None
for _ in range(300000):
    link = property(link)
link.__doc__
