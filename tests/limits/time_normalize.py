# expect: time|memory
# Millions of combining marks out of order.
import unicodedata
text = 'a' + '\u0315\u0300' * 2_000_000
while True:
    unicodedata.normalize('NFC', text)
