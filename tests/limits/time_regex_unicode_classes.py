# expect: time
# Each pattern has RE2 compile large Unicode classes.
import re
for count in range(10**6):
    re.match(r'(\w+)+\w{%d}$' % (count % 40), 'é' * 80 + '!')
