import uuid

print(uuid.uuid3(uuid.NAMESPACE_DNS, "example.org"), uuid.uuid5(uuid.NAMESPACE_URL, b"a"))
print(uuid.uuid8(1, 2, 3), uuid.uuid1(5, 6).fields[3:], uuid.uuid6(5, 6).fields[3:])
print([make().version for make in (uuid.uuid1, uuid.uuid4, uuid.uuid6, uuid.uuid7)])
print(len({uuid.uuid4() for _ in range(20)}))
ordered = [uuid.uuid7() for _ in range(20)]
print(ordered == sorted(set(ordered)))
