from itertools import chain


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Letters:
    def __iter__(self):
        print("opened")
        return iter("xy")


grows = [1]
joined = chain("a", grows, {"k": 1}, range(2))
grows.append(2)
broken = chain([1], 2, [3])
nested = ()
for number in range(450):
    nested = chain(nested, [number])
late = chain([0], Letters())
show(
    lambda: list(joined),
    lambda: list(chain()),
    lambda: next(nested),
    lambda: next(late),
    lambda: list(late),
    lambda: list(chain.from_iterable([n] * n for n in range(3))),
    lambda: next(broken),
    lambda: next(broken),
    lambda: list(broken),
    lambda: chain.from_iterable(1),
    lambda: type(chain.from_iterable("")),
    lambda: chain[int],
)
