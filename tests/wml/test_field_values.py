"""Fields that store no result, and controls whose data has moved on."""

import pytest

import docx2md
from build_docx import OFFICE, bookmark, docx, field, item, lvl, num, p, r, relationships, text_box
from modelled import read, texts
from rendered import warnings

LEVELS = lvl(0) + lvl(1, "lowerLetter", "(%2)") + lvl(2, "lowerRoman", "(%3)")
NUMBERING = num(1, '<w:name w:val="Quay"/>' + LEVELS)
HEADING = '<w:outlineLvl w:val="{}"/>'.format


def shown(*codes):
    return texts("".join(p(field(code)) for code in codes))


def test_each_sequence_counts_by_itself_and_on_from_a_stored_number():
    assert shown("SEQ Table", "SEQ Figure", "seq table \\* ROMAN \\* MERGEFORMAT") == [
        "1",
        "1",
        "II",
    ]
    assert shown("SEQ T \\r 5", "SEQ T \\c", "SEQ T \\h", "SEQ T \\* alphabetic") == [
        "5",
        "5",
        "",
        "g",
    ]
    assert texts(p(field("SEQ T", r("7"))) + p(field("SEQ T"))) == ["7", "8"]


def test_a_sequence_may_restart_at_a_heading_and_runs_through_text_boxes():
    entry = p(field("SEQ T \\s 1"))
    body = entry + p("a", HEADING(1)) + p(text_box(entry)) + entry + p("b", HEADING(0)) + entry
    assert texts(body) == ["1", "a", "", "3", "b", "1"]


def test_listnum_takes_a_number_of_its_list_and_moves_those_after_it():
    body = (
        item(field("LISTNUM") + field("LISTNUM")) + item("c", 1, 1) + p(field("LISTNUM Quay \\l 1"))
    )
    body += item("d") + p(field("LISTNUM Quay \\l 1 \\s 9")) + item("e")
    assert read(body, numbering=NUMBERING) == [
        *(["1.", "(a)(b)"], ["(c)", "c"], ["2."], ["3.", "d"], ["9."], ["10.", "e"])
    ]


def test_listnum_has_three_lists_built_in():
    assert shown("LISTNUM", "LISTNUM NumberDefault \\l 2") == ["1)", "a)"]
    assert shown("LISTNUM LegalDefault", "LISTNUM LegalDefault \\l 2") == ["1.", "1.1."]
    assert shown("LISTNUM OutlineDefault") == ["I."]


def test_autonum_counts_by_heading_level():
    body = "".join(p(field("AUTONUMLGL"), HEADING(level)) for level in (0, 1, 1, 0))
    assert texts(body + p(field("AUTONUMLGL \\e"))) == ["1.", "1.1.", "1.2.", "2.", "2.1"]
    assert shown("AUTONUM", "AUTONUM \\s :", "AUTONUMOUT") == ["1.", "2:", "III."]


def test_a_reference_gives_its_bookmarks_text_or_number_wherever_that_stands():
    codes = ("REF b", "REF b \\n", "REF b \\w \\h", "REF b \\* Upper")
    body = (
        "".join(p(field(code)) for code in codes) + item("x") + item(bookmark("B", r("oak")), 1, 1)
    )
    assert texts(body, numbering=NUMBERING)[:4] == ["oak", "(a)", "1(a)", "OAK"]
    note = f'<w:footnote w:id="1">{p(field("REF b"))}</w:footnote>'
    assert texts(body, id="footnote:1", numbering=NUMBERING, footnotes=note) == ["oak"]
    assert docx2md.open(docx(body)).observe("field")[0].result == "oak"


def test_properties_and_variables():
    extra = {
        "_rels/.rels": relationships(
            ("main", "officeDocument", "word/document.xml"),
            *((name, f"{name}-properties", f"{name}.xml") for name in ("core", "custom")),
        ),
        "core.xml": "<core><title>Dues</title></core>",
        "custom.xml": '<custom><property name="Berth no"><r8>12</r8></property></custom>',
    }
    body = "".join(p(field(c)) for c in ("TITLE", 'DOCPROPERTY "berth no"', "DOCVARIABLE Tide"))
    settings = '<w:docVars><w:docVar w:name="Tide" w:val="ebb"/></w:docVars>'
    assert texts(body, extra=extra, settings=settings) == ["Dues", "12", "ebb"]


@pytest.mark.parametrize(
    "code", ["REF gone", "DOCPROPERTY Gone", "TOC \\o", "PAGE", "LISTNUM Gone"]
)
def test_a_value_that_the_file_does_not_hold_is_reported(code):
    assert warnings(p(field(code))) == [("unsupported_field", code)]


def test_references_cannot_multiply_a_document_without_limit():
    data = docx(p(bookmark("b", r("x" * 5000))) + p(field("REF b")) * 1000)
    with pytest.raises(docx2md.ResourceLimit, match="repeated_bytes"):
        docx2md.to_markdown(data)


def bound(path, kind, content):
    binding = f'<w:dataBinding w:prefixMappings="xmlns:o=\'urn:o\'" w:xpath="{path}" w:storeItemID="{{a1}}"/>'
    control = (
        f"<w:sdt><w:sdtPr>{binding}{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
    )
    data = '<o xmlns="urn:o" id="7"><v>oak</v><v>elm</v><v/><on>true</on><day>2024-05-01T00:00:00</day></o>'
    return {
        "body": control if content.startswith("<w:p>") else p(control),
        "rels": [("data", "customXml", "data.xml")],
        "extra": {
            "word/data.xml": data,
            "word/_rels/data.xml.rels": relationships(("a", "customXmlProps", "about.xml")),
            "word/about.xml": f'<d:datastoreItem xmlns:d="{OFFICE}/customXml" d:itemID="{{A1}}"/>',
        },
    }


@pytest.mark.parametrize(
    ("path", "kind", "content", "expected"),
    [
        ("/o:o[1]/o:v[2]", "<w:text/>", r("st", "<w:b/>") + r("ale"), [("elm", "bold")]),
        ("/o:o/@id", "<w:text/><w:showingPlcHdr/>", p("Type here"), ["7"]),
        ("/o:o/o:v", "<w:text/>", "", ["oak"]),
        ("/o:o/o:v", '<w:dropDownList><w:listItem w:value="oak" w:displayText="Oak"/></w:dropDownList>', r("Elm"), ["Oak"]),
        ("/o:o/o:on", "<w14:checkbox/>", r("☐"), ["☒"]),
        ("/o:o/o:day", '<w:date w:fullDate="2024-05-01T00:00:00Z"/>', r("1 May"), ["1 May"]),
        ("/o:o/o:day", '<w:date w:fullDate="2020-01-01T00:00:00Z"/>', r("1 January"), ["2024-05-01"]),
        ("/o:o/o:v[3]", "<w:text/>", r("kept"), ["kept"]),
        ("//*[count(//*) > 0]", "<w:text/>", r("kept"), ["kept"]),
    ],
)  # fmt: skip
def test_a_bound_control_shows_its_data(path, kind, content, expected):
    assert read(**bound(path, kind, content)) == [expected]


def test_a_sequence_counts_on_from_a_stored_letter():
    code = "SEQ App \\* ALPHABETIC"
    assert texts(p(field(code, r("D"))) + p(field(code))) == ["D", "E"]


@pytest.mark.parametrize("code", ["SEQ T \\* Ordinal", "CREATEDATE", "NUMWORDS"])
def test_a_value_that_is_not_worked_out_is_reported(code):
    assert "unsupported_field" in str(warnings(p(field(code))))
