# expect: time|RecursionError
# Abstract classes that register each other, in layers.
import abc
layer = []
for _ in range(60):
    below, layer = layer, [abc.ABCMeta('A', (), {}) for _ in range(2)]
    for cls in layer:
        for other in below:
            cls.register(other)
while True:
    isinstance(type('B', (), {})(), layer[0])
