"""People read the source too, so text is escaped only where it would otherwise be markup."""

import pytest

from build_docx import p, tbl, tc
from rendered import md


@pytest.mark.parametrize(
    "text",
    [
        *("snake_case and __x", "Name: ______ Date: ______", "2 * 3 * 4", "note* and more*"),
        *("[1] and [2, 3] (both)", "C:\\data\\new", "R&D; a < b > c", "It costs $5", "~5 or ~6"),
        *("#hashtag", "3.14 is pi", "-5 degrees", "a | b", "Moody`s", "http://a.org/~b/c_d?e&f"),
    ],
)
def test_harmless_text_is_left_alone(text):
    assert md(p(text)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*3*4", "2\\*3\\*4"),
        ("[a](b) [^1]", "[a]\\(b) \\[^1]"),
        ("<b> &copy;", "&lt;b> \\&copy;"),
        ("$5 or $x$", "\\$5 or \\$x\\$"),
        ("1987. A year", "1987\\. A year"),
        ("# of crates", "\\# of crates"),
        ("[key]: value", "\\[key]: value"),
        ("http://a.org/*b*", "http\\://a.org/\\*b\\*"),
        ("\x9b31m", "&#x9B;31m"),
    ],
)
def test_what_would_be_markup_is_escaped(text, expected):
    assert md(p(text)) == expected


def test_a_space_that_is_trimmed_shields_no_star():
    assert md(tbl([tc(p("*") + p("  *"))])) == "| \\*<br><br>\\* |\n| --- |"
