# expect: memory
# Text that grows twentyfold as values.
import json
json.loads('[' + '{"a":[]},' * 2_000_000 + '0]')
