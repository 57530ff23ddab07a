import sys
import traceback


def inner():
    raise KeyError("k")


def outer():
    try:
        inner()
    except KeyError as error:
        print([frame.name for frame in traceback.extract_stack()], len(traceback.format_stack(limit=1)))
        raise ValueError("v") from error


def show(text):
    """Without the file's path and the marks under a line."""
    lines = [line.rpartition('", ')[2] for line in text.splitlines() if line.strip(" ~^")]
    print(*lines, sep="\n")


print(traceback.format_exc(), end="")
try:
    outer()
except ValueError as error:
    error.add_note("a note")
    show(traceback.format_exc())
    show("".join(traceback.format_exception(*sys.exc_info(), limit=-1, chain=False)))
    show("".join(traceback.TracebackException.from_exception(error, limit=1).format()))
    traceback.print_exception(ValueError, error, None, chain=False, file=sys.stdout)
    print(traceback.format_exception_only(error), len(traceback.format_tb(error.__traceback__)))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    print(frame.lineno, frame.name, frame.line, frame[1:3])
group = ExceptionGroup("g", [KeyError(1), ExceptionGroup("h", [OSError()])])
print(traceback.format_exception_only(group, show_group=True))
traceback.print_exception(group, file=sys.stdout)
print(traceback.format_list([("f.py", 1, "f", "call()")]))
