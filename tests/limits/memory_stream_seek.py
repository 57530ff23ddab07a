# expect: memory
# A write far past the end of a stream.
import io
stream = io.BytesIO()
stream.seek(10**12)
stream.write(b'a')
