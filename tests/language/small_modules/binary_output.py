import sys

sys.stdout.buffer.write("naïve\n".encode())
sys.stdout.buffer.writelines([b"a", bytearray(b"b\n")])
sys.stdout.buffer.flush()
try:
    sys.stdout.buffer.write("text")
except TypeError as error:
    print(error, __doc__)
