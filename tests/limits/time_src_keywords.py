# expect: time
# Thousands of keywords are matched with as many parameters.
names = ['a%d' % i for i in range(30000)]
function = eval('lambda ' + ','.join(names) + ': 0')
while True:
    function(**dict.fromkeys(names))
