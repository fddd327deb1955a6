"""What a reader cannot see is in no view, wherever it stands. What a reader can see stays."""

import json
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import PNG, bookmark, docx, field, p, part, picture, r, tbl, tc, zipped
from build_objects import SHEET, compound, embedding, old_workbook, workbook_parts
from rendered import md

WHITE, BLACK = '<w:color w:val="FFFFFF"/>', '<w:highlight w:val="black"/>'
PAGE = '<w:sectPr><w:pgSz w:w="12000" w:h="16000"/><w:pgMar w:left="1400" w:right="1400" w:top="1400"/></w:sectPr>'
"""600 by 800 points, with margins of 70."""
SOLID = '<a:solidFill><a:srgbClr val="{}"/></a:solidFill>'.format
ADDRESS = {"rels": [("to", "hyperlink", "mailto:secret@example.org")]}
IMAGE = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}


def floating(shape, x=0, y=0, size=(200, 16), about="", wrap="None", origin="column"):
    """In points, from its paragraph."""
    return (
        '<w:r><w:drawing><wp:anchor behindDoc="0">'
        f'<wp:positionH relativeFrom="{origin}"><wp:posOffset>{x * 12700}</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{y * 12700}</wp:posOffset></wp:positionV>'
        f'<wp:extent cx="{size[0] * 12700}" cy="{size[1] * 12700}"/><wp:wrap{wrap}/><wp:docPr id="1" {about}/>'
        f"<a:graphic><a:graphicData>{shape}</a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"
    )


def box(text="secret", about=""):
    return f"<wps:wsp><wps:cNvPr {about}/><wps:txbx><w:txbxContent>{p(text)}</w:txbxContent></wps:txbx></wps:wsp>"


def shape(fill=SOLID("000000"), form="rect", style=""):  # noqa: B008
    return f'<wps:wsp><wps:spPr><a:prstGeom prst="{form}"/>{fill}</wps:spPr>{style}</wps:wsp>'


def vml(tag, style, content="", more=""):
    return f'<w:r><w:pict><v:{tag} style="{style}" {more}>{content}</v:{tag}></w:pict></w:r>'


def row(height, rule="exact", cell=""):
    held = f'<w:trPr><w:trHeight w:val="{height}" w:hRule="{rule}"/></w:trPr>'
    return tbl(["a"], f"<w:tr>{held}{tc('secret', cell)}</w:tr>")


def link(content):
    return f'<w:hyperlink r:id="to">{content}</w:hyperlink>'


def equation(*runs):
    each = (f"<m:r><w:rPr>{look}</w:rPr><m:t>{text}</m:t></m:r>" for text, look in runs)
    return f"<m:oMath>{''.join(each)}</m:oMath>"


def importing(name, content):
    return {
        "body": '<w:altChunk r:id="c"/>',
        "rels": [("c", "aFChunk", name)],
        "extra": {f"word/{name}": content},
    }


def sheet(code="General", font="", fill="", more=""):
    """A workbook whose second cell has this look."""
    cells = '<row><c><v>1</v></c><c s="1" t="s"><v>0</v></c></row>'
    parts = workbook_parts(cells, strings=["secret"], sheet=more)
    parts["xl/styles.xml"] = (
        f'<styleSheet xmlns="{SHEET}"><numFmts><numFmt numFmtId="200" formatCode="{code}"/></numFmts>'
        f"<fonts><font/><font>{font}</font></fonts><fills><fill><patternFill/></fill><fill>{fill or '<patternFill/>'}</fill></fills>"
        '<cellXfs><xf/><xf numFmtId="200" fontId="1" fillId="1"/></cellXfs></styleSheet>'
    )
    return embedding("Excel.Sheet.12", zipped(parts))


FILLED = '<patternFill patternType="solid"><fgColor rgb="FF{}"/></patternFill>'.format
VML_BOX = f"<v:textbox><w:txbxContent>{p('secret')}</w:txbxContent></v:textbox>"
VML_BAR = "position:absolute;width:200pt;height:16pt;z-index:1"
STYLED_BLACK = '<wps:style><a:fillRef idx="1"><a:schemeClr val="dk1"/></a:fillRef></wps:style>'
TRACKED = '<w:{0} w:id="1" w:author="A">{1}</w:{0}>'.format
CODE = '<w:r><w:rPr>{}</w:rPr><w:instrText xml:space="preserve">{}</w:instrText></w:r>'.format
TITLED = {"rels": [], "settings": '<w:docVars><w:docVar w:name="v" w:val="secret"/></w:docVars>'}

NARROW = '<w:tcW w:w="1400" w:type="dxa"/>'
TABBED = r("Name") + "<w:r><w:tab/></w:r>" + r("secret")
STOP = '<w:tabs><w:tab w:val="left" w:pos="7000"/></w:tabs>'
MASKS = "REDACTED@example.org|Redacted s.40|XXX XXX|[name]|[...]|#####|(b)(6)|█".split("|")  # noqa: SIM905

UNSEEN = {
    "equation": {"body": p(equation(("x", ""), ("secret", WHITE)))},
    "field result": {"body": p(field("AUTHOR", r("secret", WHITE)))},
    "field value": {"body": p(f'<w:fldSimple w:instr="DOCVARIABLE v"><w:r><w:rPr>{WHITE}</w:rPr></w:r></w:fldSimple>'), **TITLED},
    "button": {"body": p(field(CODE("", "MACROBUTTON No ") + CODE(BLACK, "secret")))},
    "equation field": {"body": p(field(CODE(WHITE, r"EQ \f(secret,2)")))},
    "insertion": {"body": p(TRACKED("ins", r("secret", WHITE)))},
    "bookmark": {"body": p(bookmark("b", r("secret", BLACK)))},
    "hidden shape": {"body": p(floating(box(), about='hidden="1"'))},
    "hidden shape of a group": {"body": p(floating(f"<wpg:wgp>{box('a')}{box(about='hidden=' + quoteattr('1'))}</wpg:wgp>"))},
    "hidden VML": {"body": p(vml("shape", "visibility:hidden", VML_BOX))},
    "hidden picture": {"body": p(picture(alt="secret").replace("<wp:docPr", '<wp:docPr hidden="1"')), **IMAGE},
    "inserted hidden shape": {"body": p(TRACKED("ins", floating(box(), about='hidden="1"')))},
    "right of the page": {"body": p(floating(box(), x=530)) + PAGE},
    "left of the page": {"body": p(floating(box(), x=-270)) + PAGE},
    "below the page": {"body": p(floating(box(), y=800)) + PAGE},
    "VML off the page": {"body": p(vml("shape", f"{VML_BAR};margin-left:9in", VML_BOX)) + PAGE},
    "flat row": {"body": row(60)},
    "under a bar": {"body": p(r("secret") + floating(shape()))},
    "under a styled bar": {"body": p(r("secret") + floating(shape("", style=STYLED_BLACK)))},
    "under a VML bar": {"body": p(r("secret") + vml("rect", VML_BAR, more='fillcolor="black [3213]"'))},
    "under the bar of the paragraph above": {"body": p(floating(shape(), y=12)) + p("secret")},
    "under the bar of the paragraph below": {"body": p("secret") + p(floating(shape(), y=-14))},
    "under an aligned bar": {"body": p(r("secret") + floating(shape()).replace("<wp:posOffset>0</wp:posOffset>", "<wp:align>left</wp:align>", 1))},
    "under a bar from the margin": {"body": p(floating(shape(), y=12).replace('"paragraph"', '"margin"')) + p("secret") + PAGE},
    "cell under the bar of the paragraph above": {"body": p(floating(shape(), x=240, y=12)) + tbl(["a", "secret"])},
    "third line of a narrow cell": {"body": tbl([tc(p(r("a secret " * 3) + floating(shape(), y=24)), NARROW)])},
    "under a bar at a tab stop": {"body": p(TABBED + floating(shape(), x=340), STOP)},
    "link in two pieces": {"body": p(link(r("[RED")) + link(r("ACTED]"))), **ADDRESS},
    **{f"link on {words!r}": {"body": p(r("a") + link(r(words))), **ADDRESS} for words in MASKS},
    "highlighted HTML": importing("c.html", "<p><span style='background:black;mso-highlight:black'>secret"),
    "HTML in a tiny font": importing("c.html", "<p style='font:bold 1px Arial'>secret"),
    "flat RTF row": importing("c.rtf", r"{\rtf1\trowd\trrh-20\cellx9\intbl secret\cell\row}"),
    "masked link": {"body": p(link(r("[REDACTED]"))), **ADDRESS},
    "masked field link": {"body": p(field('HYPERLINK "mailto:secret@example.org"', r("xxxx@example.org")))},
    "link that is part blacked out": {"body": p(link(r("jo", BLACK) + r("@example.org"))), **ADDRESS},
    "field link that is blacked out": {"body": p(field('HYPERLINK "mailto:secret@example.org"', r("jo", BLACK)))},
    "path": {"body": p(picture(alt=r"C:\Users\secret\My Pictures\a b.png")), **IMAGE},
    "white cell": sheet(font='<color theme="0"/>'),
    "cell on its own colour": sheet(font='<color rgb="FF1F3864"/>', fill=FILLED("1F3864")),
    "cell that shows nothing": sheet(";;;"),
    "cell in a white format": sheet("[White]@"),
    "old cell": embedding("Excel.Sheet.8", compound("Workbook", old_workbook((1, "0"), ("secret", ";;;")))),
    "white HTML": importing("c.html", "<style>p.a{color:#fff}</style><p class=a><b>secret"),
    "black HTML": importing("c.html", "<table><tr bgcolor=black><td><font color=black>secret"),
    "tiny HTML": importing("c.html", "<p style='font-size:0'>secret"),
    "white RTF": importing("c.rtf", r"{\rtf1{\colortbl;\red255\green255\blue255;}{\cf1 secret}}"),
    "white in an imported document": importing("c.docx", docx(p(r("secret", WHITE)))),
}  # fmt: skip
SEEN = {
    "button whose name is hidden": {"body": p(field(CODE("<w:vanish/>", "MACROBUTTON No ") + CODE("", "secret")))},
    "partly off the page": {"body": p(floating(box(), x=520)) + PAGE},
    "in the margin": {"body": p(floating(box(), x=-260)) + PAGE},
    "moved back onto the page": {"body": p(floating(box(), x=900, wrap="Square")) + PAGE},
    "low row": {"body": row(80)},
    "row that grows": {"body": row(20, "atLeast")},
    "cell merged downwards": {"body": row(20, cell='<w:vMerge w:val="restart"/>')},
    "rule": {"body": p(r("secret") + floating(shape(), size=(200, 5)))},
    "check box": {"body": p(r("secret") + floating(shape(), size=(12, 12)))},
    "arrow": {"body": p(r("secret") + floating(shape(form="rightArrow")))},
    "frame": {"body": p(r("secret") + floating(shape("<a:noFill/>")))},
    "bar that lets light through": {"body": p(r("secret") + floating(shape('<a:solidFill><a:srgbClr val="000000"><a:alpha val="20000"/></a:srgbClr></a:solidFill>')))},
    "part of a diagram": {"body": p(r("secret") + floating(f"<wpg:wgp>{shape()}{shape()}</wpg:wgp>"))},
    "bar beside": {"body": p(r("secret") + floating(shape(), x=100))},
    "bar below": {"body": p(r("secret") + floating(shape(), y=12))},
    "bar with text around it": {"body": p(r("secret") + floating(shape(), wrap="Square"))},
    "bar behind": {"body": p(r("secret", WHITE) + floating(shape()).replace('behindDoc="0"', 'behindDoc="1"'))},
    "bar in the space after": {"body": p(floating(shape(), y=12), '<w:spacing w:after="400"/>') + p("secret")},
    "bar on the page before": {"body": p(floating(shape(), size=(200, 500)) + '<w:r><w:br w:type="page"/></w:r>') + p("secret")},
    "box in front of a bar": {"body": p(r("a") + floating(shape()) + floating(box()))},
    "bar beside a line that is aligned right": {"body": p(r("secret") + floating(shape(), size=(60, 20)), '<w:jc w:val="right"/>')},
    "bar beyond a tab": {"body": p(TABBED + floating(shape(), x=340))},
    "bar in the rest of the last line": {"body": p(r("secret " * 15) + floating(shape(), x=200, y=12, size=(200, 12)))},
    "bar over the next cell": {"body": p(floating(shape(), x=260, y=12)) + tbl(["secret", ""])},
    "link to a form": {"body": p(link(r("Form 20XXXX (deleted provisions) guide"))), **ADDRESS},
    "alt text with a ratio": {"body": p(picture(alt="Ratio 3:2:1 of secret.png")), **IMAGE},
    "alt text with a page": {"body": p(picture(alt="The /home/ page, secret")), **IMAGE},
    "HTML that a longer selector shows": importing("c.html", "<style>.a.b{display:block}.a{display:none}</style><p class='a b'>secret"),
    "HTML that a longer selector colours": importing("c.html", "<style>table td{color:black}td{color:white}</style><table><tr><td>secret"),
    "link in white HTML": importing("c.html", "<p style='color:white'><a href='https://example.org'>secret</a>"),
    "HTML that is visible again": importing("c.html", "<p style='visibility:hidden'><b style='visibility:visible'>secret"),
    "HTML in no colour": importing("c.html", "<p style='color:hsl(1e999,1e999%,1e999%)'>secret"),
    "white RTF on a pattern": importing("c.rtf", r"{\rtf1{\colortbl;\red255\green255\blue255;}\trowd\clshdng10000\cellx9\intbl\cf1 secret\cell\row}"),
    "link to a redacted report": {"body": p(link(r("The redacted report"))), **ADDRESS},
    "alt text with a colon": {"body": p(picture(alt="Plan: secret, 1:50 and/or 1:100")), **IMAGE},
    "white cell on blue": sheet(font='<color theme="0"/>', fill=FILLED("1F3864")),
    "white cell under a condition": sheet(font='<color theme="0"/>', more="<conditionalFormatting/>"),
    "white HTML on blue": importing("c.html", "<style>.a{color:#fff}</style><div style='background:navy'><p class=a>secret"),
    "white HTML on what a rule may set": importing("c.html", "<style>div p{background:navy}</style><div><p style='color:white'>secret"),
    "white RTF in a blue cell": importing("c.rtf", r"{\rtf1{\colortbl;\red255\green255\blue255;\blue99;}\trowd\clcbpat2\cellx9\intbl\cf1 secret\cell\row}"),
}  # fmt: skip


def every_view(data, profile):
    document = docx2md.open(data, profile=profile)
    asked = ("text", "block", "table", "link", "resource", "bookmark", "field", "revision")
    said = [document.observe(each, story="all").to_json() for each in asked]
    said += [chunk.text for chunk in document.chunks()]
    return "".join(
        [*said, document.markdown(debug=True), docx2md.diff(docx(p()), document).to_json()]
    )


@pytest.mark.parametrize("name", UNSEEN)
def test_it_is_in_no_view_and_is_accounted_for(name):
    data = docx(**UNSEEN[name])
    for profile in ("default", "readable"):
        assert "secret" not in every_view(data, profile)
        document = docx2md.open(data, profile=profile)
        assert document.left_out()["concealed text"] == "--concealed"
        ledger = document.audit().text
        assert ledger.left_out["concealed"] >= len("secret") and not ledger.unaccounted
    assert "secret" in docx2md.to_markdown(data, docx2md.Profile(concealed=True))
    assert "secret" in json.dumps(docx2md.open(data).audit().to_dict()["findings"])


BUTTON, VANISH = CODE("", "MACROBUTTON No Click "), "<w:vanish/>"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (BUTTON + CODE(VANISH, "secret"), "Click"),
        (BUTTON + CODE(VANISH, "secret ") + CODE("", "here"), "Click here"),
        (BUTTON + CODE(WHITE, "secret"), "Click"),
        (BUTTON + CODE(BLACK, "secret") + CODE("", " here"), "Click [REDACTED] here"),
        (BUTTON + field("QUOTE x", r("secret", WHITE)), "Click"),
        (CODE(WHITE, "MACROBUTTON No ") + CODE("", "Click"), "Click"),
        (CODE(VANISH, "MACROBUTTON No ") + field("QUOTE x", r("Click")), "Click"),
        (CODE("", r"EQ \f(1") + CODE(VANISH, "secret") + CODE("", ",2)"), r"\frac{1}{2}"),
        (CODE("", "SEQ Fig ") + CODE(WHITE, r"\* ARABIC"), "1"),
        (CODE(BLACK, "SEQ Fig"), "[REDACTED]"),
    ],
    ids=["hidden", "hidden within", "white", "black", "nested", "white name", "hidden name", "equation", "switch", "all"],
)  # fmt: skip
def test_each_piece_of_a_code_that_gives_a_value_has_its_own_look(code, expected):
    data = docx(p(field(code)))
    document = docx2md.open(data)
    assert document.observe("text")[0].text.strip() == expected
    assert "secret" not in every_view(data, "default")
    assert "secret" not in docx2md.to_markdown(data, docx2md.Profile(fields="both"))
    assert not document.audit().text.unaccounted
    assert bool(document.left_out()) == ("secret" in code or "[" in expected)
    assert ("secret" in docx2md.to_markdown(data, "full")) == ("secret" in code)


@pytest.mark.parametrize("name", SEEN)
def test_what_shows_or_may_show_is_written(name):
    assert "secret" in md(**SEEN[name])


@pytest.mark.parametrize(
    "parts",
    [
        {"body": p(TRACKED("del", r("secret", WHITE)) + TRACKED("ins", r("secret", "<w:vanish/>")))},
        {"body": p(field("<w:r><w:instrText>IF 1 = 2</w:instrText></w:r>" + floating(box()), r("no")))},
        {"body": p(field("REF b").replace("<w:r>", f"<w:r><w:rPr>{WHITE}</w:rPr>")) + p(bookmark("b", r("sec") + r("ret", "<w:vanish/>")))},
        importing("c.html", "<style>#a,.b{display:none}</style><p class=b>secret<table><tr id=a><td>secret"),
        importing("c.html", "<p style='mso-hide: all'>secret<p style='visibility:hidden'>secret"),
        importing("c.html", "<style>@media all{div .h{display:none!important}}</style><div><p class=h style='display:block'>secret"),
        importing("c.html", "<p style='visibility:hidden'>secret<i>secret</i><b style='visibility:visible'>a"),
        {"body": p(r("a") + link(r(" "))), **ADDRESS},
        importing("c.rtf", r"{\rtf1 a{\v secret}\v secret\v0 b{\header secret}{\*\new secret}}"),
    ],
)  # fmt: skip
def test_nor_is_what_is_hidden_or_deleted_there(parts):
    assert "secret" not in every_view(docx(**parts), "default")
    assert not docx2md.open(docx(**parts)).audit().text.unaccounted


def test_what_stays_of_an_equation_a_covered_paragraph_and_a_masked_link():
    assert md(p(equation(("x=", ""), ("4", BLACK), ("2", BLACK)))) == r"$x=\text{[REDACTED]}$"
    assert (
        md(p("Before") + p(r("A name") + floating(shape(), size=(200, 12))) + p("After"))
        == "Before\n\n[REDACTED]\n\nAfter"
    )
    assert md(p(link(r("[name removed]"))), **ADDRESS) == "[name removed]"


@pytest.mark.parametrize(
    ("alt", "left"),
    [
        (r"Description: \\office\share\jo\a.jpg", "Description"),
        ("Macintosh HD:Users:jo:Desktop:Screen Shot.png", ""),
        ("The quay /home/jo/a.png at dawn", "The quay at dawn"),
        ("../../Desktop/a.png", ""),
        (r"Pictures\jo\a.png", ""),
        ("file:///C:/jo/a", ""),
        ("smb://office/jo/a.png", ""),
        ("/data/jo/a.png", ""),
    ],
)
def test_the_rest_of_a_description_stays(alt, left):
    assert md(p(picture(alt=alt)), **IMAGE) == (left and f"[Image: {left}]")


def test_rtf_that_was_moved_away_is_gone_and_plain_text_has_the_usual_font():
    fonts = r"\deff0{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}"
    assert md(**importing("c.rtf", rf"{{\rtf1{fonts}\f1\'e9\plain\'e9{{\mvf secret}}}}")) == "йé"


def test_a_linked_picture_does_not_name_its_folder():
    data = docx(p(picture()), rels=[("image", "image", "file:///C:/Users/secret/a.png")])
    document = docx2md.open(data)
    said = document.markdown(debug=True) + document.observe("block").to_json()
    assert "a.png" in said and "secret" not in said


def test_a_box_of_a_footer_is_held_against_the_body_s_page():
    body = p("a") + PAGE.replace("<w:pgSz", '<w:footerReference r:id="f"/><w:pgSz')
    footer = part(
        "w:ftr",
        p(floating(box(), x=600, origin="page") + floating(box("seen"), x=590, origin="page")),
    )
    parts = {"rels": [("f", "footer", "f.xml")], "extra": {"word/f.xml": footer}}
    assert md(body, docx2md.Profile(headers=True), **parts) == "a\n\nseen"


LOOKS = {"": True, "<w:b/>": True, WHITE: False, BLACK: False, '<w:sz w:val="2"/>': False}
WRAPS = [
    "{}",
    link("{}"),
    TRACKED("ins", "{}"),
    field("AUTHOR", "{}"),
    "<w:smartTag>{}</w:smartTag>",
]


@given(st.lists(st.tuples(st.sampled_from([*LOOKS]), st.sampled_from(WRAPS)), max_size=8))
def test_exactly_the_visible_words_are_written(runs):
    body = p("".join(wrap.format(r(f" w{n}w ", look)) for n, (look, wrap) in enumerate(runs)))
    said = every_view(docx(body, **ADDRESS), "default")
    assert [f"w{n}w" in said for n in range(len(runs))] == [LOOKS[look] for look, _ in runs]
    assert not docx2md.open(docx(body, **ADDRESS)).audit().text.unaccounted


def test_a_shape_covers_lines_above_it_in_a_body_that_is_read_piece_by_piece():
    gap = " " * (1 << 20)
    marks = "".join(bookmark(f"b{n}") for n in range(40))
    bar = p(floating(shape(), y=-28, size=(200, 14)))
    said = docx2md.to_markdown(docx(gap.join([p("open"), p(""), p("secret"), p("") + marks, bar])))
    assert "open" in said
    assert "secret" not in said


def test_nothing_is_written_of_a_long_embedded_document_that_is_damaged():
    damaged = docx(p("secret") + p("more") + " " * (1 << 22) + "<w:p></w:x>")
    assert "secret" not in docx2md.to_markdown(docx(**embedding("Word.Document.12", damaged)))


def test_a_long_body_with_a_shape_has_its_costs_and_faults_counted_once():
    body = tbl(["a", "b"]) + "<w:odd>c</w:odd>" + p(floating(shape(), y=-28, size=(200, 14)))
    short, long = (
        docx2md.open(docx(body + gap), limits=docx2md.Limits(grid_positions=2)).audit()
        for gap in ("", " " * (1 << 20))
    )
    assert long.declined is None
    assert long.findings == short.findings != []


@pytest.mark.parametrize("words", ["[OMITTED]", "[OMİTTED]", "[omıtted]", "XXXX", "(B)(6)", "███"])
def test_a_masked_link_has_no_address_in_any_case(words):
    assert "secret" not in md(p(link(r(words))), **ADDRESS)
