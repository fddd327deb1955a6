"""Every file is accounted for, and the audit says what must not be released."""

import csv
import io
import json
import os

import pytest
from archive.stores import read_tree, write_tree
from lxml import html

import docx2md
from build_docx import PNG, docx, p, picture, r, relationships, run, zipped

LETTER = docx(p("Dear harbour master"))
ODT = zipped(
    {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": '<d office:version="1.2"/>',
    }
)
MESSY = {
    "a.docx": LETTER,
    "a.pdf": b"%PDF-1.4\n",
    "copy/a.docx": LETTER,
    "resaved.docx": docx(p(r("Dear  harbour", "<w:b/>") + r(" master"))),
    "letter.bak": docx(p("Under another name")),
    "cut.docx": LETTER[:200],
    "really rtf.docx": b"{\\rtf1 x}",
    "~$a.docx": b"\x05Clerk".ljust(162),
    "notes.odt": ODT,
    "box.zip": zipped({"x": "x"}),
    ".hidden": b"",
}
WEB = ("w", "hyperlink", "https://example.org/")


@pytest.fixture
def messy(tmp_path):
    return write_tree(tmp_path / "in", MESSY)


def found(data):
    return {each.kind: (each.count, each.where) for each in docx2md.open(data).audit().findings}


def described(core="", custom="", **others):
    named = {
        "officeDocument": "word/document.xml",
        "core-properties": "c.xml",
        "custom-properties": "u.xml",
    }
    extra = others.pop("extra", {}) | {
        "_rels/.rels": relationships(*((kind, kind, to) for kind, to in named.items())),
        "c.xml": f"<p>{core}</p>",
        "u.xml": "<p>"
        + "".join(f'<property name="{n}"><v>{v}</v></property>' for n, v in dict(custom).items())
        + "</p>",
    }
    return docx(others.pop("body", p("text")), extra=extra, **others)


def test_the_records_are_the_files_on_the_disk(messy):
    done = run("audit", messy, "--all-files", "--format", "jsonl", "--out", messy / "audit.jsonl")
    records = map(json.loads, (messy / "audit.jsonl").read_text().splitlines())
    by_name = {os.path.relpath(each["source"]["path"], messy): each for each in records}
    assert by_name.keys() == {os.path.normpath(name) for name in MESSY}
    assert done.stderr.endswith("4 files audited, 4 skipped, 3 declined\n")
    assert by_name["letter.bak"]["examined"] and not by_name["cut.docx"]["examined"]
    formats = {name: tuple(each["format"].values())[:2] for name, each in by_name.items()}
    assert formats["notes.odt"] == ("odt", "fmt/291") and formats["box.zip"] == ("zip", "x-fmt/263")
    assert formats["a.pdf"] == ("pdf", "fmt/18") and formats["really rtf.docx"] == ("rtf", None)
    assert by_name["a.docx"]["text_sha256"] == by_name["resaved.docx"]["text_sha256"]


@pytest.mark.parametrize(
    "command", [["audit"], ["chunk"], ["materialize"], ["convert", "--out-dir", "md"]]
)
def test_a_run_ends_by_saying_what_it_passed_over(messy, command):
    said = run(*command, messy, cwd=messy.parent).stderr.splitlines()[-1]
    assert "4 passed over" in said and "--all-files" in said


def test_convert_goes_by_content_and_keeps_the_usual_names(messy):
    run("convert", messy, "--all-files", "--out-dir", messy / "md")
    written = {name for name in read_tree(messy / "md") if name.endswith(".md")}
    assert written == {"a.md", "copy/a.md", "resaved.md", "letter.md"}


def test_what_was_not_examined_has_blank_cells_and_says_so(messy):
    done = run("audit", messy, "--format", "csv")
    rows = {os.path.basename(row["path"]): row for row in csv.DictReader(io.StringIO(done.stdout))}
    cells = ("examined", "comments", "people", "words")
    assert [rows["cut.docx"][name] for name in cells] == ["false", "", "", ""]
    assert [rows["a.docx"][name] for name in cells] == ["true", "0", "0", "3"]
    said = run("audit", messy / "cut.docx").stdout
    assert "Not examined" in said and "No findings" not in said


def test_people_are_named_once_with_their_parts():
    change = f'<w:ins w:id="1" w:author="Clerk">{r("new")}</w:ins>'
    core = "<creator>Clerk</creator><lastModifiedBy>Author</lastModifiedBy><title>Dues</title>"
    data = described(core, body=p(change))
    assert found(data)["people"] == (1, ["Clerk (reviser, author)"])
    assert docx2md.open(data).audit().properties["title"] == "Dues"


def test_only_content_of_its_own_is_a_finding():
    boilerplate = {
        "customXml/item1.xml": '<Sources xmlns="http://schemas.openxmlformats.org/b" Style="APA"/>',
        "customXml/item2.xml": "<FormTemplates><Display>Form</Display></FormTemplates>",
    }
    assert found(described(custom={"ContentTypeId": "0x01", "Blank": ""}, extra=boilerplate)) == {}
    custom = {"Case": "7/19", "MSIP_Label_1_Enabled": "true", "MSIP_Label_1_Name": "Secret"}
    custom |= {"MSIP_Label_2_Enabled": "false", "MSIP_Label_2_Name": "Lifted"}
    variables = '<w:docVars><w:docVar w:name="client" w:val="Port"/></w:docVars>'
    data = described(
        custom=custom, settings=variables, extra={"customXml/item1.xml": '<d a="1">x</d>'}
    )
    assert found(data) == {
        "document_variables": (1, ["client: Port"]),
        "custom_properties": (1, ["Case: 7/19"]),
        "custom_xml": (1, ["customXml/item1.xml: x 1"]),
        "sensitivity_labels": (1, ["label: Secret"]),
    }


def test_concealed_text_is_quoted_even_if_it_is_deleted():
    white = r("secret", '<w:color w:val="FFFFFF"/>').replace("w:t", "w:delText")
    data = docx(p("first") + p(f'<w:del w:id="1">{white}</w:del>'))
    assert found(data)["concealed_text"] == (
        6,
        ["main block 2, in its background's colour: secret"],
    )


@pytest.mark.parametrize(
    ("edges", "said"), [('l="25000" b="50%"', ["62%"]), ('l="-9"', []), ("", [])]
)
def test_a_picture_is_cropped_if_more_is_stored_than_shown(edges, said):
    drawing = picture().replace('r:embed="image"/>', f'r:embed="image"/><a:srcRect {edges}/>')
    data = docx(p(drawing), rels=[("image", "image", "a.png")], extra={"word/a.png": PNG})
    assert [place.split()[3] for place in found(data).get("cropped_pictures", (0, []))[1]] == said


def test_the_page_puts_the_serious_first_and_groups_what_is_alike(messy):
    template = ("t", "attachedTemplate", "file:///C:/Users/clerk/a.dotx")
    link = f'<w:hyperlink r:id="{WEB[0]}">{r("x")}</w:hyperlink>'
    write_tree(
        messy,
        {
            "links.docx": docx(p(link), rels=[WEB]),
            "t.docx": docx(p(link + r("y")), rels=[WEB, template]),
        },
    )
    page = html.fromstring(run("audit", messy, "--all-files", "--format", "html").stdout)
    listed = {
        each.findtext(".//b"): {os.path.relpath(a.text, messy) for a in each.iter("a")}
        for each in page.find_class("concern")
    }
    assert list(listed.items()) == [
        (
            "Files that could not be examined",
            {"cut.docx", "really rtf.docx", "notes.odt", "box.zip"},
        ),
        ("Content that Word never shows", {"t.docx"}),
        ("References to other files", {"t.docx"}),
        ("Exact duplicates", {"a.docx", os.path.join("copy", "a.docx")}),
        ("The same text", {"a.docx", "resaved.docx"}),
        ("Wrong extensions", {"letter.bak", "really rtf.docx"}),
    ]
    assert docx2md.__version__ in page.findtext(".//p")
    assert {a.get("href")[1:] for a in page.iter("a")} <= set(page.xpath("//@id"))
