# expect: ok|RuntimeError
# `default` empties the containers that are being written.
import json
inner = {str(i): object() for i in range(1000)}
outer = [inner] * 1000
json.dumps(outer, default=lambda value: (inner.clear(), outer.clear(), 0)[2])
