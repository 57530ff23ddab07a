"""Topological sorting."""

from _classes import generic_alias
from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterator

__all__ = ["CycleError", "TopologicalSorter"]


class CycleError(ValueError):
    """The graph has a cycle. args[1] lists its nodes, each before one that depends on it."""


class TopologicalSorter:
    """Hands out the nodes of a graph, each after all that it depends on."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(self, graph: dict | None = None) -> None:
        self._dependents: dict[object, list] = {}
        self._waiting_for: dict[object, int] = {}
        self._ready: list | None = None
        self._handed_out: set = set()
        self._done: set = set()
        for node, predecessors in method_of({} if graph is None else graph, "items")():
            self.add(node, *predecessors)

    def add(self, node: Hashable, *predecessors: Hashable) -> None:
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        self._dependents.setdefault(node, [])
        self._waiting_for[node] = self._waiting_for.get(node, 0) + len(predecessors)
        for predecessor in predecessors:
            self._dependents.setdefault(predecessor, []).append(node)

    def prepare(self) -> None:
        """Ends the adding. After a CycleError, nodes outside the cycle can still be had."""
        if self._handed_out:
            raise ValueError("cannot prepare() after starting sort")
        self._ready = [node for node in self._dependents if not self._waiting_for.get(node)]
        if cycle := self._find_cycle():
            raise CycleError("nodes are in a cycle", cycle)

    def get_ready(self) -> tuple:
        self._check_prepared()
        nodes, self._ready = tuple(self._ready), []
        self._handed_out.update(nodes)
        return nodes

    def done(self, *nodes: Hashable) -> None:
        self._check_prepared()
        for node in nodes:
            if node not in self._dependents:
                raise ValueError(f"node {node!r} was not added using add()")
            if node not in self._handed_out:
                raise ValueError(f"node {node!r} was not passed out (still not ready)")
            if node in self._done:
                raise ValueError(f"node {node!r} was already marked done")
            self._done.add(node)
            for dependent in self._dependents[node]:
                self._waiting_for[dependent] -= 1
                if self._waiting_for[dependent] == 0:
                    self._ready.append(dependent)

    def is_active(self) -> bool:
        self._check_prepared()
        return bool(self._ready) or len(self._done) < len(self._handed_out)

    def __bool__(self) -> bool:
        return self.is_active()

    def static_order(self) -> Iterator:
        self.prepare()
        while nodes := self.get_ready():
            yield from nodes
            self.done(*nodes)

    def _check_prepared(self) -> None:
        if self._ready is None:
            raise ValueError("prepare() must be called first")

    def _find_cycle(self) -> list | None:
        """A depth-first search. `path` maps each node on the way to its unvisited dependents."""
        finished = set()
        for root, dependents in self._dependents.items():
            path = {} if root in finished else {root: iter(dependents)}
            while path:
                for node in next(reversed(path.values())):
                    if node in path:
                        nodes = list(path)
                        return [*nodes[nodes.index(node) :], node]
                    if node not in finished:
                        path[node] = iter(self._dependents[node])
                        break
                else:
                    finished.add(path.popitem()[0])
        return None
