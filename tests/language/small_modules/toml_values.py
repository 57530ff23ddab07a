import io
import tomllib
from decimal import Decimal

TEXT = r'''
# Settings
title = "caf\u00e9 \"one\"\t\U0001F600"   # trailing
'raw key' = 'C:\temp'
numbers = [1_000, -0, 0xFF, 0o17, 0b11, 1.50, -2e-3, 6.0E+2, inf, -inf, nan,
  # a comment between items
  true, [], [{ a.b = 1, c = "x" }],
]
poem = """
one \
    two "quoted"
"""
when = [1979-05-27T07:32:00Z, 1979-05-27 00:32:00.9999999-07:00, 2024-02-29t01:02:03, 2024-01-31, 07:32:00.5]

[server . "east.1"]
limits.cpu = 2
limits.memory = 4

[server]
name = "main"

[[jobs]]
[jobs.retry]
times = 1

[[jobs]]
[jobs.retry]
times = 2
[[jobs.steps]]
'''
for key, value in tomllib.loads(TEXT).items():
    print(key, repr(value))
print(tomllib.load(io.BytesIO(b"a = 1.10\r\nb = '''\r\nx\r\n'''''"), parse_float=Decimal))
try:
    tomllib.loads("a = 1\nb = ?")
except tomllib.TOMLDecodeError as error:
    print(vars(error))
