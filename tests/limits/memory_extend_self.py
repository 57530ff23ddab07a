# expect: memory
# A list is extended by an iterator over itself.
items = [0]
items.extend(iter(items))
