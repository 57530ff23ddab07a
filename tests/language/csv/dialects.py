import csv


class Pipes(csv.excel):
    delimiter = "|"


csv.register_dialect("pipes", Pipes, quotechar="'")
print(csv.list_dialects(), csv.get_dialect("pipes").delimiter, list(csv.reader(["a|'|'"], "pipes")))
csv.unregister_dialect("pipes")
print(csv.reader([], quotechar=None).dialect.quoting, Pipes().quotechar)
for options in (
    {"dialect": "pipes"},
    {"delimiter": "ab"},
    {"delimiter": None},
    {"quotechar": 1},
    {"quotechar": None, "quoting": csv.QUOTE_ALL},
    {"quoting": 9},
    {"lineterminator": 1},
    {"delimiter": "\n"},
    {"escapechar": ","},
    {"lineterminator": ","},
    {"colour": 1},
):
    try:
        csv.reader([], **options)
    except (csv.Error, TypeError, ValueError) as error:
        print(type(error).__name__, error)
