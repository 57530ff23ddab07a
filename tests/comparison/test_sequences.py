"""Slicing and sorting."""

from hypothesis import given
from hypothesis import strategies as st
from samples import floats, indices, integers, texts

SEQUENCES = [
    "text",
    "list(text)",
    "tuple(text)",
    "text.encode(errors='replace')",
    "range(3, 40, 4)",
]
MUTABLE = ["list(range(size))", "bytearray(range(size))"]
SORTS = [
    "sorted(items)",
    "sorted(items, reverse=True)",
    "sorted(items, key=lambda item: len(repr(item)))",
    "then(items, lambda items: items.sort(key=repr, reverse=True))",
    "min(items), max(items)",
]


@given(texts, indices, indices, indices)
def test_reading_slices(same, text, i, j, k):
    subscripts = ["i", "i:", ":j", "i:j", "::k", "i:j:k"]
    same(
        *[f"{sequence}[{subscript}]" for sequence in SEQUENCES for subscript in subscripts],
        "slice(i, j, k).indices(len(text))",
        text=text,
        i=i,
        j=j,
        k=k,
    )


@given(st.integers(0, 9), st.tuples(indices, indices, indices), st.integers(0, 4))
def test_changing_slices(same, size, bounds, count):
    changes = [
        "operator.setitem(items, slice(*bounds), [99] * count)",
        "operator.setitem(items, slice(*bounds), items[slice(*bounds)][::-1])",
        "operator.setitem(items, slice(*bounds[:2]), items)",
        "operator.delitem(items, slice(*bounds))",
        "items.insert(bounds[0], 99)",
        "items.pop(bounds[0])",
    ]
    same(
        *[f"then({items}, lambda items: {change})" for items in MUTABLE for change in changes],
        size=size,
        bounds=bounds,
        count=count,
    )


@given(
    st.one_of(
        st.lists(integers),
        st.lists(floats | integers | st.booleans(), max_size=20),
        st.lists(texts),
        st.lists(st.tuples(st.integers(0, 2), texts)),
    )
)
def test_sorting(same, items):
    same(*SORTS, items=items)


@given(st.lists(st.sampled_from([1, 2.5, "a", None, (1, "a"), (1, 2), [0], b"a"]), max_size=6))
def test_sorting_what_has_no_order(same, items):
    same(*SORTS, items=items)


@given(st.randoms(use_true_random=True), st.integers(60, 400), st.integers(2, 500))
def test_long_sorts_are_stable(same, random, size, spread):
    keys = [random.randrange(spread) for _ in range(size)]
    cut = random.randrange(size)
    keys[:cut] = sorted(keys[:cut], reverse=spread % 2 == 0)
    same(
        "sorted(range(len(keys)), key=keys.__getitem__)",
        "sorted(range(len(keys)), key=lambda at: (keys[at] / 2,), reverse=True)",
        "sorted(range(len(keys)), key=lambda at: str(keys[at]))",
        keys=keys,
    )
