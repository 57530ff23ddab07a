# expect: time|memory
# A module's name of 20 million dots.
name = 'a' + '.' * 20_000_000
while True:
    try:
        __import__(name)
    except ImportError:
        pass
