import warnings


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def old():
    warnings.warn("old", DeprecationWarning, stacklevel=2)

@warnings.deprecated("use new")
def legacy():
    return 1

@warnings.deprecated("use New")
class Legacy:
    pass

for action in ("default", "always", "once", "ignore"):
    with warnings.catch_warnings(record=True, action=action) as log:
        for _ in range(2):
            old()
        old()
    print(action, [(each.category.__name__, str(each.message), each.lineno) for each in log])
with warnings.catch_warnings():
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", message="HARM")
    warnings.warn("harmless")
    for action in (lambda: warnings.warn("x"), lambda: warnings.warn(FutureWarning(1)), legacy, Legacy):
        attempt(action)
attempt(lambda: warnings.warn("x", ValueError))
attempt(lambda: warnings.simplefilter("loud"))
print(warnings.formatwarning("text", UserWarning, "f.py", 3, " call() "), legacy.__deprecated__)
warnings.showwarning = lambda message, category, *place: print("shown", message, category)
warnings.warn("replaced")
warnings.warn("quiet", PendingDeprecationWarning)
