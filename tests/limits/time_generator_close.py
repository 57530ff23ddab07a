# expect: time
# A generator never finishes closing.
def stubborn():
    try:
        yield
    finally:
        while True:
            pass
generator = stubborn()
next(generator)
generator.close()
