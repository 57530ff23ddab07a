import json

print(json.loads(' {"a": [1, -0, 2.50, 1E+2, null, true, false], "b": {}, "a": []}\r\n'))
print(json.loads("[123456789012345678901234567890, -999999999999999999, 1e999, NaN, -Infinity]"))
print(ascii(json.loads(r'"é\u00e9\ud83d\ude00\ud800\u0041\/\b\n"')))
print(repr(json.loads('"a\tb"', strict=False)))
first, second = json.loads('[{"some key": 1}, {"some key": 2}]')
print(next(iter(first)) is next(iter(second)))
for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-le"):
    print(json.loads('["é"]'.encode(encoding)), json.loads(bytearray("1", encoding)))
