import csv
import io

rows = csv.DictReader(io.StringIO("a,b\r\n1,2\r\n\r\n3\r\n4,5,6\r\n"), restval="?")
print(rows.fieldnames, list(rows), rows.line_num, list(csv.DictReader([])))
print(list(csv.DictReader(["1\t2"], iter("x"), restkey="rest", dialect="excel-tab")))
file = io.StringIO()
writer = csv.DictWriter(file, ["a", "b"], restval="-", dialect=csv.unix_dialect)
writer.writeheader()
writer.writerows([{"b": 1}, {"a": None, "b": 2}])
csv.DictWriter(file, ["a"], extrasaction="ignore").writerow({"a": 1, "z": 2})
print(repr(file.getvalue()))
for attempt in (lambda: writer.writerow({"z": 1}), lambda: csv.DictWriter(file, [], "", "x")):
    try:
        attempt()
    except ValueError as error:
        print(error)
