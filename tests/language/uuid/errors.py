import uuid

for attempt in (
    lambda: uuid.UUID(),
    lambda: uuid.UUID("abc"),
    lambda: uuid.UUID(bytes=b""),
    lambda: uuid.UUID(int=-1),
    lambda: uuid.UUID(int=1, version=9),
    lambda: uuid.UUID(fields=(1, 1, 1, 256, 1, 1)),
    lambda: setattr(uuid.UUID(int=1), "int", 2),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
