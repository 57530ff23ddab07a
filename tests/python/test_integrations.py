"""What the adapters do without their frameworks. tests/frameworks has the rest."""

import importlib
import json
import sys
from datetime import date
from decimal import Decimal
from uuid import UUID

import cloche
import pytest
from cloche.integrations._run_code import Spec, Toolbox
from cloche.integrations._shared import Settings
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "adapter, package",
    [
        ("dspy", "dspy"),
        ("langchain", "langchain"),
        ("openai_agents", "agents"),
        ("pydantic_ai", "pydantic_ai"),
        ("smolagents", "smolagents"),
    ],
)
def test_a_missing_framework_names_its_extra(adapter, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=rf"cloche\[{adapter.replace('_', '-')}\]"):
        importlib.import_module(f"cloche.integrations.{adapter}")


def make_toolbox(**options):
    schema = {"properties": {"class": {}, "page-size": {}}}
    return Toolbox([Spec("find-it", "Finds.", schema)], Settings(8000, options))


def test_wrong_options_are_refused_at_once():
    with pytest.raises(TypeError, match="limit"):
        make_toolbox(limit=1)
    with pytest.raises(ValueError, match="preflight"):
        make_toolbox(preflight="all")
    with pytest.raises(TypeError, match="takes its tools from the agent"):
        make_toolbox(tools=[abs])
    with pytest.raises(TypeError, match="max_chars must be an int"):
        Settings(None, {})
    with pytest.raises(ValueError, match="key is empty"):
        Settings(8000, {}, "")


def test_every_session_gets_the_modules_of_an_iterator():
    toolbox = make_toolbox(modules=iter(["math"]))
    assert [toolbox.open().run("import math").ok for _ in range(2)] == [True, True]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(JSON)
def test_a_stored_call_has_the_frameworks_names_and_the_scripts_arguments(value):
    toolbox = make_toolbox()
    session = toolbox.open()
    (call,) = session.run("await find_it(x, page_size=2)", {"x": value}).pending
    request = toolbox.request(*toolbox.open(toolbox.save(session)).pending)
    assert (request.id, request.name) == (call.id, "find-it")
    assert json.loads(request.arguments) == {"class": value, "page-size": 2}


def test_arguments_beyond_json_travel_as_text_or_lists():
    toolbox = make_toolbox()
    result = toolbox.open().run("await find_it(x)", {"x": (date(2030, 1, 2), Decimal("1.5"), {1})})
    assert toolbox.request(*result.pending).arguments == '{"class": ["2030-01-02", "1.5", [1]]}'


def test_they_do_so_also_where_the_schema_has_types():
    text = {"type": "string"}
    properties = {
        "day": text,
        "price": {"anyOf": [{"type": "number"}, text]},
        "ids": {"type": "array", "items": text},
    }
    toolbox = Toolbox([Spec("book", "", {"properties": properties})], Settings(8000, {}))
    inputs = {"x": (date(2030, 1, 2), Decimal("1.50"), {UUID(int=1)})}
    request = toolbox.request(*toolbox.open().run("await book(*x)", inputs).pending)
    assert json.loads(request.arguments) == {
        "day": "2030-01-02",
        "price": "1.50",
        "ids": [str(UUID(int=1))],
    }
    assert "must be str, not int" in toolbox.open().run("await book(1)").error.message


@pytest.mark.parametrize(
    "setup, message",
    [
        ("x = print", "cannot be sent as JSON"),
        ("x = b''", "bytes cannot be sent"),
        ("x = float('nan')", "nan cannot be sent"),
        ("x = {1: 'shown', '1': 'used'}", "the same in JSON"),
        ("x = '\\ud800'", "surrogates"),
        ("x = 10**9000", "digits"),
        ("x = []; x.append(x)", "holds itself"),
        ("x = ['x' * 10**6] * 10**4", "too large"),
        ("x = {}\nfor _ in range(60): x = {1: x, 2: (x,)}", "too large"),
    ],
)
def test_arguments_that_cannot_travel_fail_in_the_script(setup, message):
    result = make_toolbox().open().run(f"{setup}\nawait find_it(x)")
    assert message in result.error.message


@pytest.mark.parametrize("snapshot", ["not base 64", "YWJj", 7])
def test_a_damaged_snapshot_is_named(snapshot):
    with pytest.raises(cloche.SnapshotError):
        make_toolbox().open(snapshot)
