# expect: time
# Storing an attribute searches a long mro.
Base = object
for _ in range(1900):
    Base = type('Base', (Base,), {})
item = Base()
item.__dict__
exec('while True:\n' + ' item.x = 1\n' * 10)
