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
    *("LISTNUM", "AUTONUM", "SEQ a", "DOCPROPERTY", "\\s", "\\r", "\\* roman"),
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


@pytest.mark.parametrize("kind", mutation.FOREIGN)
def test_damage_in_another_format(kind):
    (sample, embed), chance = mutation.FOREIGN[kind], random.Random(kind)
    for _ in range(60):
        data = bytearray(sample)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 1, 4])] = [chance.choice([*sample, 0, 255])]
        mutation.exercise(embed(bytes(data)), selectors=("block", "resource"))
