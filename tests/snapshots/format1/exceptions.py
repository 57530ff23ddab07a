import contextlib
import traceback


class RefusedError(ValueError):
    pass


@contextlib.contextmanager
def guarded():
    try:
        yield
    finally:
        print("leaving", pause("now"))


def fail():
    try:
        {}["key"]
    except KeyError as error:
        raise RefusedError("no", 2) from error


try:
    try:
        raise ExceptionGroup("both", [TypeError("t"), OSError(2, "gone")])
    except* TypeError:
        with guarded():
            fail()
except ExceptionGroup as group:
    refused = group.exceptions[0]
    print(repr(group), repr(refused.__cause__))
    print([(frame.name, frame.lineno) for frame in traceback.extract_tb(refused.__traceback__)])
