import csv


def show(*lines, **options):
    try:
        print(list(csv.reader(lines, **options)))
    except (csv.Error, ValueError) as error:
        print(type(error).__name__, error)


show('\ufeffa,"b ""c"" é"x,d"e\r\n', '"two\r\n', 'lines",\n', "\n", "", " ", '"open')
show("a; b;' c;d'", delimiter=";", quotechar="'", skipinitialspace=True)
show("a\\,b,c\\\n", "d\n", '"e\\"f"', escapechar="\\")
show('a€"b€c"', delimiter="€", quoting=csv.QUOTE_NONE)
for quoting in (csv.QUOTE_NONNUMERIC, csv.QUOTE_STRINGS, csv.QUOTE_NOTNULL):
    show('1,"2",,""', "x", quoting=quoting)
    show('1,"2",,""', quoting=quoting)
show('"a"b', strict=True)
show('"a', strict=True)
show("a\nb")
show(b"a")
print(csv.field_size_limit(3))
show("ééé")
show("abcd")
records = csv.reader(line for line in ['"a\n', 'b"\n', "c\n"])
print([(record, records.line_num) for record in records])
