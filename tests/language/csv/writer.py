import csv
import io


class Point:
    def __str__(self):
        return "1,2"


def show(*rows, **options):
    file = io.StringIO()
    try:
        csv.writer(file, **options).writerows(rows)
    except csv.Error as error:
        print(error)
    print(repr(file.getvalue()))


show(["a", 'b"c', "d,é", "e\nf", " g"], (1.5, True, None, Point()), "xy", [""], [], 1)
for quoting in range(6):
    show([1, "1", None, "", b"a"], [None], quoting=quoting)
show(['a,"b\\\n'], quoting=csv.QUOTE_NONE, escapechar="\\")
show(['a"b'], doublequote=False)
show(["", "a"], delimiter=" ", skipinitialspace=True)
show(["a|b", "c"], lineterminator="|")
print(csv.writer(io.StringIO()).writerow(["abc"]))
