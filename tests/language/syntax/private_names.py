class _Base:
    __hidden = 1
    __open__ = 2

    def __method(self, __argument=3):
        self.__field = __argument
        return [self.__field for _ in "a"]

    def call(self):
        return self.__method(), vars(self), dict(__keyword=1)

    class __Nested:
        __deep = 4


print([name for name in vars(_Base) if name.startswith("_Base")], _Base.__open__)
print(_Base().call(), _Base._Base__Nested.__name__, _Base._Base__Nested._Nested__deep)

# ruff: noqa: C408, PYI063
