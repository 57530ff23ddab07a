import errno
from errno import ENOENT

print(repr(OSError(ENOENT, "gone")), repr(OSError(errno.ETIMEDOUT, "slow")), errno.errorcode[13])
print(errno.EWOULDBLOCK == errno.EAGAIN, errno.ENOMSG, errno.ECANCELED, hasattr(errno, "ENOPE"))
