from datetime import timedelta


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


span = timedelta(days=1, hours=2, microseconds=3)
show(
    lambda: (span, str(span), -span, str(-span), abs(-span), str(timedelta(2)), timedelta(), bool(timedelta())),
    lambda: (span.days, span.seconds, span.microseconds, span.total_seconds()),
    lambda: (timedelta(weeks=1.5, milliseconds=0.0015), timedelta(minutes=-0.1), timedelta(microseconds=10**19)),
    lambda: [timedelta(microseconds=n + 0.5).microseconds for n in range(4)],
    lambda: (span + span, span - timedelta(3), span * 3, 0.1 * span, span / 2, span / -0.3, span // 7),
    lambda: (span / timedelta(hours=1), span // timedelta(hours=1), divmod(span, timedelta(hours=-5))),
    lambda: (timedelta.max, timedelta.min, timedelta.max // 3, timedelta.max.total_seconds()),
    lambda: (span > timedelta(1), span == 1, hash(timedelta(1)) == hash(timedelta(hours=24))),
    lambda: sum([span, span], timedelta()),
    lambda: timedelta("1"),
    lambda: timedelta(10**9),
    lambda: timedelta(10**30),
    lambda: timedelta(float("nan")),
    lambda: span * float("inf"),
    lambda: span / 0,
    lambda: span % timedelta(),
    lambda: span + 1,
    lambda: span < 1,
    lambda: -timedelta.max,
)
