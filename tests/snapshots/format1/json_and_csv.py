import csv
import hashlib
import io
import json


def lines():
    yield "a;b\n"
    yield '1;"é\n'
    yield json.dumps({"k": ["é", {2}], "z": 1}, default=parse, ensure_ascii=False) + '"\n'


def parse(_):
    return json.loads('{"é": [1, 2.5, {"b": 3}], "c": 4}', parse_float=pause)


digest = hashlib.sha256(b"first")
text, raw = io.StringIO("é\nrest\n"), io.BytesIO(b"abc")
text.readline(), raw.read(1)
print(list(csv.reader(lines(), delimiter=";")))
digest.update(b"second")
print(digest.hexdigest(), text.read(), raw.read())
