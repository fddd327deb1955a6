"""A short, seeded run of what evidence/fuzz.py does at length."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mutation
from build_docx import docx, field, p, zipped

SEED = mutation.seed()
WHOLE = zipped(SEED)


@pytest.mark.parametrize("seed", range(4))
def test_mutated_xml(seed):
    chance = random.Random(seed)
    for _ in range(40):
        data = mutation.mutate(SEED, chance, wild=seed % 2)
        mutation.exercise(data, wild=seed % 2, profile=mutation.any_profile(chance))


@given(
    st.lists(st.tuples(st.integers(0, len(WHOLE) - 1), st.integers(0, 255)), max_size=4),
    st.integers(0, 3000),
)
def test_damaged_bytes_under_salvage(changes, cut):
    data = bytearray(WHOLE)
    for at, value in changes:
        data[at] = value
    mutation.exercise(bytes(data[: len(data) - cut]), salvage=True, selectors=("text", "part"))


WORDS = [
    "HYPERLINK",
    "REF",
    "EQ",
    "SYMBOL",
    "MACROBUTTON",
    *'\\"(),; -9f',
    "\\l",
    "\\h",
    "\\f(",
    "\\a\\co",
    "\\b\\lc",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1).map("".join))
def test_field_codes(code):
    mutation.exercise(docx(p(field(code))), selectors=("field",))
