def function(a: 1, /, b: 2, *c: 3, d: 4, **e: 5) -> 6:
    pass


print(function.__annotations__)
