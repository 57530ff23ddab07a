from functools import cache, lru_cache


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


@cache
def fibonacci(n):
    """The usual."""
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def echo(*arguments, **keywords):
    print("computing", arguments, keywords)
    return len(arguments)


class Key:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        return isinstance(other, Key)

    def __repr__(self):
        return "Key()"

    @lru_cache  # noqa: B019
    def double(self, n):
        return 2 * n


print(fibonacci(90), fibonacci.cache_info(), fibonacci.__name__, fibonacci.__doc__)
fibonacci.cache_clear()
print(fibonacci.cache_info(), fibonacci.cache_parameters(), fibonacci.__wrapped__(1))
for options in ({"maxsize": 2}, {"maxsize": 0}, {"typed": True}):
    cached = lru_cache(**options)(echo)
    for argument in ("a", "b", "a", "c", "b", Key(), Key(), 1.0, True):
        cached(argument)
    cached(1, key=2)
    cached(1, key=2)
    cached(1, "key", 2)
    print(cached.cache_info())
show(
    lambda: (Key().double(2), Key().double(2), Key.double.cache_info().hits),
    lambda: fibonacci([]),
    lambda: lru_cache("big"),
    lambda: type(fibonacci),
)
