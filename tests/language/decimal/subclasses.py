import copy
from decimal import Decimal


class Money(Decimal):
    def __new__(cls, amount, currency="EUR"):
        self = super().__new__(cls, amount)
        self.currency = currency
        return self

    def __str__(self):
        return f"{self:.2f} {self.currency}"


price = Money("3.5", "USD")
print(price, repr(price), type(price + 1).__name__, price**2, price.sqrt(), price == 3.5)
print(Money.from_float(0.25), price.__reduce__(), copy.deepcopy(price) is price)
