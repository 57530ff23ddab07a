import contextlib
import io
import sys

with contextlib.redirect_stdout(io.StringIO()):
    del sys.stdout
print("back")
