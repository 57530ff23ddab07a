for limit in (0, 2, 9):
    for n in range(4):
        if n == 1:
            continue
        if n == limit:
            break
        print(n, end=" ")
    else:
        print("exhausted", end=" ")
    n = 0
    while n < 4:
        n += 1
        if n == limit:
            break
    else:
        print("ended", end=" ")
    print(n)
for outer in range(3):
    for inner in ():
        pass
    else:
        if outer == 0:
            continue
        break
print(outer)
while 0:
    print("never")
else:
    print("else")

# ruff: noqa: PLW0120
