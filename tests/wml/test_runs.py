"""Characters, marks and the style hierarchy."""

import pytest

from build_docx import p, r, style, tbl
from docx2md import Profile, Unread
from modelled import read, runs, story, texts
from rendered import warnings

STYLES = (
    style("Loud", "<w:rPr><w:b/></w:rPr>")
    + style("Louder", "<w:rPr><w:b/><w:i/></w:rPr>", based_on="Loud")
    + style("Slanted", "<w:rPr><w:i/></w:rPr>")
    + style("Term", "<w:rPr><w:i/></w:rPr>", kind="character")
    + style("Secret", "<w:rPr><w:vanish/></w:rPr>", kind="character")
    + style("V", name="Verbatim Char", kind="character")
    + style("A", "<w:rPr><w:b/></w:rPr>", based_on="B")
    + style("B", based_on="A")
)
TERM = '<w:rStyle w:val="Term"/>'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (r("all", '<w:b/><w:i/><w:strike/><w:u w:val="single"/>'), [("all", "bold", "italic", "strike", "underline")]),
        (r("10") + r("2", '<w:vertAlign w:val="superscript"/>'), ["10", ("2", "superscript")]),
        (r("CO") + r("2", '<w:vertAlign w:val="subscript"/>'), ["CO", ("2", "subscript")]),
        (r("twice", "<w:dstrike/>"), [("twice", "strike")]),
        (r("a", '<w:b w:val="0"/>') + r("b", '<w:i w:val="off"/><w:u w:val="none"/>'), ["ab"]),
        (r("as Typed", "<w:caps/>"), ["as Typed"]),
        (r("שלום", "<w:rtl/><w:bCs/>") + r(" Latin", "<w:bCs/>"), [("שלום", "bold"), " Latin"]),
        (r("a  b", '<w:rStyle w:val="V"/>'), [("a  b", "code")]),
        ("<w:r><w:t>a</w:t><w:tab/><w:t> b</w:t><w:br/><w:t>c</w:t><w:cr/></w:r>", ["a\t b\nc\n"]),
        ("<w:r><w:t>3</w:t><w:noBreakHyphen/><w:t>5 co</w:t><w:softHyphen/><w:t>op</w:t></w:r>", ["3‑5 coop"]),
        (r("10") + r("4", '<w:position w:val="6"/><w:sz w:val="14"/>'), ["10", ("4", "superscript")]),
        (r("H") + r("2", '<w:position w:val="-4"/><w:sz w:val="14"/>'), ["H", ("2", "subscript")]),
        (r("as large ") + r("and raised", '<w:position w:val="6"/>'), ["as large and raised"]),
        (r("all raised", '<w:position w:val="6"/><w:sz w:val="14"/>'), ["all raised"]),
        (r(",", '<w:rFonts w:ascii="WP TypographicSymbols"/>') + r("5"), ["£5"]),
        ('<w:r><w:sym w:font="WP TypographicSymbols" w:char="0041"/><w:sym w:char="001E"/></w:r>', ["“‑"]),
        (r("one\ntwo"), ["one two"]),
        ('<w:r><w:sym w:font="Wingdings" w:char="F04A"/><w:sym w:font="Symbol" w:char="B3"/></w:r>', ["☺≥"]),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/><w:sym w:font="Webdings" w:char="61"/></w:r>', ["☑✔"]),
        (r("l \uf0b1", '<w:rFonts w:ascii="Symbol"/>'), ["λ ±"]),
        (f"<w:r><w:ruby><w:rubyPr/><w:rt>{r('とうだい')}</w:rt><w:rubyBase>{r('灯台')}</w:rubyBase></w:ruby></w:r>", ["灯台(とうだい)"]),
        (f"<w:smartTag><w:customXml><w:dir><w:bdo>{r('deep')}</w:bdo></w:dir></w:customXml></w:smartTag>", ["deep"]),
        (r("a") + r("b", "<w:vanish/>") + r("c", '<w:rStyle w:val="Secret"/>') + r("d", "<w:webHidden/>"), ["ad"]),
    ],
)  # fmt: skip
def test_runs(content, expected):
    assert read(p(content), styles=STYLES) == [expected]


@pytest.mark.parametrize(
    ("style_id", "content", "expected"),
    [
        ("Louder", r("bold on bold"), [("bold on bold", "bold", "italic")]),
        ("Loud", r("off", '<w:b w:val="false"/>'), ["off"]),
        ("Slanted", r("a ") + r("flips", TERM), [("a ", "italic"), "flips"]),
        ("Slanted", r("direct is absolute", "<w:i/>"), [("direct is absolute", "italic")]),
    ],
)
def test_marks_come_through_styles(style_id, content, expected):
    assert read(p(content, f'<w:pStyle w:val="{style_id}"/>'), styles=STYLES) == [expected]


@pytest.mark.parametrize("order", ["AB", "BA"])
def test_a_cycle_of_styles_is_the_same_wherever_it_is_entered(order):
    body = "".join(p("a", f'<w:pStyle w:val="{id}"/>') for id in order)
    assert read(body, styles=STYLES) == [[("a", "bold")]] * 2


def test_a_run_keeps_its_font_size_and_capitals_and_shares_them_with_its_like():
    small = '<w:rFonts w:ascii="Gill Sans"/><w:sz w:val="9pt"/><w:smallCaps/>'
    (paragraph,) = story(p(r("a", small) + r("b") + r("c", small))).blocks
    first, plain, last = (run.font for run in paragraph.runs)
    assert (first.name, first.half_points, first.capitals) == ("Gill Sans", 18, True)
    assert (plain.half_points, plain.capitals) == (20, False) and last is first


def test_the_default_style_and_document_defaults_apply():
    styles = (
        "<w:docDefaults><w:rPrDefault><w:rPr><w:i/></w:rPr></w:rPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:rPr><w:b/><w:i/></w:rPr></w:style>'
    )
    assert read(p("both"), styles=styles) == [[("both", "bold", "italic")]]


def test_the_paragraph_mark_formats_no_run():
    assert read(p("plain", "<w:rPr><w:b/></w:rPr>")) == [["plain"]]


def test_a_table_style_formats_the_regions_that_are_switched_on():
    regions = (
        '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>'
        '<w:tblStylePr w:type="lastCol"><w:rPr><w:i/></w:rPr></w:tblStylePr>'
        '<w:tblStylePr w:type="lastRow"><w:rPr><w:strike/></w:rPr></w:tblStylePr>'
    )
    look = '<w:tblStyle w:val="T"/><w:tblLook w:val="0120"/>'
    table = tbl(["a", "b"], ["c", "d"], properties=look)
    (found,) = story(table, styles=style("T", regions, kind="table")).blocks
    assert [runs(cell.blocks[0]) for row in found.rows for cell in row.cells] == [
        *([("a", "bold")], [("b", "bold", "italic")], ["c"], [("d", "italic")])
    ]


def test_hidden_text_is_shown_on_request():
    assert texts(p(r("a") + r("b", "<w:vanish/>")), Profile(hidden=True)) == ["ab"]


def test_an_unknown_element_is_reported_and_not_guessed_at():
    body = p(f'{r("a")}<x:new xmlns:x="urn:x">{r("b")}</x:new>')
    assert read(body) == [["a", ("", Unread("new"))]]
    assert warnings(body) == [("unsupported_text", "new")]


def test_a_symbol_with_no_character_is_kept_and_reported():
    body = p('<w:r><w:sym w:font="Runes" w:char="F041"/></w:r>')
    assert texts(body) == ["\uf041"]
    assert warnings(body) == [("unmapped_symbol", "Runes F041")]


@pytest.mark.parametrize(("required", "expected"), [("w14", "new"), ("x", "old"), ("w14 x", "old")])
def test_alternate_content_is_read_once(required, expected):
    body = p(
        f'<mc:AlternateContent xmlns:x="urn:x"><mc:Choice Requires="{required}">{r("new")}</mc:Choice>'
        f"<mc:Fallback>{r('old')}</mc:Fallback></mc:AlternateContent>"
    )
    assert texts(body) == [expected]


def test_a_letter_in_a_font_whose_table_we_lack_is_not_taken_for_that_letter():
    body = p(r("a", '<w:rFonts w:ascii="WP MathA"/>'))
    assert warnings(body) == [("unmapped_symbol", "WP MathA F061")]


def test_an_underline_colour_alone_underlines_nothing():
    assert read(p(r("a", '<w:u w:color="000000"/>'))) == [["a"]]
