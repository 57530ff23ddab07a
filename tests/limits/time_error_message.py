# expect: time
# The report of an error calls a __str__ that never returns.
class Error(Exception):
    def __str__(self):
        while True:
            pass
raise Error
