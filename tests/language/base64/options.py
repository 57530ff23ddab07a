import base64
import io

print(base64.b64encode(b"\xfb\xff", b"*$"), base64.b64decode("*$8=", "*$"))
print(base64.b32decode("me01mmmm", casefold=True, map01="L"))
print(base64.b16decode("ff", casefold=True), base64.b85encode(b"a", pad=True))
framed = base64.a85encode(b"\0\0\0\0    cloche", foldspaces=True, wrapcol=5, adobe=True)
print(framed, base64.a85decode(framed, foldspaces=True, adobe=True))
print(base64.encodebytes(bytes(60)), base64.decodebytes(b"YQ==\n"))
out = io.BytesIO()
base64.encode(io.BytesIO(b"stream"), out)
print(out.getvalue())
