def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


show("isinstance(True, int), isinstance(1, (str, (float, (int,)))), isinstance(1, ())")
show("isinstance(None, int | None), isinstance('', int | float), issubclass(bool, int | str)")
show("isinstance(int, type), isinstance(type, object), issubclass(type, object)")
show("isinstance(1, 1)")
show("isinstance(1, (int, 1))")
show("isinstance(1, list[int])")
show("isinstance(1, str | list[int])")
show("issubclass(1, int)")
show("issubclass(int, 1)")
show("callable(len), callable(int), callable(1), callable([].append), callable(lambda: 0)")
