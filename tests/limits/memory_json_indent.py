# expect: memory
# Each level is indented by 20 MB.
import json
json.dumps([[[[[[1]]]]]], indent=20_000_000)
