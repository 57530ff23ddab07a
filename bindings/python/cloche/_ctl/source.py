"""A cell's code and inputs, from arguments, files and stdin."""

import codecs
import json
import os
import re
import sys
from typing import Any

from cloche._ctl.options import Options

_SCRIPT_PATH = re.compile(r"[^\n=()#'\"]*\.py")
_CODING = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)


def decode(data: bytes, name: str) -> str:
    """Heeds a byte-order mark, the zero bytes of UTF-16 and UTF-32, or a coding comment."""
    encoding: str = json.detect_encoding(data)
    if encoding == "utf-8" and (declared := _CODING.match(data)):
        encoding = re.sub(r"-(unix|dos|mac)$", "", declared[1].decode())
    try:
        if codecs.lookup(encoding).name in ("utf-16", "utf-32") and b"\0" not in data:
            encoding = "utf-8"  # a comment that was read as ASCII is wrong about that
        return data.decode(encoding)
    except LookupError:
        raise ValueError(f"{name} declares the unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        line = len(re.split(r"\r\n?|\n", before))
        raise ValueError(
            f"line {line} of {name} is not {encoding.upper().removesuffix('-SIG')}: save it as"
            ' UTF-8, or name its encoding in a first line such as "# coding: cp1252"'
        ) from None


def read_code(options: Options) -> str:
    code, path = options.code, options.file
    if code is not None and path is not None:
        raise ValueError("give the code or --file, not both")
    if code and _SCRIPT_PATH.fullmatch(code) and (" " not in code or os.path.exists(code)):
        code, path = None, code
    if code is not None and code != "-":
        try:
            return os.fsencode(code).decode()
        except UnicodeDecodeError:
            return decode(os.fsencode(code), "the code")
    if path is not None and path != "-":
        with open(path, "rb") as file:
            return decode(file.read(), path)
    if sys.stdin is None or (code is None and path is None and sys.stdin.isatty()):
        raise ValueError("give the code as an argument, in a file or on stdin")
    return decode(sys.stdin.buffer.read(), "stdin")


def read_inputs(options: Options) -> dict[str, Any]:
    inputs = {}
    for each in options.input or ():
        name, _, text = each.partition("=")
        try:
            inputs[name] = json.loads(text)
        except (ValueError, RecursionError) as error:
            wanted = "NAME=JSON, with strings in double quotes"
            raise ValueError(f"--input {name} needs {wanted}: {error}") from None
    return inputs
