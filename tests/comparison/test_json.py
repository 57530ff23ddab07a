"""The json module."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import floats, integers, strung, texts

TOKENS = [
    *'[]{},:"\\ \n-.e01',
    '"a"',
    '"a":',
    "true",
    "null",
    "NaN",
    "\\u00e9",
    "\\ud83d",
    "é",
    "\t",
]
DOCUMENT = '{\n  "name": "Zoë",\n  "note": "two\\r\\nlines",\n  "total": [1.50, 2e3]\n}\n'

scalars = st.one_of(st.none(), st.booleans(), integers, floats, texts)


def documents(keys):
    return st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
        max_leaves=8,
    )


@given(
    documents(texts | st.sampled_from([1, 2.5, None, True, (1,), b""])),
    st.fixed_dictionaries(
        {},
        optional={
            "indent": st.sampled_from([0, 2, "\t"]),
            "separators": st.just((",", ":")),
            "sort_keys": st.just(True),
            "skipkeys": st.just(True),
            "ensure_ascii": st.just(False),
            "allow_nan": st.just(False),
        },
    ),
)
def test_writing(same, value, options):
    same("json.dumps(value, **options)", "json.dumps([value, {1j}])", value=value, options=options)


@given(documents(texts), st.booleans(), st.integers(0, 30), st.sampled_from(TOKENS))
def test_reading_whole_and_damaged(same, value, escape, at, token):
    same(
        "json.loads(text)",
        "json.loads(text, object_pairs_hook=list, parse_float=Decimal, parse_constant=str)",
        "json.loads(text[:at])",
        "json.loads(text[:at] + token + text[at:])",
        "json.loads(text[:at] + text[at + 1:])",
        text=json.dumps(value, ensure_ascii=escape),
        at=at,
        token=token,
    )


@given(strung(TOKENS))
def test_reading_anything(same, text):
    same(
        *["json.loads(text)", "json.loads(f'[{text}]')", "json.JSONDecoder().raw_decode(text)"],
        *["json.loads(f'\"{text}\"')", "json.loads(f'\"{text}\"', strict=False)"],
        text=text,
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_as_people_save_them(same, encoding, newline):
    same(
        "json.loads(data)",
        "json.load(io.BytesIO(data))",
        "json.loads(data.decode())",
        "json.load(io.TextIOWrapper(io.BytesIO(data), encoding))",
        "json.loads(data.decode(encoding).replace(']', ',]'))",
        "json.loads(data.decode(encoding) * 2)",
        data=DOCUMENT.replace("\n", newline).encode(encoding),
        encoding=encoding,
    )
