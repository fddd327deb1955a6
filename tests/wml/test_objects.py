"""Embedded equations, workbooks and documents are read. Any other object leaves its name."""

import pytest

import docx2md
from build_docx import docx, p, r, run
from build_objects import Mtef, compound, embedding, old_workbook, workbook
from docx2md import Equation, Limits, Unread
from docx2md.wml.objects.cell_formats import shown
from modelled import read, story, texts
from rendered import md, warnings

OLD, NEW = Mtef(3), Mtef(5)


def equation(mtef, content):
    return embedding("Equation.3", compound("Equation Native", mtef.native(content)))


@pytest.mark.parametrize(
    ("mtef", "content", "latex"),
    [
        (OLD, OLD.template(14, 0, "a", "π") + OLD.template(13, 1, "x", "3"), r"\frac{a}{\pi}\sqrt[3]{x}"),
        (NEW, NEW.template(11, 0, "a", "π") + NEW.template(10, 0, "x", ""), r"\frac{a}{\pi}\sqrt{x}"),
        (OLD, OLD.chars("x") + OLD.template(15, 2, "i", "2") + OLD.template(15, 0, "", "3"), "{x_{i}^{2}}^{3}"),
        (NEW, NEW.template(29, 1, "6", "14") + NEW.chars("C") + NEW.template(27, 0, "n", ""), "{}_{6}^{14}C_{n}"),
        (OLD, OLD.template(1, 0, OLD.matrix("1", OLD.chars("B", embellishment=5) + OLD.chars("A"), "3", "4")),
         r"\left(\begin{matrix} 1 & B'A \\ 3 & 4 \end{matrix}\right)"),
        (NEW, NEW.template(2, 1, NEW.chars("v", embellishment=11)), r"\left\{\vec{v}\right."),
        (OLD, OLD.template(29, 1, "k", "k=1", "n"), r"\sum_{k=1}^{n} k"),
        (NEW, NEW.template(15, 0x31, "x", "0", "1") + NEW.template(16, 0, "k", "", ""), r"\int_{0}^{1} x\sum k"),
        (NEW, NEW.template(23, 0, NEW.chars("lim", 2), "n→∞", "") + NEW.chars("sin", 2) + NEW.chars("x"),
         r"\lim_{n\rightarrow\infty}\sin x"),
        (NEW, NEW.chars("if 5% {", 1) + NEW.chars("\uf091\uef04R", 7), r"\text{if 5}\%\text{ }\{\mathbb{R}\ \mathbf{R}"),
        (OLD, OLD.template(41, 0, "a+b", "2"), r"\left(a+b\right)/{2}"),
    ],
)  # fmt: skip
def test_an_equation_is_latex_in_place_of_its_picture(mtef, content, latex):
    assert read(**equation(mtef, content)) == [[(latex, Equation(False, 0))]]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (compound("Equation Native", OLD.native(OLD.template(99, 0, "a"))), "unknown template 99"),
        (compound("Equation Native", NEW.native(NEW.chars("\ue123"))), "private character E123"),
        (
            compound("Equation Native", OLD.native(OLD.chars("a") + b"\0" + OLD.chars("b"))),
            "past its end",
        ),
        (compound("Equation Native", OLD.native(b"\x01" * 99)), "nests too deeply"),
        (compound("Other", b""), "holds no equation"),
        (compound("Equation Native", b"")[:600], "damaged"),
    ],
    ids=range(6),
)
def test_an_equation_that_would_lack_something_is_not_guessed_at(data, reason):
    parts = embedding("Equation.3", data)
    assert md(**parts) == "[Object: Equation.3]"
    ((kind, detail),) = warnings(**parts)
    assert kind == "unread_object" and reason in detail


def grid(parts):
    (table,) = story(id="drawing:1", **parts).blocks
    return [[(cell.column, cell.text) for cell in row.cells] for row in table.rows]


def test_a_workbook_is_the_range_that_it_shows_of_its_active_sheet():
    rows = (
        '<row r="1"><c r="A1"><v>1</v></c></row>'
        '<row r="2"><c r="B2" t="s"><v>0</v></c><c><v>7</v></c><c t="inlineStr"><is><t>Due</t></is></c></row>'
        '<row r="3" hidden="1"><c r="B3"><v>3</v></c></row>'
        '<row r="4"><c r="B4" s="1"><f>1/8</f><v>0.125</v></c><c r="D4" s="2"><v>45292</v></c><c r="E4"><v>5</v></c></row>'
    )
    data = workbook(
        rows,
        book='<oleSize ref="B2:D4"/>',
        sheet='<cols><col min="3" max="3" hidden="1"/></cols>',
        formats=["0.0%", "d mmm yyyy"],
        strings=["Share"],
    )
    expected = [[(0, "Share"), (1, "Due")], [(0, "12.5%"), (1, "1 Jan 2024")]]
    assert grid(embedding("Excel.Sheet.12", data)) == expected
    assert grid(embedding("Excel.Sheet.12", compound("Package", data))) == expected


def test_a_workbook_of_excel_97():
    data = old_workbook(("Hake", "General"), (0.25, "0%"), (45292, "yyyy/mm/dd"), (True, "General"))
    assert grid(embedding("Excel.Sheet.8", data)) == [
        [*enumerate(["Hake", "25%", "2024/01/01", "TRUE"])]
    ]


@pytest.mark.parametrize(
    ("number", "code", "expected"),
    [
        (4.4000000000000004, "General", "4.4"), (2.5, "0", "3"), (0.5, "#.##", ".5"), (7, "000", "007"),
        (1234567.891, "#,##0.00", "1,234,567.89"), (1234567, '0.0,," m"', "1.2 m"), (12345, "0.00E+00", "1.23E+04"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"), (-5, '"£"0.00', "-£5.00"), (0, '0;-0;"nil"', "nil"),
        (5, "[$€-407]\\ 0", "€ 5"), (0.07, "0%", "7%"), (1.5, "# ?/?", "1 1/2"), (5, "[>9]0.0;0.00", "5.00"),
        (45292.75, "dddd, mmmm d", "Monday, January 1"), (45292.76, "h:mm AM/PM", "6:14 PM"),
        (1.5, "[h]:mm", "36:00"), (1, "yy-mm-dd", "00-01-01"), (1e20, "yyyy", "1E+20"), (3, '0" days"', "3 days"),
    ],
)  # fmt: skip
def test_a_number_is_shown_in_its_format(number, code, expected):
    assert shown(number, code, 1900).text == expected


def test_a_document_is_read_between_the_halves_of_its_paragraph():
    inner = docx(p("One") + p("Two"))
    parts = embedding("Word.Document.12", inner, before=r("a"), after=r("b"))
    assert texts(**parts) == ["a", "One", "Two", "b"]


@pytest.mark.parametrize(
    ("program", "data", "aspect", "name"),
    [
        ("Visio.Drawing.15", b"x", "Content", "Visio.Drawing.15"),
        ("Word.Document.12", docx(p("unseen")), "Icon", "Word.Document.12"),
        ("Word.Document.8", compound("WordDocument", b""), "Content", "Word.Document.8"),
        ("Excel.Sheet.12", b"PK\x03\x04 cut", "Content", "Excel.Sheet.12"),
        ("Package", compound("\x01Ole10Native", b"....\2\0tides.pdf\0"), "Icon", "tides.pdf"),
    ],
    ids=range(5),
)
def test_any_other_object_leaves_its_name_a_warning_and_a_finding(program, data, aspect, name):
    parts = embedding(program, data, aspect)
    assert read(**parts)[0][-1] == ("", Unread(name, "word/held.bin"))
    assert md(**parts) == f"[Object: {name}]" and md(profile="miku", **parts) == ""
    assert [reason for reason, _ in warnings(**parts)] == ["unread_object"]
    assert "not_read" in [finding.kind for finding in docx2md.open(docx(**parts)).audit().findings]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<w:subDoc r:id="a"/>', "subdocument"),
        ('<w:r><w:contentPart r:id="a"/></w:r>', "ink"),
        (
            '<w:r><w:drawing><a:graphicData uri="urn:x/model3d"><a:new/></a:graphicData></w:drawing></w:r>',
            "model3d",
        ),
    ],
)
def test_so_does_whatever_else_shows_but_is_not_read(content, name):
    assert md(p(content)) == f"[Object: {name}]"
    assert warnings(p(content)) == [("unread_object", name)]


@pytest.mark.parametrize(
    ("program", "data", "limits"),
    [
        ("Excel.Sheet.12", workbook("<row><c><v>1</v></c><c><v>2</v></c></row>"), Limits(grid_positions=1)),
        ("Excel.Sheet.12", workbook('<row><c t="s"><v>0</v></c></row>' * 9, strings=["x" * 99]), Limits(repeated_bytes=200)),
        ("Excel.Sheet.12", workbook(" " * 9000), Limits(part_bytes=5000)),
        ("Word.Document.12", docx(p("a")), Limits(embedding_depth=0)),
        ("Equation.3", compound("Equation Native", bytes(9000)), Limits(part_bytes=5000)),
    ],
    ids=range(5),
)  # fmt: skip
def test_the_limits_hold_inside_an_object(program, data, limits):
    with pytest.raises(docx2md.ResourceLimit):
        docx2md.open(docx(**embedding(program, data)), limits=limits).markdown()


def test_the_notice_counts_the_pictures_that_were_left_out(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(**embedding("PBrush", b"")))
    assert run("a.docx", cwd=tmp_path).stderr.endswith("left out: 1 picture (--assets-dir)\n")
    assert run("a.docx", "--assets-dir", "img", cwd=tmp_path).stderr == ""
