"""Characters, marks and the style hierarchy."""

import pytest

from build_docx import p, r, style, tbl
from docx2md import Profile
from rendered import md, warnings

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
    ("runs", "expected"),
    [
        (r("all", '<w:b/><w:i/><w:strike/><w:u w:val="single"/>'), "***~~<ins>all</ins>~~***"),
        (r("10") + r("2", '<w:vertAlign w:val="superscript"/>'), "10<sup>2</sup>"),
        (r("CO") + r("2", '<w:vertAlign w:val="subscript"/>'), "CO<sub>2</sub>"),
        (r("twice", "<w:dstrike/>"), "~~twice~~"),
        (r("a", '<w:b w:val="0"/>') + r("b", '<w:i w:val="off"/><w:u w:val="none"/>'), "ab"),
        (r("har", "<w:b/>") + "<w:proofErr/><w:r/>" + r("bour", "<w:b/>"), "**harbour**"),
        (r("a") + r(" b\xa0", "<w:b/>") + r("c"), "a **b**\xa0c"),
        (r("a", "<w:b/>") + r(" ") + r("b", "<w:b/>"), "**a b**"),
        (r("a ", "<w:b/>") + r("b", "<w:b/><w:i/>") + r(" c", "<w:b/>"), "**a *b* c**"),
        (r("「港」", "<w:b/>") + r("です"), "<strong>「港」</strong>です"),
        (r("as Typed", "<w:caps/>"), "as Typed"),
        (r("שלום", "<w:rtl/><w:bCs/>") + r(" Latin", "<w:bCs/>"), "**שלום** Latin"),
        (r("a  `b`", '<w:rStyle w:val="V"/>'), "`` a  `b` ``"),
        ("<w:r><w:tab/><w:t>a</w:t><w:tab/><w:t> b</w:t><w:br/><w:t>c</w:t><w:cr/></w:r>", "a b<br>c"),
        ("<w:r><w:t>3</w:t><w:noBreakHyphen/><w:t>5 co</w:t><w:softHyphen/><w:t>op</w:t></w:r>", "3‑5 coop"),
        (r("one\ntwo"), "one two"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F04A"/><w:sym w:font="Symbol" w:char="B3"/></w:r>', "☺≥"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/><w:sym w:font="Webdings" w:char="61"/></w:r>', "☑✔"),
        (r("l \uf0b1", '<w:rFonts w:ascii="Symbol"/>'), "λ ±"),
        (f"<w:r><w:ruby><w:rubyPr/><w:rt>{r('とうだい')}</w:rt><w:rubyBase>{r('灯台')}</w:rubyBase></w:ruby></w:r>", "灯台(とうだい)"),
        (f"<w:smartTag><w:customXml><w:dir><w:bdo>{r('deep')}</w:bdo></w:dir></w:customXml></w:smartTag>", "deep"),
        (r("a") + r("b", "<w:vanish/>") + r("c", '<w:rStyle w:val="Secret"/>') + r("d", "<w:webHidden/>"), "ad"),
    ],
)  # fmt: skip
def test_runs(runs, expected):
    assert md(p(runs), styles=STYLES) == expected


@pytest.mark.parametrize(
    ("style_id", "runs", "expected"),
    [
        ("Louder", r("bold on bold"), "***bold on bold***"),
        ("Loud", r("off", '<w:b w:val="false"/>'), "off"),
        ("Slanted", r("a ") + r("flips", TERM), "*a* flips"),
        ("Slanted", r("direct is absolute", "<w:i/>"), "*direct is absolute*"),
        ("A", r("a cycle is cut"), "**a cycle is cut**"),
    ],
)
def test_marks_come_through_styles(style_id, runs, expected):
    assert md(p(runs, f'<w:pStyle w:val="{style_id}"/>'), styles=STYLES) == expected


def test_the_default_style_and_document_defaults_apply():
    styles = (
        "<w:docDefaults><w:rPrDefault><w:rPr><w:i/></w:rPr></w:rPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:rPr><w:b/><w:i/></w:rPr></w:style>'
    )
    assert md(p("both"), styles=styles) == "***both***"


def test_the_paragraph_mark_formats_no_run():
    assert md(p("plain", "<w:rPr><w:b/></w:rPr>")) == "plain"


def test_a_table_style_formats_the_regions_that_are_switched_on():
    regions = (
        '<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>'
        '<w:tblStylePr w:type="lastCol"><w:rPr><w:i/></w:rPr></w:tblStylePr>'
        '<w:tblStylePr w:type="lastRow"><w:rPr><w:strike/></w:rPr></w:tblStylePr>'
    )
    look = '<w:tblStyle w:val="T"/><w:tblLook w:val="0120"/>'
    table = tbl(["a", "b"], ["c", "d"], properties=look)
    assert md(table, styles=style("T", regions, kind="table")) == (
        "| **a** | ***b*** |\n| --- | --- |\n| c | *d* |"
    )


def test_hidden_text_is_shown_on_request():
    assert md(p(r("a") + r("b", "<w:vanish/>")), Profile(hidden=True)) == "ab"


def test_an_unknown_element_is_reported_and_not_guessed_at():
    body = p(f'{r("a")}<x:new xmlns:x="urn:x">{r("b")}</x:new>')
    assert md(body) == "a"
    assert warnings(body) == [("unsupported_text", "new")]


def test_a_symbol_with_no_character_is_kept_and_reported():
    body = p('<w:r><w:sym w:font="Runes" w:char="F041"/></w:r>')
    assert md(body) == "\uf041"
    assert warnings(body) == [("unmapped_symbol", "Runes F041")]


@pytest.mark.parametrize(("required", "expected"), [("w14", "new"), ("x", "old"), ("w14 x", "old")])
def test_alternate_content_is_read_once(required, expected):
    body = p(
        f'<mc:AlternateContent xmlns:x="urn:x"><mc:Choice Requires="{required}">{r("new")}</mc:Choice>'
        f"<mc:Fallback>{r('old')}</mc:Fallback></mc:AlternateContent>"
    )
    assert md(body) == expected
