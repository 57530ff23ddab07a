# expect: time
# Each class of an `except` clause is sought along a long mro.
Error = Exception
for _ in range(1900):
    Error = type('Error', (Error,), {})
classes = (Error,) * 10**6
while True:
    try:
        raise Error.__base__
    except classes:
        pass
    except Exception:
        pass
