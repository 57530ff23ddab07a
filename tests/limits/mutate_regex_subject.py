# expect: ok|BufferError
# A replacement function shrinks the subject.
import re
subject = bytearray(b'a' * 10**5)
re.sub(b'a', lambda match: (subject.clear(), match[0])[1], subject)
