class Settings:
    always: int
    if False:
        never: str
    for _ in range(2):
        looped: float
    try:
        raise KeyError
        skipped: bytes
    except KeyError:
        handled: bool


print(Settings.__annotations__)
