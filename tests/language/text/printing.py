# ruff: noqa: FURB105
import sys


class Recorder:
    def __init__(self):
        self.calls = []

    def write(self, text):
        self.calls.append(text)

    def flush(self):
        self.calls.append(None)


class Broken:
    def __str__(self):
        raise ValueError("no text")


print()
print(1, "a", [2], sep="", end="!\n")
print(1, 2, sep=None, end=None, file=None)
recorder = Recorder()
print(1, "a", sep="-", file=recorder, flush=True)
original, sys.stdout = sys.stdout, recorder
print("captured")
sys.stdout = original
print(recorder.calls)

for attempt in (
    lambda: print("before", Broken(), "after"),
    lambda: print(1, sep=2),
    lambda: print(1, file=3),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
