import json


class Encoder(json.JSONEncoder):
    def __init__(self, *, tag="set", **options):
        super().__init__(**options)
        self.tag = tag

    def default(self, o):
        return {self.tag: sorted(o)} if isinstance(o, set) else super().default(o)


class Decoder(json.JSONDecoder):
    def __init__(self, **options):
        super().__init__(object_hook=lambda item: set(item["set"]), **options)


class File:
    text = ""

    def write(self, piece):
        self.text += piece

    def read(self):
        return self.text


print(json.dumps([{2, 1}], cls=Encoder, tag="items", indent=1))
file = File()
json.dump([{2, 1}], file, cls=Encoder)
print(file.text, json.load(file, cls=Decoder), "".join(Encoder().iterencode({1})))
print(json.JSONDecoder().raw_decode('é {"a": "é"} rest', 2), json.JSONDecoder().decode(" 1 "))
for attempt in (lambda: Encoder().encode(b""), lambda: Decoder().decode("1 x")):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(error)
