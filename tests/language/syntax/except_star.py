def group():
    inner = ExceptionGroup("inner", [KeyError(2), ValueError(3)])
    return ExceptionGroup("outer", [ValueError(1), inner, OSError(4)])


def run(error, action):
    try:
        try:
            raise error
        except* ValueError as values:
            print("values", repr(values))
            if action == "reraise":
                raise
            if action == "new":
                raise TypeError("new")
        except* KeyError, OSError:
            print("others")
            if action == "reraise":
                raise
        finally:
            print("finally")
    except Exception as left:
        print("left", repr(left))


for action in ("handle", "reraise", "new"):
    run(group(), action)
    run(ValueError(0), action)
run(IndexError(0), "handle")
run(ExceptionGroup("mixed", [IndexError(0), ValueError(1)]), "new")
try:
    try:
        raise group()
    except* ExceptionGroup:
        pass
except TypeError as error:
    print(error)

