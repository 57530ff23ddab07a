import copy
import io


class Packet(bytearray):
    pass


packet = Packet(b"ab")
packet.tags = ["x"]
twin = copy.deepcopy(packet)
twin.append(99)
print(packet, twin, twin.tags, twin.tags is packet.tags, copy.deepcopy([bytearray(b"a")]))
stream = io.StringIO("é\nb")
stream.readline()
print(copy.copy(stream).read(), copy.deepcopy(stream).getvalue(), stream.tell())
