import binascii
import csv
import io
import re
import struct
import unicodedata
from datetime import UTC, date, datetime, time
from decimal import Decimal

ENCODINGS = ["utf-8", "utf-16", "utf-32-be", "cp1252", "unicode_escape", "raw_unicode_escape"]
HANDLERS = ["strict", "replace", "ignore", "backslashreplace", "surrogatepass"]
MOMENT = datetime(2024, 3, 5, 16, 7, 8, 9, UTC)
TIME_FORMATS = ["%Y-%m-%d %H:%M:%S.%f%z", "%d %b %y %I%p", "%G%V%u", "%j %Y %Z", "%U %A %Y"]
DIALECTS = [{}, {"strict": True}, {"escapechar": "\\", "doublequote": False}, {"quoting": 2}]


def one_of(choices, data):
    return choices[len(data) % len(choices)]


def write_time(text):
    written = MOMENT.strftime(text)
    # What else a % may mean is up to CPython's C library.
    return written if re.fullmatch(r"(?:[^%\0]|%%|%[zZ]|%-?[a-yA-DF-NP-Y])*", text) else ""


def read_back(text):
    # CPython's %O directives match no text at all.
    if re.search(r"%[-_^#0-9]*O", text):
        return None
    return datetime.strptime(write_time(text), text)


OF_BYTES = {
    "decode": lambda data: data.decode(one_of(ENCODINGS, data), one_of(HANDLERS, data)),
    "base64": lambda data: binascii.a2b_base64(data, strict_mode=len(data) % 3 == 0),
    "struct": lambda data: struct.unpack_from(data, bytes(range(64))),
}
OF_TEXT = {
    "int": lambda text: int(text, one_of([10, 0, 16], text)),
    "float": float,
    "float.fromhex": float.fromhex,
    "bytes.fromhex": bytes.fromhex,
    "complex": complex,
    "Decimal": Decimal,
    # CPython may take a NUL for the end of the text, and takes 24:00 on day 0 of a month.
    "date": lambda text: date.fromisoformat(text.replace("\0", "")),
    "time": lambda text: time.fromisoformat(text.replace("\0", "")),
    "datetime": lambda text: datetime.fromisoformat(
        re.sub(r"(?s)00(?=.24)", "01", text.replace("\0", ""))
    ),
    "strftime": write_time,
    "strptime": lambda text: datetime.strptime(text, one_of(TIME_FORMATS, text)),
    "both": read_back,
    "csv": lambda text: [*csv.reader(io.StringIO(text, ""), **one_of(DIALECTS, text))],
    "encode": lambda text: text.encode(one_of(ENCODINGS, text), one_of(HANDLERS, text)),
    "normalize": lambda text: unicodedata.normalize(one_of(["NFC", "NFKC", "NFKD"], text), text),
    "case": lambda text: (text.title(), text.swapcase(), text.casefold()),
}


def read_with(readers, data):
    for name, reader in readers.items():
        try:
            outcome = reader(data)
        except (ArithmeticError, ValueError, csv.Error, re.PatternError, struct.error):
            outcome = None
        print(name, ascii((data, outcome)))


def check(data):
    read_with(OF_BYTES, data)
    read_with(OF_TEXT, data.decode(errors="ignore"))
