import sys


def attempt(error):
    try:
        if error:
            raise error
    except KeyError, IndexError:
        return "lookup"
    except (ValueError, TypeError) as caught:
        return repr(caught)
    except:
        return "other " + type(sys.exception()).__name__
    else:
        return "nothing"


print([attempt(each) for each in (None, KeyError, ValueError(1), SystemExit)], sys.exception())
try:
    try:
        1 / 0
    except ZeroDivisionError as error:
        raise KeyError("k") from None
except KeyError as outer:
    print(repr(outer.__context__), outer.__cause__, outer.__suppress_context__)
print("error" in globals(), "outer" in globals())
try:
    try:
        assert 1 > 2, "message"
    except undefined:
        pass
except NameError as error:
    print(repr(error.__context__))
print(sys.exception())

# ruff: noqa: B018, E722, F841
