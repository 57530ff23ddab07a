# expect: memory
# One exception is raised again and again, and its traceback grows.
error = ValueError()
while True:
    try:
        raise error
    except ValueError:
        pass
