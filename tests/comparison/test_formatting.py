"""Format specs, `str.format` and the `%` operator."""

from hypothesis import given
from hypothesis import strategies as st
from samples import floats, format_specs, integers, joined, strung, texts

FIELD_PIECES = [*"{}{}{}01:![].ar>5 ", "{}", "{0}", "{name}", "{name[0]}", "{0.real}"]


def presented(types):
    return [f"format(value, spec + {kind!r})" for kind in ["", *types]]


@given(integers | st.booleans(), format_specs)
def test_integers(same, value, spec):
    same(*presented("bcdeEfgnoxX%s"), value=value, spec=spec)


@given(floats, format_specs)
def test_floats(same, value, spec):
    same(*presented("eEfFgGn%d"), "f'{value:{spec}}'", value=value, spec=spec)


@given(floats, floats, format_specs)
def test_complex_numbers(same, real, imaginary, spec):
    formats = [f"format(complex(real, imaginary), spec + {kind!r})" for kind in ["", *"efg%"]]
    same(*formats, real=real, imaginary=imaginary, spec=spec)


@given(texts, joined(["", "<", ">", "^", "*^", "日>", "0"], ["", "3", "16"], ["", ".0", ".4"]))
def test_strings(same, value, spec):
    same(*presented("sd"), "f'{value!r:{spec}} {value!a:{spec}}'", value=value, spec=spec)


@given(strung([*"<^=+ z#0,_.19dfsé"], 5))
def test_malformed_specs(same, spec):
    same(*[f"format({value}, spec)" for value in ("12", "-1.5", "'ab'", "None")], spec=spec)


@given(strung(FIELD_PIECES))
def test_replacement_fields(same, template):
    same("template.format(1, 'b', name=[2.5])", "template.format_map({})", template=template)


@given(
    joined(strung([*"-+ #0"], 3), ["", "2", "12"], ["", ".", ".3", ".15"]),
    st.one_of(integers, floats, texts, st.none()),
)
def test_percent(same, spec, value):
    same(
        *[f"('%' + spec + {kind!r}) % value" for kind in "diouxXeEfgGcsray"], spec=spec, value=value
    )
