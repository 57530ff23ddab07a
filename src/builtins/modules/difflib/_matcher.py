"""Finding what two sequences have in common."""

from collections import Counter, namedtuple

from _classes import generic_alias
from _matching import longest_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

Match = namedtuple("Match", "a b size", module="difflib")

type Opcode = tuple[str, int, int, int, int]

# From this length on, items that make up over 1% of the second sequence start no match.
_AUTOJUNK_LENGTH = 200


class SequenceMatcher:
    """Matches the longest common run of two sequences, and then likewise on either side of it."""

    __module__ = "difflib"

    def __init__(
        self,
        isjunk: Callable | None = None,
        a: Sequence = "",
        b: Sequence = "",
        autojunk: bool = True,
    ) -> None:
        self.isjunk = isjunk
        self.autojunk = autojunk
        self.a = self.b = None
        self.set_seqs(a, b)

    __class_getitem__ = classmethod(generic_alias)

    def set_seqs(self, a: Sequence, b: Sequence) -> None:
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Sequence) -> None:
        if a is not self.a:
            self.a = a
            self.__places = self.__blocks = None

    def set_seq2(self, b: Sequence) -> None:
        """Indexes `b`. To compare one sequence with many, make it the second."""
        if b is self.b:
            return
        self.b = b
        self.__places = self.__blocks = self.__counts = None
        index = {}
        for position, item in enumerate(b):
            index.setdefault(item, []).append(position)
        self.bjunk = set(filter(self.isjunk, index)) if self.isjunk else set()
        self.bpopular = set()
        if self.autojunk and len(b) >= _AUTOJUNK_LENGTH:
            most = len(b) // 100 + 1
            self.bpopular = {item for item in index if len(index[item]) > most} - self.bjunk
        for item in self.bjunk | self.bpopular:
            del index[item]
        self.b2j = index

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        """The first of the longest junk-free runs in both ranges, widened by equal items around it."""
        a, b = self.a, self.b
        ahi = len(a) if ahi is None else ahi
        bhi = len(b) if bhi is None else bhi
        if self.__places is None:
            self.__places = list(map(self.b2j.get, a))
        i, j, size = longest_run(self.__places, alo, ahi, blo, min(bhi, len(b)))
        if not self.bjunk and not self.bpopular:
            return Match(i, j, size)
        for takes_junk in False, True:
            while (
                i > alo
                and j > blo
                and a[i - 1] == b[j - 1]
                and (b[j - 1] in self.bjunk) == takes_junk
            ):
                i, j, size = i - 1, j - 1, size + 1
            room = min(ahi - i, bhi - j)
            while (
                size < room
                and a[i + size] == b[j + size]
                and (b[j + size] in self.bjunk) == takes_junk
            ):
                size += 1
        return Match(i, j, size)

    def get_matching_blocks(self) -> list[Match]:
        """The common runs in order, and last an empty one at the ends of the sequences."""
        if self.__blocks is not None:
            return self.__blocks
        blocks = []
        i = j = 0
        # Matches that are found, but wait for the gap on their left to be searched.
        end = Match(len(self.a), len(self.b), 0)
        waiting = [end]
        while waiting:
            upcoming = waiting[-1]
            if i < upcoming.a and j < upcoming.b:
                found = self.find_longest_match(i, upcoming.a, j, upcoming.b)
                if found.size:
                    waiting.append(found)
                    continue
            block = waiting.pop()
            if blocks and waiting and (block.a, block.b) == (i, j):
                previous = blocks.pop()
                block = Match(previous.a, previous.b, previous.size + block.size)
            blocks.append(block)
            i, j = block.a + block.size, block.b + block.size
        self.__blocks = blocks
        return blocks

    def get_opcodes(self) -> list[Opcode]:
        """The steps (tag, i1, i2, j1, j2) that turn each a[i1:i2] into b[j1:j2]."""
        steps = []
        a_done = b_done = 0
        for i, j, size in self.get_matching_blocks():
            if a_done < i or b_done < j:
                tag = "insert" if a_done == i else "delete" if b_done == j else "replace"
                steps.append((tag, a_done, i, b_done, j))
            a_done, b_done = i + size, j + size
            if size:
                steps.append(("equal", i, a_done, j, b_done))
        return steps

    def get_grouped_opcodes(self, n: int = 3) -> Iterator[list[tuple]]:
        """Yields clusters of changes, each with up to `n` equal items on either side."""
        steps = self.get_opcodes()
        group = []
        for index, step in enumerate(steps):
            tag, i1, i2, j1, j2 = step
            is_first, is_last = index == 0, index == len(steps) - 1
            if tag != "equal" or (i2 - i1 <= 2 * n and not is_first and not is_last):
                group.append(step)
                continue
            context = min(n, i2 - i1)
            if not is_first:
                yield [*group, (tag, i1, i1 + context, j1, j1 + context)]
            group = [] if is_last else [(tag, i2 - context, i2, j2 - context, j2)]
        if group:
            yield group

    def __share(self, common: int) -> float:
        total = len(self.a) + len(self.b)
        return 2.0 * common / total if total else 1.0

    def ratio(self) -> float:
        """The share of all items that are matched, from 0 to 1."""
        return self.__share(sum([block[2] for block in self.get_matching_blocks()]))

    def quick_ratio(self) -> float:
        """An upper bound on `ratio`, which ignores order."""
        if self.__counts is None:
            self.__counts = dict(Counter(iter(self.b)))
        unused = self.__counts.copy()
        common = 0
        for item in self.a:
            if unused.get(item):
                unused[item] -= 1
                common += 1
        return self.__share(common)

    def real_quick_ratio(self) -> float:
        """An upper bound on `ratio`, from the lengths alone."""
        return self.__share(min(len(self.a), len(self.b)))


def ratio_if_at_least(matcher: SequenceMatcher, least: float) -> float:
    """The matcher's ratio, or -1 where a cheap bound shows it to be below `least`."""
    if matcher.real_quick_ratio() < least or matcher.quick_ratio() < least:
        return -1.0
    return matcher.ratio()
