"""Reading and writing delimited text."""

import _csv
from _csv import Parser, format_record, record_of_row, row_of_record

from _classes import generic_alias
from _core import MISSING, state
from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Mapping, Sequence
    from typing import TextIO

    type _DialectChoice = str | Dialect | type[Dialect] | None

__all__ = [
    "QUOTE_ALL",
    "QUOTE_MINIMAL",
    "QUOTE_NONE",
    "QUOTE_NONNUMERIC",
    "QUOTE_NOTNULL",
    "QUOTE_STRINGS",
    "Dialect",
    "DictReader",
    "DictWriter",
    "Error",
    "Sniffer",
    "excel",
    "excel_tab",
    "field_size_limit",
    "get_dialect",
    "list_dialects",
    "reader",
    "register_dialect",
    "unix_dialect",
    "unregister_dialect",
    "writer",
]

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

_OPTIONS = (
    "delimiter",
    "quotechar",
    "escapechar",
    "lineterminator",
    "quoting",
    "doublequote",
    "skipinitialspace",
    "strict",
)
_USUAL_FIELD_LIMIT = 128 * 1024
_NO_LINE = object()


class Error(Exception):
    __module__ = "_csv"


def _checked(dialect: _DialectChoice, overrides: dict) -> _csv.Dialect:
    """`dialect` is a registered name, or any object with some of the options as attributes."""
    if isinstance(dialect, str):
        dialect = get_dialect(dialect)
    if isinstance(dialect, _csv.Dialect) and not overrides:
        return dialect
    for name in overrides:
        if name not in _OPTIONS:
            raise TypeError(f"this function got an unexpected keyword argument {name!r}")
    options = {name: getattr(dialect, name) for name in _OPTIONS if hasattr(dialect, name)}
    return _csv.Dialect(**(options | overrides))


class Dialect:
    """The base of classes whose attributes are a format's options."""

    delimiter = quotechar = escapechar = lineterminator = None
    quoting = doublequote = skipinitialspace = None

    def __init__(self) -> None:
        try:
            _checked(self, {})
        except TypeError as error:
            raise Error(str(error)) from None


class excel(Dialect):
    delimiter = ","
    quotechar = '"'
    lineterminator = "\r\n"
    quoting = QUOTE_MINIMAL
    doublequote = True
    skipinitialspace = False


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(Dialect):
    delimiter = ","
    quotechar = '"'
    lineterminator = "\n"
    quoting = QUOTE_ALL
    doublequote = True
    skipinitialspace = False


_STANDARD_DIALECTS = {
    "excel": _checked(excel, {}),
    "excel-tab": _checked(excel_tab, {}),
    "unix": _checked(unix_dialect, {}),
}


def _dialects() -> dict:
    return state(Dialect).get("registered", _STANDARD_DIALECTS)


def register_dialect(name: str, dialect: _DialectChoice = None, **options: object) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    state(Dialect)["registered"] = _dialects() | {name: _checked(dialect, options)}


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    state(Dialect)["registered"] = {key: value for key, value in _dialects().items() if key != name}


def get_dialect(name: str) -> _csv.Dialect:
    if name not in _dialects():
        raise Error("unknown dialect")
    return _dialects()[name]


def list_dialects() -> list[str]:
    return list(_dialects())


def field_size_limit(new_limit: int = MISSING) -> int:
    """Gives the most characters that a field may have, and then changes that if asked to."""
    settings = state(Dialect)
    old_limit = settings.get("field_limit", _USUAL_FIELD_LIMIT)
    if new_limit is not MISSING:
        if type(new_limit) is not int:
            raise TypeError("limit must be an integer")
        settings["field_limit"] = new_limit
    return old_limit


class reader:
    """An iterator over the records in `lines`, each a list of fields."""

    __module__ = "_csv"

    def __init__(
        self,
        lines: Iterable[str],
        /,
        dialect: _DialectChoice = None,
        **options: object,
    ) -> None:
        self._lines = iter(lines)
        self.dialect = _checked(dialect, options)
        self._parser = Parser(self.dialect)
        self._settings = state(Dialect)

    @property
    def line_num(self) -> int:
        return self._parser.line_count

    def __iter__(self) -> reader:
        return self

    def __next__(self) -> list:
        parser = self._parser
        limit = self._settings.get("field_limit", _USUAL_FIELD_LIMIT)
        while (line := next(self._lines, _NO_LINE)) is not _NO_LINE:
            if (record := parser.feed(line, limit)) is not None:
                return record
        if (record := parser.finish()) is None:
            raise StopIteration
        return record


class writer:
    """Writes records as lines, with one call of `file.write` for each."""

    __module__ = "_csv"

    def __init__(
        self,
        file: TextIO,
        /,
        dialect: _DialectChoice = None,
        **options: object,
    ) -> None:
        self._write = getattr(file, "write", None)
        if not callable(self._write):
            raise TypeError('argument 1 must have a "write" method')
        self.dialect = _checked(dialect, options)

    def writerow(self, row: Iterable, /) -> object:
        if type(row) is not list:
            try:
                values = iter(row)
            except TypeError:
                raise Error(f"iterable expected, not {type(row).__name__}") from None
            row = list(values)
        return self._write(format_record(self.dialect, row))

    def writerows(self, rows: Iterable[Iterable], /) -> None:
        for row in rows:
            self.writerow(row)


def _reusable(names: Iterable | None) -> Sequence | None:
    return list(names) if names is not None and iter(names) is names else names


class DictReader:
    """An iterator over records as dicts. Without `fieldnames`, the first record has the keys."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(
        self,
        f: Iterable[str],
        fieldnames: Iterable | None = None,
        restkey: Hashable = None,
        restval: object = None,
        dialect: _DialectChoice = "excel",
        *args: object,
        **kwds: object,
    ) -> None:
        self._fieldnames = _reusable(fieldnames)
        self.restkey = restkey
        self.restval = restval
        self.dialect = dialect
        self.reader = reader(f, dialect, *args, **kwds)

    @property
    def line_num(self) -> int:
        return self.reader.line_num

    @property
    def fieldnames(self) -> Sequence | None:
        if self._fieldnames is None:
            self._fieldnames = next(self.reader, None)
        return self._fieldnames

    @fieldnames.setter
    def fieldnames(self, names: Iterable | None) -> None:
        self._fieldnames = names

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict:
        names = self.fieldnames
        while not (record := next(self.reader)):
            pass
        if (row := row_of_record(names, record)) is not None:
            return row
        row = dict(zip(names, record))
        if len(record) > len(names):
            row[self.restkey] = record[len(names) :]
        elif len(record) < len(names):
            row.update(dict.fromkeys(names[len(record) :], self.restval))
        return row


class DictWriter:
    """Writes dicts as records, with their values in the order of `fieldnames`."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(
        self,
        f: TextIO,
        fieldnames: Iterable,
        restval: object = "",
        extrasaction: str = "raise",
        dialect: _DialectChoice = "excel",
        *args: object,
        **kwds: object,
    ) -> None:
        self.fieldnames = _reusable(fieldnames)
        self.restval = restval
        self.extrasaction = extrasaction.lower()
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.writer = writer(f, dialect, *args, **kwds)

    def writeheader(self) -> object:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Mapping) -> object:
        if (record := record_of_row(self.fieldnames, rowdict)) is not None:
            return self.writer.writerow(record)
        if self.extrasaction == "raise" and (
            extras := method_of(rowdict, "keys")() - self.fieldnames
        ):
            listed = ", ".join(map(repr, extras))
            raise ValueError(f"dict contains fields not in fieldnames: {listed}")
        get = method_of(rowdict, "get")
        return self.writer.writerow([get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Iterable[Mapping]) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)


class Sniffer:
    """Guesses a format from a sample of text."""

    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: str | None = None) -> type[Dialect]:
        from _prelude.csv_sniffing import guess_options

        options = guess_options(sample, delimiters, self.preferred)
        if not options["delimiter"]:
            raise Error("Could not determine delimiter")
        fixed = {"__module__": "csv", "lineterminator": "\r\n", "quoting": QUOTE_MINIMAL}
        return type("dialect", (Dialect,), fixed | options)

    def has_header(self, sample: str) -> bool:
        from io import StringIO

        from _prelude.csv_sniffing import first_is_header

        return first_is_header(reader(StringIO(sample), self.sniff(sample)))
