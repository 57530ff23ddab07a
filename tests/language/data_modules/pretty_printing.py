import pprint
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque

record = {"name": "word " * 9, "ids": list(range(14)), 5: {(1,), None}, "raw": bytes(range(14))}
for options in ({}, {"width": 30, "compact": True}, {"indent": 3, "width": 50}, {"depth": 1}):
    pprint.pprint([record], **options)
counts = {"alpha": 1, "beta": 2, "gamma": 3}
for value in (OrderedDict(counts), Counter(counts), defaultdict(int, counts), deque(counts, 5)):
    pprint.pprint(value, width=20)
pprint.pprint([ChainMap(counts, {}), UserList(counts), frozenset(counts)], width=20)
pprint.pp({"b": 10**6, "a": ()}, underscore_numbers=True)
pprint.pprint("one line\nand then a much longer one", width=20)
record["self"] = record
print(pprint.isrecursive(record), pprint.isreadable([1]), pprint.isreadable([len]))
