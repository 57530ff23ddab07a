class Ranked:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return (pause(self.rank) if self.rank == 1 else self.rank) < other.rank


def key(word):
    ranks = [Ranked(3), Ranked(1), Ranked(2)]
    ranks.sort()
    return len(word) * ranks[0].rank


words = ["ccc", "a", "bb"]
words.sort(key=key)
print(words)
