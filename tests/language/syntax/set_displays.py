print({3, 2, 1}, {8, 16, 0, 24}, {100, 1, 33, 65, 17, 9}, {1.5, -2, 64, 32, 7, 15, 23})
print({40, 8, 16, 24, 32, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 136, 144, 152, 160})
print([n for n in {8, 16, 0, 24, 32}], [n for n in {8, 0}], {8, 0})
for _ in range(2):
    fresh = {1, 2, 3}
    print(fresh)
    fresh.add(4)
try:
    print([] in {1, 2, 3})
except TypeError as error:
    print(error)

# ruff: noqa: PLC0208
