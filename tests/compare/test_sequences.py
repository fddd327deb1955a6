"""What two sequences, or two texts, have in common."""

import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docx2md.compare import sequences, words


def is_common(pairs, a, b):
    return all(a[i] == b[j] for i, j in pairs) and all(
        i < k and j < m for (i, j), (k, m) in pairwise(pairs)
    )


@given(st.text("abc", max_size=30), st.text("abc", max_size=30))
def test_short_sequences_get_a_longest_common_subsequence(a, b):
    row = [0] * (len(b) + 1)
    for x in a:
        above, row = row, [0]
        for j, y in enumerate(b):
            row.append(above[j] + 1 if x == y else max(above[j + 1], row[j]))
    pairs = sequences.common(a, b)
    assert is_common(pairs, a, b) and len(pairs) == row[-1]


@pytest.mark.parametrize("kinds", [1, 3, 500, 10**6])
def test_long_sequences_lose_little_to_scattered_edits(kinds):
    choose = random.Random(kinds)
    a = [choose.randrange(kinds) for _ in range(9000)]
    b = [item for at, item in enumerate([-1, *a, -2]) if at % 100 != 7]
    pairs = sequences.common(a, b)
    assert is_common(pairs, a, b) and len(pairs) >= len(b) - 10


@given(*[st.text("ab ,\t漢字é1.", max_size=40)] * 2)
def test_the_words_join_to_each_text(before, after):
    found = words.compare(before, after)
    assert "".join(text for kind, text in found if kind != "inserted") == before
    assert "".join(text for kind, text in found if kind != "deleted") == after


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        ("pay 1,000.50 now.", "pay 1,000.75 now.", ["1,000.50", "1,000.75"]),
        ("港务费在三十日内支付。", "港务费在六十日内支付。", ["三", "六"]),
        ("बंदरगाह शुल्क देय", "बंदरगाह किराया देय", ["शुल्क", "किराया"]),
        (
            "one two the three four",
            "five six the seven eight",
            ["one two the three four", "five six the seven eight"],
        ),
    ],
)
def test_what_counts_as_a_word(before, after, marked):
    assert [text for kind, text in words.compare(before, after) if kind != "same"] == marked
