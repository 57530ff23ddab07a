# expect: time|memory
# Four billion rounds of a repeat that matches nothing.
import re
re.match('(?:(?=a)|b){4000000000}c', 'a')
