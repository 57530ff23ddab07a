def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


def caught(source):
    try:
        exec(source)
    except BaseException as error:
        return error


show("StopIteration().value, StopIteration(1, 2).value")
show(
    "SystemExit().code, SystemExit(1).code, SystemExit(1, 2).code, caught('raise SystemExit(3)').code"
)
show("caught('absent').name, caught('(1).absent').name, caught('(1).absent').obj")
show(
    "caught('import absent').name, caught('import absent').msg, caught('from abc import absent').name"
)
show(
    "ImportError('a', name='n', path='p').path, NameError('a', name='n').name, AttributeError().obj"
)
show("ImportError(other=1)")
error = caught("x = = 1")
show("error.msg, error.filename, error.lineno, error.offset, str(error)")
show("str(SyntaxError('a')), str(SyntaxError('a', ('d/f.py', 1, 2, 't'))), SyntaxError().lineno")
error.lineno = 9
show("str(error)")
