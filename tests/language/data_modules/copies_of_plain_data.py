from copy import deepcopy

row = [0, 0]
constant = (1, ("a", 2.5))
loop = ([],)
loop[0].append(loop)
original = {"grid": [row, row], constant: constant, "loop": loop, "seen": {9, 1, (2, 3)}}
copied = deepcopy(original)
row[0] = "changed"
original["seen"].clear()
print(copied, copied["grid"][0] is copied["grid"][1], copied[constant] is constant)
print(copied["loop"] is loop, copied["loop"][0][0] is copied["loop"])
print(deepcopy([row], {id(row): "from the memo"}))
