from graphlib import TopologicalSorter

graph = {"app": ["lib", "cli"], "cli": ["lib"], "docs": [], "lib": ["base"]}
print(list(TopologicalSorter(graph).static_order()))
sorter = TopologicalSorter(graph)
sorter.prepare()
while sorter:
    print(ready := sorter.get_ready())
    sorter.done(*ready)
for attempt in (
    lambda: list(TopologicalSorter({1: [2], 2: [3], 3: [1]}).static_order()),
    lambda: TopologicalSorter().get_ready(),
    lambda: sorter.add("late"),
    lambda: sorter.done("app"),
    lambda: sorter.done("unknown"),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
