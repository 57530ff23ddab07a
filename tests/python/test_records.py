"""Records whose fields are named like a dict's methods."""

import dataclasses

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


@dataclasses.dataclass
class Order:
    items: list
    keys: int = 1
    values: int = 2
    get: int = 3
    copy: int = 4


SETUP = """
import collections, copy, csv, dataclasses, io, json, pprint, types, urllib.parse

@dataclasses.dataclass
class Box:
    content: object

def written(row):
    out = io.StringIO()
    csv.DictWriter(out, list(row)).writerow(row)
    return out.getvalue()

def matched(subject):
    match subject:
        case {"items": items, **rest}:
            return items, rest

def updated(target, source):
    target.update(source)
    return dict(target)
"""


def test_fields_come_before_methods():
    code = "import copy\norder.items, order.get, copy.deepcopy(order).items"
    assert cloche.run(code, inputs={"order": Order([1])}).unwrap() == ([1], 3, [1])


@pytest.mark.parametrize(
    "use",
    [
        "json.dumps(x)",
        "json.dumps([x], sort_keys=True, indent=1)",
        "copy.copy(x)",
        "copy.deepcopy([x])",
        "pprint.pformat(x)",
        "pprint.pformat(x, width=10, sort_dicts=False)",
        "updated({}, x)",
        "updated(collections.OrderedDict(), x)",
        "updated(collections.UserDict(), x)",
        "updated(collections.Counter(a=1), type(x)(items=2))",
        "collections.ChainMap(x).copy()['items']",
        "dict(x), {**x}, {} | x, dict(**x)",
        "list(types.MappingProxyType(x).items())",
        "dataclasses.asdict(Box(x))",
        "urllib.parse.urlencode(x)",
        "written(x)",
        "matched(x)",
    ],
)
def test_the_library_treats_a_record_as_a_dict(use):
    record, plain = Order([1]), dataclasses.asdict(Order([1]))
    expected = cloche.run(SETUP + use, inputs={"x": plain}).unwrap()
    assert cloche.run(SETUP + use, inputs={"x": record}).unwrap() == expected
