"""The csv module."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import strung

PIECES = [*'ab1,,;""\' \\\n\r\té', "\r\n", '""', "2.5"]
NEWLINES = ["\n", "\r\n", "\r"]
TABLE = 'name,city,note\n"Doe, Zoë",Köln,"said ""hi""\nand left"\n\nAl,,3.5,extra\nBo\n'

dialects = st.fixed_dictionaries(
    {},
    optional={
        "delimiter": st.sampled_from(";\t é"),
        "quotechar": st.sampled_from(["'", None]),
        "escapechar": st.just("\\"),
        "doublequote": st.just(False),
        "skipinitialspace": st.just(True),
        "lineterminator": st.just("\n"),
        "quoting": st.integers(0, 5),
        "strict": st.just(True),
    },
)
cells = st.sampled_from(["", "id", "12", "1,5", "a; b", "O'Neil", 'say "hi"', '5"', "two\nlines"])
fields = st.one_of(strung(PIECES, 3), st.sampled_from([None, 1, 2.5, True]))


@given(strung(PIECES, 16), dialects)
def test_reading(same, text, dialect):
    sources = ["io.StringIO(text, newline='')", "io.StringIO(text)", "text.splitlines()", "[text]"]
    same(
        *[f"list(csv.reader({source}, **dialect))" for source in sources],
        "[(row, rows.line_num) for rows in [csv.DictReader(io.StringIO(text), **dialect)]"
        " for row in rows]",
        text=text,
        dialect=dialect,
    )


@given(st.lists(st.lists(fields, max_size=3), max_size=3), dialects)
def test_writing(same, rows, dialect):
    same(
        "then(io.StringIO(), lambda file: csv.writer(file, **dialect).writerows(rows)).getvalue()",
        rows=rows,
        dialect=dialect,
    )


@given(
    st.lists(st.tuples(cells, cells, cells), min_size=2, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(NEWLINES),
)
def test_sniffing(same, rows, delimiter, newline):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=newline).writerows(rows)
    options = "'delimiter', 'quotechar', 'doublequote', 'skipinitialspace'"
    same(
        f"operator.attrgetter({options})(csv.Sniffer().sniff(text))",
        "csv.Sniffer().has_header(text)",
        text=file.getvalue(),
    )


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("newline", NEWLINES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(same, encoding, newline, delimiter):
    sources = [
        "io.TextIOWrapper(io.BytesIO(data), encoding, newline='')",
        "io.TextIOWrapper(io.BytesIO(data), encoding)",
        "io.StringIO(data.decode())",
        "io.StringIO(data.decode(encoding).rstrip(), newline='')",
        "data.decode(encoding).splitlines()",
        "io.BytesIO(data)",
    ]
    same(
        *[f"list(csv.DictReader({source}, delimiter=delimiter))" for source in sources],
        "list(csv.reader(io.StringIO(data.decode(encoding), newline='')))",
        "csv.Sniffer().sniff(data.decode(encoding)).delimiter",
        "csv.Sniffer().has_header(data.decode(encoding))",
        data=TABLE.replace(",", delimiter).replace("\n", newline).encode(encoding),
        encoding=encoding,
        delimiter=delimiter,
    )
