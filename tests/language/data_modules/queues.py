import queue

for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue, queue.SimpleQueue):
    items = kind()
    for item in (2, 3, 1):
        items.put(item)
    print(items.qsize(), [items.get() for _ in range(3)], items.empty())
bounded = queue.Queue(1)
bounded.put_nowait("only")
for attempt in (
    lambda: bounded.put("more", block=False),
    lambda: queue.Queue().get(timeout=0),
    lambda: queue.Queue().get(timeout=-1),
    lambda: queue.Queue().task_done(),
    lambda: (bounded.shutdown(), print(bounded.get()), bounded.get()),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
