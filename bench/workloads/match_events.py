# Structural pattern matching on dicts, tuples and classes.
class Refund:
    __match_args__ = ("amount",)

    def __init__(self, amount):
        self.amount = amount


def score(event):
    match event:
        case {"type": "click", "at": (x, y)} if x > y:
            return x - y
        case {"type": "key", "key": str(key)}:
            return len(key)
        case ("move", int(dx), *rest):
            return dx + len(rest)
        case Refund(amount):
            return -amount
        case _:
            return 1


kinds = [
    lambda i: {"type": "click", "at": (i % 9, i % 5)},
    lambda i: {"type": "key", "key": "k" * (i % 4)},
    lambda i: ("move", i % 11, 0, 0),
    lambda i: Refund(i % 3),
    lambda i: None,
]
events = [kinds[i % 5](i) for i in range(20000)]
print(sum(score(event) for _ in range(40) for event in events))
