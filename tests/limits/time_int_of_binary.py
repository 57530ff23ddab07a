# expect: time
# Bytes that turn out not to be ASCII only at their end.
data = b'1' * 20_000_000 + b'\xff'
while True:
    try:
        int(data)
    except ValueError:
        pass
