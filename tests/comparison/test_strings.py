"""The methods of str and bytes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import indices, texts

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32-be", "ascii", "latin-1", "cp1252"]
HANDLERS = ["strict", "ignore", "replace", "backslashreplace", "surrogateescape"]
PLAIN = (
    "capitalize casefold isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric "
    "isprintable isspace istitle isupper lower lstrip rsplit rstrip split splitlines strip "
    "swapcase title upper"
)
SEARCHING = "count endswith find index rfind rindex startswith"
CUTTING = "join lstrip partition removeprefix removesuffix rpartition rsplit rstrip split strip"

both_types = pytest.mark.parametrize(
    "convert", [str, lambda text: text.encode(errors="replace")], ids=["str", "bytes"]
)


@st.composite
def haystack_and_needle(draw):
    text = draw(texts)
    start = draw(st.integers(0, len(text)))
    return text, draw(
        st.sampled_from([text[start : start + 1], text[start : start + 2], "a", ", "])
    )


def calls(names, arguments=""):
    return [f"text.{name}({arguments})" for name in names.split()]


@both_types
@given(text=texts)
def test_without_arguments(same, convert, text):
    same(*calls(PLAIN), "text.splitlines(True)", "repr(text), len(text)", text=convert(text))


@both_types
@given(pair=haystack_and_needle(), start=indices, end=indices)
def test_searching(same, convert, pair, start, end):
    text, part = map(convert, pair)
    same(
        *calls(SEARCHING, "part"),
        *calls(SEARCHING, "part, start, end"),
        "part in text, text < part, text == part, text.startswith((text + part, part))",
        text=text,
        part=part,
        start=start,
        end=end,
    )


@both_types
@given(pair=haystack_and_needle(), count=st.integers(-1, 14))
def test_reshaping(same, convert, pair, count):
    text, part = map(convert, pair)
    same(
        *calls(CUTTING, "part"),
        *calls("split rsplit", "part, count % 3"),
        *calls("split rsplit", "None, count % 3"),
        *calls("center ljust rjust zfill expandtabs", "count"),
        *calls("center ljust rjust", "count, part"),
        "text.replace(part, part[:0]), text.replace(part, text, count % 3), text * count",
        "text.translate(text.maketrans(part, part[::-1]))",
        text=text,
        part=part,
        count=count,
    )


@given(texts, st.binary(max_size=8), st.sampled_from(HANDLERS))
def test_encodings(same, text, data, errors):
    same(
        *[f"text.encode({encoding!r}, errors)" for encoding in ENCODINGS],
        *[f"data.decode({encoding!r}, errors)" for encoding in ENCODINGS],
        text=text,
        data=data,
        errors=errors,
    )
