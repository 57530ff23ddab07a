type Pair[T] = tuple[T, T]
type Tree = list[Tree] | Later
Later = int


def first[T: Later, U: (str, bytes), *Ts, **P](value: T) -> U:
    return T


class Box[T, V = str]:
    type Alias = list[Inner]

    class Inner:
        pass

    def get[W](self, default: W) -> T | W:
        return T, W


T, U, Ts, P = first.__type_params__
print(first.__type_params__, T.__bound__, U.__constraints__, first(0) is T, first.__annotations__)
print(Pair, Pair.__value__, Pair.__type_params__, Pair[int], Tree.__value__, type(Pair).__name__)
print(Box.__type_params__, Box.__type_params__[1].__default__, Box().get(0), Box.Alias.__value__)
print(Box.__orig_bases__, Box[int, int], Box.get.__qualname__, "V" in globals())
