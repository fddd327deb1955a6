"""The audit: members, findings, the text ledger, and the reports."""

import csv
import io
import os
import shutil
import zipfile

import pytest

import docx2md
from build_docx import (
    EXAMPLE,
    MAIN_TYPE,
    PNG,
    docx,
    field,
    p,
    parts,
    picture,
    r,
    run,
    tbl,
    text_box,
    zipped,
)
from docx2md.markdown import pipe_tables
from docx2md.markdown.writer import Writer
from docx2md.wml import runs


def audit(data, profile="default"):
    return docx2md.open(data, profile=profile).audit()


def findings(data):
    return {finding.kind: finding.count for finding in audit(data).findings}


def test_the_ledger_accounts_for_each_reason():
    body = p(r("four") + r("hid", "<w:vanish/>") + field("PAGE", r("7")) + text_box(p("box")))
    data = docx(body, comments=f'<w:comment w:id="1">{p("aside")}</w:comment>')
    text = audit(data).text
    assert (text.total, text.rendered, text.unaccounted) == (23, 8, 0)
    assert text.left_out == {"alternate_content": 3, "comments": 5, "field_code": 4, "hidden": 3}
    assert audit(data, "full").text.left_out == {
        "alternate_content": 3,
        "field_code": 4,
        "unused": 5,
    }


def test_the_ledger_notices_a_reader_that_drops_text(monkeypatch):
    tag = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}smartTag"
    data = docx(p(r("kept") + f"<w:smartTag>{r('dropped')}</w:smartTag>"))
    assert audit(data).text.unaccounted == 0
    monkeypatch.setattr(runs, "IGNORED", runs.IGNORED | {tag})
    assert docx2md.to_markdown(data) == "kept\n"
    assert audit(data).text.unaccounted == len("dropped")


VBA = "http://schemas.microsoft.com/office/2006/relationships/vbaProject"
STORED = zipped(parts(p("a"), extra={"x.bin": b"sound"}), zipfile.ZIP_STORED)
FINDINGS = {
    "tracked_changes": (docx(p(f"<w:ins>{r('a')}</w:ins>")), 1),
    "comments": (docx(p(), comments='<w:comment w:id="1"/><w:comment w:id="2"/>'), 2),
    "hidden_text": (docx(p(r("secret", "<w:vanish/>"))), 6),
    "macros": (docx(p(), rels=[("v", VBA + "", "m.bin")], extra={"word/m.bin": b""}), 1),
    "embedded_objects": (
        docx(p(), rels=[("o", "oleObject", "o.bin")], extra={"word/o.bin": b""}),
        1,
    ),
    "external_references": (
        docx(p(field('INCLUDETEXT "a.docx"')), rels=[("t", "attachedTemplate", "file:///t.dotm")]),
        2,
    ),
    "signatures": (docx(p(), extra={"_xmlsignatures/sig1.xml": "<s/>"}), 1),
    "protection": (
        docx(p(), settings='<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'),
        1,
    ),
    "encryption": (STORED.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1", 1), 1),
    "duplicate_names": (docx(p(), extra={"a.bin": b"1", "A.BIN": b"2"}), 1),
    "crc_faults": (STORED.replace(b"sound", b"SOUND"), 1),
    "bytes_outside_members": (b"abc" + STORED + b"de", 5),
    "faulty_parts": (docx(p(), settings="<"), 1),
    "not_read": (docx("<w:subDoc/>"), 1),
}


@pytest.mark.parametrize("kind", FINDINGS)
def test_each_finding(kind):
    data, count = FINDINGS[kind]
    assert findings(data)[kind] == count
    assert findings(docx(p("Clean"))) == {}


def test_each_member_is_interpreted_a_resource_or_opaque_with_a_reason():
    data = docx(
        p(picture()),
        rels=[("image", "image", "a.png"), ("t", "theme", "theme.xml")],
        extra={"word/a.png": PNG, "word/theme.xml": "<t/>", "stray.txt": "", "word/": ""},
    )
    found = audit(data)
    assert [member.reason or member.status for member in found.members] == [
        *["interpreted"] * 4,
        *("resource", "outside_subset", "unreferenced", "directory"),
    ]
    assert [r.start for r in found.regions] + [len(data)] == [0] + [r.end for r in found.regions]


@pytest.mark.parametrize(
    ("content_type", "pronom"),
    [
        (MAIN_TYPE, "fmt/412"),
        (MAIN_TYPE.replace("document.main", "template.main"), "fmt/597"),
        ("application/vnd.ms-word.document.macroEnabled.main+xml", "fmt/523"),
        ("application/vnd.ms-word.template.macroEnabledTemplate.main+xml", "fmt/599"),
    ],
)
def test_pronom(content_type, pronom):
    members = {name: xml.replace(MAIN_TYPE, content_type) for name, xml in parts(p()).items()}
    assert audit(zipped(members)).format.pronom == pronom


def test_a_declined_file_has_an_audit():
    found = audit(docx("<", extra={"word/vbaProject.bin": b""}))
    assert (found.declined, found.text, found.format.name) == ("InvalidXmlStructure", None, "docx")
    assert [finding.kind for finding in found.findings] == ["macros"]
    assert audit(b"\6Editor".ljust(162)).format.pronom == "fmt/473"


HOSTILE = "=1+<img src=x onerror=alert(1)>\x1b[2J"


@pytest.fixture
def folder(tmp_path):
    data = docx(
        p(), rels=[("x", "hyperlink", "x:<script>alert(1)</script>\x9b")], extra={HOSTILE: b""}
    )
    name = "=1+&amp;\x9b2J" if os.name == "nt" else HOSTILE  # The worst that it allows.
    (tmp_path / f"{name}.docx").write_bytes(data)
    shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "cut.docx").write_bytes(data[:99])
    return tmp_path


def test_text_and_csv_keep_names_as_text(folder):
    names = sorted(path.name for path in folder.iterdir())
    for shown in (run("audit", *names, cwd=folder), run("audit", names[0], cwd=folder)):
        assert ("\\x9b2J" if os.name == "nt" else "\\x1b[2J") in shown.stdout
        assert not {"\x1b", "\x9b"} & set(shown.stdout + shown.stderr)
    rows = list(
        csv.DictReader(io.StringIO(run("audit", *names, "--format=csv", cwd=folder).stdout))
    )
    assert [(row["path"][:3], row["declined"], row["hidden_text"]) for row in rows] == [
        *(("'=1", "", "0"), ("cut", "InvalidZipStructure", ""), ("har", "", "33"))
    ]


@pytest.fixture
def browser(tmp_path_factory):
    from selenium import webdriver

    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost , EXCLUDE 127.0.0.1",
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        opened.set_window_size(1200, 800)
        yield opened


def test_the_page_in_chromium_with_one_file_and_with_six_hundred(folder, browser):
    page = folder / "audit.html"

    def evaluate(expression):
        return browser.execute_script(f"return {expression}")

    def visible_files():
        return evaluate(
            "[...document.querySelectorAll('.file')].filter(f => f.offsetHeight).length"
        )

    assert run("audit", EXAMPLE, "--format=html", "--out", page).returncode == 0
    browser.get(page.as_uri())
    assert "0 unaccounted" in browser.find_element("css selector", ".facts").text

    for number in range(597):
        (folder / f"{number}.docx").write_bytes(docx(p(f"Document {number}")))
    run("audit", folder, "--format=html", "--out", page)
    browser.get(page.as_uri())
    assert visible_files() == 600
    assert "gradient" in evaluate("document.querySelector('.map').style.background")
    assert evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert (
        evaluate("document.querySelectorAll('script, img, link, a:not([href^=\"#\"])').length") == 0
    )
    assert evaluate("performance.getEntriesByType('resource').length") == 0
    browser.find_element("id", "not_examined").click()
    assert visible_files() == 1
    browser.find_element("css selector", ".has-not_examined summary").click()
    assert "cut short" in browser.find_element("css selector", ".has-not_examined .facts").text


def test_findings_cover_what_the_profile_removes():
    assert findings(docx(p(f"<w:del>{field('DDEAUTO x')}</w:del>")))["external_references"] == 1


@pytest.mark.parametrize(
    ("owner", "name", "lost"),
    [(pipe_tables, "write", len("cell")), (Writer, "definition", len("note"))],
)
def test_text_that_the_writer_drops_is_unaccounted(monkeypatch, owner, name, lost):
    body = p(r("kept") + '<w:r><w:footnoteReference w:id="1"/></w:r>') + tbl(["cell"])
    data = docx(body, footnotes=f'<w:footnote w:id="1">{p("note")}</w:footnote>')
    assert audit(data).text.unaccounted == 0
    monkeypatch.setattr(owner, name, lambda *_: "")
    assert audit(data).text.unaccounted == lost
