# Strings of the library, with a name and without, keep their ids.
import string

kept = [string.digits, string.capwords.__name__, *vars(string.Template)][:4]
ids = [id(each) for each in kept]
pause(0)
print(ids == [id(each) for each in kept], kept[0] is string.digits)
