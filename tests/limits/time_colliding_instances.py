# expect: time
# Every key has the same hash, and guest code compares them.
class Key:
    def __hash__(self):
        return 1
table = dict.fromkeys(Key() for _ in range(10**6))
