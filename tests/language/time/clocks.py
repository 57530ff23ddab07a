import time


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


start = time.monotonic()
time.sleep(0.01)
print(time.monotonic() - start >= 0.009, time.time() > 1.6e9)
print([type(clock()) for clock in (time.perf_counter, time.process_time, time.time_ns)])
show(
    lambda: time.sleep(-1),
    lambda: time.sleep("1"),
    lambda: time.get_clock_info("monotonic").monotonic,
)
