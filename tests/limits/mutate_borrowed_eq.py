# expect: ok
# __eq__ is a builtin method that grows the list which count() is walking.
class Growing(list):
    __eq__ = list.extend
data = Growing()
data += [data] * 200
data.count([0] * 10)
assert len(data) == 2200
