from bisect import bisect, bisect_left, insort, insort_left

items = [1, 2, 2, 5]
print(bisect(items, 2), bisect_left(items, 2), bisect(items, 9, hi=2), bisect(range(10**9), 7, 3))
insort(items, 2.0)
insort_left(items, True)
words = ["a", "ccc"]
insort(words, "bb", key=len)
print(items, words, bisect_left(words, 2, key=len))
for attempt in (
    lambda: bisect([], 1, -1),
    lambda: bisect([1], "a"),
    lambda: bisect([1], 1, 0, 9),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
