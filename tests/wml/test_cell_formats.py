"""Number formats that mix their kinds of token."""

import pytest

from docx2md.wml.objects.cell_formats import shown


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (1234, "#,##0.00 CHF", "1,234.00 CHF"),
        (45000, '[$-411]ggge"年"m"月"d"日"', "2023-03-15"),
        (61.25 / 86400, "mm:ss.00", "01:01.25"),
    ],
)
def test_no_part_of_the_value_is_lost(number, code, text):
    assert shown(number, code, 1900) == text
