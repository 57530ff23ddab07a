"""The re module, with each of its engines forced and with its own choice of them."""

import re

from hypothesis import given
from hypothesis import strategies as st
from samples import joined, strung

ATOMS = [*"aaabbA1 .é", r"\d", r"\w", r"\W", r"\s", r"\n", "[ab]", "[^a]", "[a-é]", r"[\d\s]"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{,2}?"]
GROUPS = ["(", "(", "(?:", "(?i:"]
BEYOND_RE2 = ["(?=a)", "(?!b)", "(?<=a)", r"(?<!\w)", r"(.)\1", "(a)?(?(1)b|1)", "(?>a*)", "a++"]
SYNTAX = [*"()[]{}|*+?^$\\-,.a1<>=!:#", "(?", "(?P<n>", "(?P=n)", "(?i)", r"\x4", r"\N{", "{2,1}"]
SEARCHES = [
    *[f"spans(re.{name}(pattern, text, flags))" for name in ("search", "match", "fullmatch")],
    "[spans(match) for match in re.finditer(pattern, text, flags)]",
    "re.findall(pattern, text, flags), re.split(pattern, text, flags=flags)",
    r"re.subn(pattern, r'<\g<0>>', text, flags=flags)",
    "spans(re.compile(pattern, flags).search(text, 1, 6))",
    "re.findall(pattern.encode(), text.encode(), flags)",
]


def sequences(terms):
    return st.lists(terms, min_size=1, max_size=3).map("".join)


def grouped(inner):
    branches = st.lists(inner, min_size=1, max_size=3).map("|".join)
    return sequences(inner | joined(GROUPS, branches, [")"], REPEATS))


repeated = joined(ATOMS, REPEATS)
regular = st.recursive(
    sequences(repeated | repeated | st.sampled_from(ANCHORS)), grouped, max_leaves=4
)
subjects = strung([*"aaabbA1 \n"], 10) | strung([*"aabA1 \néÉ٣"], 10)
flags = st.sampled_from([0, 0, re.IGNORECASE, re.MULTILINE, re.DOTALL, re.ASCII]).map(int)


def test_the_engines_are_forced(same, backtracker, automaton):
    """RE2 answers this at once, the backtracker in exponential time, and the mixture between."""
    for engine in (same, backtracker, automaton):
        engine("re.match('(a+)+b', 'ab')")
        engine("re.match('(a+)+b', 'a' * 18 + '!b')")
    assert automaton.steps < same.steps < backtracker.steps


@given(regular, subjects, flags)
def test_regular_patterns(same, backtracker, automaton, pattern, text, flags):
    for engine in (same, backtracker, automaton):
        engine(*SEARCHES, pattern=pattern, text=text, flags=flags)


@given(joined(["", "a", r"\w*"], BEYOND_RE2, regular), subjects, flags)
def test_patterns_that_re2_only_narrows_down(backtracker, automaton, pattern, text, flags):
    for engine in (backtracker, automaton):
        engine(*SEARCHES, pattern=pattern, text=text, flags=flags)


@given(strung(SYNTAX, 6))
def test_malformed_patterns(same, pattern):
    same(
        "re.compile(pattern)",
        "re.compile(pattern, re.X).groups",
        "re.escape(pattern)",
        pattern=pattern,
    )


@given(strung([*"\\\\g<>012nxé", r"\g<n>", r"\g<1>"], 5))
def test_replacements(same, template):
    same("re.sub('(?P<n>a)(b)?', template, 'ab a')", template=template)
