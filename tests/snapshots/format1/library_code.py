import collections
import dataclasses
import enum
import functools
import operator
import types


class Colour(enum.Enum):
    RED = 1


@functools.total_ordering
@dataclasses.dataclass(frozen=True)
class Job:
    name: str
    colour: Colour = Colour.RED

    def __post_init__(self):
        if self.name == "slow":
            pause()

    def __lt__(self, other):
        return self.name < other.name


@functools.lru_cache(maxsize=2)
def make(name):
    return Job(name)


Point = collections.namedtuple("Point", "x y")
power = functools.partial(pow, functools.Placeholder, 2)
getters = [operator.itemgetter(1), operator.attrgetter("x.real"), operator.methodcaller("index", 4)]
groups = collections.defaultdict(list, a=[1])
others = [int | None, types.MappingProxyType({"k": 1}), types.ModuleType("own")]
source = compile("6 * 7", "<text>", "eval")
jobs = functools.reduce(lambda made, name: [*made, make(name)], ["quick", "slow", "quick"], [])
print(jobs, make.cache_info(), jobs[0] <= jobs[1], Colour(1))
print([get(Point(3, 4)) for get in getters], power(5), groups["b"], others, eval(source))
