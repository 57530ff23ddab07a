import contextlib
import io


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


@contextlib.contextmanager
def tag(name, swallow=()):
    print("<", name)
    try:
        yield name
    except swallow as error:
        print("swallowed", repr(error))
    finally:
        print(">", name)

@contextlib.contextmanager
def yielding(times):
    yield from range(times)

@tag("decorated")
def work():
    return 1

def use(manager, error=None):
    with manager as value:
        if error:
            raise error
        return value

def fail(error):
    raise error

print(work(), work(), tag.__name__)
for error in (None, KeyError(1), ValueError(2), StopIteration(3)):
    attempt(lambda: use(tag("a", KeyError), error))
attempt(lambda: use(yielding(0)))
attempt(lambda: use(yielding(2)))
attempt(lambda: use(contextlib.suppress(KeyError), KeyError()))
attempt(lambda: use(contextlib.suppress(KeyError), ExceptionGroup("g", [KeyError(), OSError()])))
attempt(lambda: use(contextlib.nullcontext(4)))
with contextlib.redirect_stdout(io.StringIO()) as captured, contextlib.closing(io.StringIO()) as file:
    print("hidden")
print(repr(captured.getvalue()), file.closed, isinstance(tag("x"), contextlib.AbstractContextManager))
try:
    with contextlib.ExitStack() as stack:
        stack.callback(fail, OSError("last"))
        stack.enter_context(tag("outer"))
        stack.callback(fail, KeyError("first"))
        attempt(lambda: stack.enter_context(3))
        raise ValueError("body")
except OSError as error:
    print(repr(error), repr(error.__context__), repr(error.__context__.__context__))
with contextlib.ExitStack() as stack:
    stack.callback(print, "kept")
    kept = stack.pop_all()
    stack.push(lambda *details: True)
    raise ValueError
kept.close()
