from array import array

numbers = array("h", range(6))
numbers[1:3] = array("h", [-1])
del numbers[::3]
numbers.extend(n for n in (7, 8))
numbers.insert(0, 300)
numbers.reverse()
print(numbers, numbers[::-2], numbers * 2, numbers.tobytes(), numbers.pop(), numbers.index(7), 8 in numbers)
numbers.byteswap()
print(numbers.tolist(), array("f", [0.1]), array("w", "hé"), array("Q", [2**64 - 1]), array("B", b"ab"))
print(array("i", [1]) == array("d", [1.0]), array("l").itemsize, bytes(array("H", [258])))
print(array("b", [1]) != array("b", [1]), array("b", [1]) < array("d", [1, 0]))
for attempt in (
    lambda: array("x"),
    lambda: array("i", "ab"),
    lambda: array("i", b"abc"),
    lambda: array("i", [1.0]),
    lambda: array("b", [128]),
    lambda: array("I", [-1]),
    lambda: array("i")[0],
    lambda: array("i").remove(1),
    lambda: array("i") + [],
    lambda: array("i").extend(array("d")),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
