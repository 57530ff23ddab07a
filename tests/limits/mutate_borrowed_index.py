# expect: IndexError
# __index__ is a builtin method that shrinks the list which is being indexed.
class Shrinking(list):
    __index__ = list.pop
data = Shrinking([2, 2, 2])
data[data]
