items = [1]
items.append(items)
table = {}
table["table"] = table
table["values"] = table.values()
pair = ([],)
pair[0].append(pair)
print(items, table, pair)


class Broken:
    def __repr__(self):
        raise ValueError("no repr")


holder = [Broken()]
try:
    repr(holder)
except ValueError:
    holder[0] = "printable again"
print(holder)
