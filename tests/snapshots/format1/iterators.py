import array
import collections
import itertools as it
import struct

table = {"a": 1, "b": 2, "c": 3}
ordered = collections.OrderedDict(table)
queue = collections.deque("abcde", 4)
views = [table.keys(), table.values(), table.items()]
ordered_views = [ordered.keys(), ordered.values(), ordered.items()]
sources = [
    *([1, 2, 3], (1, 2, 3), range(3), range(2**70, 2**70 + 3), {5, 6, 7}, "abc", "aéc", b"abc"),
    *(bytearray(b"abc"), array.array("h", [1, 2, 3]), queue, ordered, *views),
    *map(reversed, [[1, 2, 3], (1, 2, 3), "aéc", queue, *views]),
    *(enumerate("abc", 5), zip("abc", [1, 2, 3], strict=True), map(abs, [-1, -2, -3])),
    *(filter(None, [1, 0, 2]), it.count(0.5), it.repeat("r", 3), it.chain("ab", [1])),
    *(it.islice([*"abcdef"], 1, None, 2), it.zip_longest("a", "xyz"), it.product("ab", [1, 2])),
    *(it.permutations("abc", 2), it.combinations("abcd", 2), it.cycle("ab"), it.tee("abc")[1]),
    *(it.combinations_with_replacement("ab", 2), it.accumulate([1, 2, 3]), it.pairwise("abc")),
    *(struct.Struct("<h").iter_unpack(b"abcdef"), iter([1, 2, 0].copy().pop, 1)),
]
iterators = [iter(source) for source in sources]
for each in iterators:
    next(each)
ended = iter([1])
list(ended)
packer = struct.Struct(">I")
pause()
for each in iterators:
    print(list(it.islice(each, 3)))
print(ordered_views, list(ended), packer.pack(1))
