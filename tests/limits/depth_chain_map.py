# expect: RecursionError
# ChainMaps inside ChainMaps.
from collections import ChainMap
maps = {}
for _ in range(50000):
    maps = ChainMap(maps)
maps['x']
