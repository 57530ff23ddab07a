import inspect
import pprint
import typing
from dataclasses import dataclass
from decimal import Decimal


@dataclass
class Price:
    count: "int"
    amount: "Decimal" = None


print(typing.get_type_hints(Price.__init__), inspect.signature(Price, eval_str=True))
print(Price.__repr__.__qualname__, Price.__repr__.__module__)


@dataclass
class Account:
    name: str
    password: str

    def __repr__(self):
        return f"Account({self.name}, ***)"


class Derived(Price):
    pass


pprint.pprint([Account("a" * 20, "secret"), Derived(10**20)], width=20)
