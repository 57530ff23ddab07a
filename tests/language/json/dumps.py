import json

value = {"b": [1, 2.5, None, True, (), {}], "a": {"x": 'é"\\\n\x7f😀'}, "c": -(10**30)}
print(json.dumps(value))
print(json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False))
print(json.dumps(value, separators=(",", ":")), json.dumps([1, [2]], indent="\t"))
print(json.dumps([1, 2], indent=0), json.dumps("\ud800"), json.dumps([1e100, -0.0, 1e-7]))
print(json.dumps([float("nan"), float("inf"), -float("inf")]))
print(json.dumps({1: 0, 2.5: 0, None: 0, False: 0, (1,): 0}, skipkeys=True))
print(json.dumps({(1,): 0}, skipkeys=True, indent=2), json.dumps({10: 0, 9: 0}, sort_keys=True))
