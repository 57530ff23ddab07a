# Rows follow the field names, whatever the order and kind of their keys.
import csv
import io

out = io.StringIO()
writer = csv.DictWriter(out, ("a", "b"), restval="-", lineterminator="\n")
writer.writerows([{"a": 1, "b": 2}, {"b": 2, "a": 1}, {"b": 2}])
try:
    writer.writerow({"a": 1, "c": 3})
except ValueError as error:
    print(error)
csv.DictWriter(out, ["a", "a"], extrasaction="ignore").writerow({"a": 1, "b": 2})
csv.DictWriter(out, [1, "b"]).writerow({1.0: "x", "b": "y"})
print(repr(out.getvalue()))

for names in (["a", "b"], ("a", "a"), ["a", 2], "ab", ["a"], ["a", "b", "c"]):
    print(list(csv.DictReader(["1,2"], names)))
