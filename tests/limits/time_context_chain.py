# expect: time|memory|RecursionError
# Each exception is raised while a long chain is handled.
error = None
while True:
    try:
        try:
            raise error or ValueError()
        except ValueError:
            raise ValueError()
    except ValueError as caught:
        error = caught
