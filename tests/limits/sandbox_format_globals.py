# expect: AttributeError
# A format string reaches for a library function's globals.
import json
'{0.__globals__}'.format(json.dumps)
