# expect: time
# Two keywords with many removed entries between them.
table = {'a': 1} | dict.fromkeys(range(500000)) | {'b': 2}
for key in range(500000):
    del table[key]
while True:
    str.maketrans(table)
