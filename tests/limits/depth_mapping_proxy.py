# expect: RecursionError
# 300,000 proxies, each over the last.
import types
proxy = {1: 2}
for _ in range(300000):
    proxy = types.MappingProxyType(proxy)
proxy[1]
