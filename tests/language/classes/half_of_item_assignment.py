class Stores:
    def __setitem__(self, key, value):
        pass


class Deletes:
    def __delitem__(self, key):
        pass


try:
    del Stores()[0]
except AttributeError as error:
    print(repr(error))
try:
    Deletes()[0] = 1
except AttributeError as error:
    print(repr(error))
