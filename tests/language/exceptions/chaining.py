# ruff: noqa: B018
def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


def caught(cause):
    try:
        try:
            1 / 0
        except ZeroDivisionError:
            if cause == "implicit":
                raise KeyError
            raise KeyError from cause
    except KeyError as error:
        return error


for cause in ("implicit", None, ValueError("why")):
    failure = caught(cause)
    print(repr(failure.__context__), repr(failure.__cause__), failure.__suppress_context__)
show("failure.__traceback__.tb_lineno, failure.__traceback__.tb_next")
show("failure.with_traceback(None).__traceback__")
show("setattr(failure, '__cause__', 1)")
show("setattr(failure, '__context__', 1)")
show("failure.with_traceback(1)")
show(
    "hasattr(failure, '__notes__'), failure.add_note('a'), failure.add_note('b'), failure.__notes__"
)
show("failure.add_note(1)")
