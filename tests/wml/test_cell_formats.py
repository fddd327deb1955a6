"""The values of workbooks and charts are those that their formats show."""

import sys

import pytest

from build_docx import docx, p, part, run
from build_objects import embedding, workbook
from docx2md.wml.objects.cell_formats import BUILT_IN, shown
from rendered import md


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (1234, "#,##0.00 CHF", "1,234.00 CHF"),
        (-0.001, "0.00", "0.00"),
        (0.3, "[hh]:mm", "07:12"),
        (1234.5, "G/標準", "1234.5"),
        (45292, "yyyy/m/d(aaa)", "2024/1/1(Mon)"),
        (1 / 3, "General", "0.333333333"),
        (123456789012, "General", "1.23457E+11"),
        (0.25, "[Red][<0]0%;0%", "25%"),
        (-0.25, "[Red][<0]0%;0%", "25%"),
        (-5, "[>100]0.0;0", "-5"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (123456789, "000-00-0000", "123-45-6789"),
        (12345, "##0.0E+0", "12.3E+3"),
        (0.000999999, "0.00E+00", "1.00E-03"),
        (0.3, "?/8", "2/8"),
        (2.999, "# ?/?", "3"),
        (3.14159, "# ??/??", "3 14/99"),
        (-1234.5, BUILT_IN[43], "(1,234.50)"),
        (0, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$-"),
        ("a", '0;0;0;"<"@">"', "<a>"),
        (5, "@", "5"),
        (45000, '[$-411]ggge"年"m"月"d"日"', "2023-03-15"),
        (61.25 / 86400, "mm:ss.00", "01:01.25"),
    ],
)
def test_a_value_is_shown_as_excel_shows_it(number, code, text):
    assert shown(number, code, 1900).text == text


def test_a_workbook_may_count_its_days_from_1904():
    def first_day(book):
        cells = workbook('<row><c s="1"><v>1</v></c></row>', formats=["yyyy-mm-dd"], book=book)
        return md(**embedding("Excel.Sheet.12", cells)).split()[1]

    assert (first_day(""), first_day('<workbookPr date1904="1"/>')) == ("1900-01-01", "1904-01-02")


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a limit on memory")
def test_a_few_cells_of_a_large_sheet_take_little_memory(tmp_path):
    import resource

    rows = "<row><c><v>7</v></c></row>" + f"<row>{'<c><v>1</v></c>' * 50}</row>" * 20_000
    parts = embedding("Excel.Sheet.12", workbook(rows, book='<oleSize ref="A1"/>'))
    (tmp_path / "a.docx").write_bytes(docx(**parts))
    done = run(
        tmp_path / "a.docx",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (150 << 20,) * 2),
    )
    assert done.stdout.startswith("| 7 |"), done.stderr


@pytest.mark.parametrize(
    ("code", "value", "axis", "text"),
    [
        ("mmm", 45292, "", "Jan"),
        ("h:mm", 0.375, "", "9:00"),
        ("0%", 0.25, "", "25%"),
        ("m/d/yyyy", 45292, "", "2024-01-01"),
        ("General", 45292, '<c:numFmt formatCode="mmm-yy" sourceLinked="0"/>', "Jan-24"),
    ],
)
def test_a_chart_has_the_same_formats(code, value, axis, text):
    cache = f'<c:numCache><c:formatCode>{code}</c:formatCode><c:pt idx="0"><c:v>{value}</c:v></c:pt></c:numCache>'
    area = (
        f"<c:barChart><c:ser><c:cat>{cache}</c:cat></c:ser></c:barChart><c:dateAx>{axis}</c:dateAx>"
    )
    chart = part("c:chartSpace", f"<c:chart><c:plotArea>{area}</c:plotArea></c:chart>")
    body = p('<w:r><w:drawing><c:chart r:id="c"/></w:drawing></w:r>')
    assert f"| {text} |" in md(body, rels=[("c", "chart", "c.xml")], extra={"word/c.xml": chart})
