import base64

for name in ["b16", "b32", "b32hex", "b64", "urlsafe_b64", "b85", "z85", "a85"]:
    encode, decode = getattr(base64, name + "encode"), getattr(base64, name + "decode")
    samples = [b"\xfb\xff\xfeabc"[:size] for size in range(7)]
    print(name, [encode(sample) for sample in samples])
    assert all(decode(encode(sample).decode()) == sample for sample in samples)
long = bytes(range(256)) * 30
print(base64.b64decode(base64.b64encode(long), validate=True) == long)
