"""Strategies that more than one file of tests draws from."""

from hypothesis import strategies as st


def joined(*parts):
    """One piece of each part, end to end. A part is a strategy or a list to choose from."""
    strategies = [st.sampled_from(part) if isinstance(part, list) else part for part in parts]
    return st.tuples(*strategies).map("".join)


def strung(pieces, most=8):
    """Some of `pieces`, in any order, end to end."""
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def near(bits, offset, sign):
    return sign * (2**bits + offset)


# Where an integer changes its representation, or stops fitting a float.
EDGES = [30, 31, 32, 52, 53, 60, 61, 62, 63, 64, 127, 128, 1023, 1024]

integers = st.one_of(
    st.integers(-20, 20),
    st.builds(near, st.sampled_from(EDGES), st.integers(-2, 2), st.sampled_from([1, -1])),
    st.integers(),
    st.integers(-(2**400), 2**400),
)
floats = st.one_of(
    st.floats(),
    st.floats(-1000, 1000),
    st.builds(
        lambda units, places: units / 10**places, st.integers(-99999, 99999), st.integers(0, 6)
    ),
)
texts = st.one_of(
    st.text("ab ,\n", max_size=12),
    st.text("aAbB1_-' \t\r\n\x1c\x85éßİΣǅﬁ٣²\u2028日😀", max_size=12),
    st.text(st.characters(), max_size=6),
)
indices = st.one_of(st.none(), st.integers(-9, 9), st.sampled_from([2**63, -(2**63) - 1]))
format_specs = joined(
    ["", "", "<", ">", "^", "=", "*^", "é<", "_="],
    ["", "", "+", "-", " "],
    ["", "", "", "z"],
    ["", "", "#"],
    ["", "", "0"],
    ["", "1", "9", "24"],
    ["", "", ",", "_"],
    ["", "", ".0", ".1", ".2", ".7", ".20", ".6_", ".,"],
)
