import json


class Number(int):
    def __repr__(self):
        return "no"


class Real(float):
    pass


class Word(str):
    pass


class Row(list):
    pass


class Shouting(dict):
    def items(self):
        return [(key.upper(), value) for key, value in super().items()]


print(json.dumps(Row([Number(1), Real(2), Word("w"), Shouting(a={Word("k"): 1, Number(2): 3})])))
print(json.loads(Word("[1]")))
