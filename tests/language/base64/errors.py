import base64

for attempt in (
    lambda: base64.b64encode("a"),
    lambda: base64.b64decode(1),
    lambda: base64.b64decode("Y Q==", validate=True),
    lambda: base64.b32encode("a"),
    lambda: base64.b32decode("A"),
    lambda: base64.b32decode("a======="),
    lambda: base64.b16decode("ff"),
    lambda: base64.b85decode("a a"),
    lambda: base64.z85decode("#####"),
    lambda: base64.a85decode("a", adobe=True),
    lambda: base64.a85decode("az"),
    lambda: base64.a85decode("uuuuu"),
    lambda: base64.encodebytes("a"),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
