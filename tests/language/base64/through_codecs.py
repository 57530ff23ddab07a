import codecs

for name in "hex", "base64":
    encoded = codecs.encode(b"cloche", name)
    print(encoded, codecs.decode(encoded, name))
