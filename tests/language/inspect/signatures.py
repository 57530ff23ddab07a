import functools
import inspect
from dataclasses import dataclass, field
from inspect import Parameter, Signature, signature
from typing import NamedTuple, Optional


def every(a, b: int = 1, /, c: "str" = "x", *rest: float, d, e: list[int] | None = None, **more) -> bool:
    pass


def search(query: str, limit: Optional[int] = 10, *, exact=False):  # noqa: UP045
    pass


@functools.wraps(search)
def wrapper(*args, **kwargs):
    pass


class Client:
    def __init__(self, url: str, retries=3) -> None:
        pass

    def __call__(self, request, /):
        pass

    @classmethod
    def connect(cls, *hosts):
        pass

    @staticmethod
    def parse(text) -> "Client":
        pass


class Empty:
    pass


@dataclass
class Order:
    client: Client
    items: list[str] = field(default_factory=list)


class Pair(NamedTuple):
    left: int
    right: int = 0


def attempt(function, *args, **kwargs):
    try:
        print(function(*args, **kwargs))
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


for target in (
    every, search, wrapper, lambda x, y=2: 0, functools.cache(search), Client, Client(""), Empty,
    Client.__init__, Client.connect, Client.parse, Order, functools.partial(search, "q"),
    functools.partial(every, 1, 2, c=3), len, sorted, "".split, str.split, dict, 3,
):
    attempt(signature, target)
print(list(signature(Pair).parameters), signature(wrapper, follow_wrapped=False))
print(signature(every, eval_str=True).parameters["c"], signature(search).parameters)
for parameter in signature(every).parameters.values():
    print(repr(parameter), parameter.kind, repr(parameter.kind), parameter.default, parameter.annotation)
print(signature(every).format(max_width=30), signature(search) == signature(wrapper))
print(inspect.getfullargspec(every))

bound = signature(every).bind(1, 2, 3, 4, d=5, a=6)
print(bound, bound.args, bound.kwargs)
bound = signature(every).bind(1, c=2, d=3)
print(bound.args, bound.kwargs)
bound.apply_defaults()
print(bound.arguments, signature(search).bind_partial(limit=2))
for args, kwargs in [((), {}), ((1, 2, 3), {}), ((1,), {"query": 2}), ((1,), {"other": 2})]:
    attempt(signature(search).bind, *args, **kwargs)
attempt(signature(every).bind, 1)
attempt(signature(every).bind, a=1, d=2)
attempt(signature(lambda a=1, /: 0).bind, a=1)

x = Parameter("x", Parameter.KEYWORD_ONLY, default=1)
print(Signature([x.replace(annotation=int)], return_annotation=None))
attempt(Signature, [x, Parameter("y", Parameter.POSITIONAL_ONLY)])
attempt(Signature, [x, x])
attempt(Parameter, "not valid", Parameter.KEYWORD_ONLY)
attempt(Parameter, "rest", Parameter.VAR_POSITIONAL, default=())
