import difflib

for attempt in (
    lambda: difflib.get_close_matches("a", [], n=0),
    lambda: difflib.get_close_matches("a", [], cutoff=2),
    lambda: list(difflib.restore([], 3)),
    lambda: list(difflib.unified_diff([1], [2])),
    lambda: list(difflib.context_diff("a", "b")),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
