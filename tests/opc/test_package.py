"""Finding parts: where a file has one meaning we read it, and where it has two we decline."""

import zipfile

import pytest

import docx2md
from build_docx import MAIN_TYPE, PNG, p, part, parts, picture, r, relationships, zipped

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")

MAIN = "word/document.xml"
STYLES = '<w:style w:styleId="T"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
BASE = parts(
    p("Title é", '<w:pStyle w:val="T"/>')
    + p(
        f'<w:hyperlink r:id="web">{r("out")}</w:hyperlink><w:r><w:footnoteReference w:id="1"/></w:r>'
    ),
    rels=[("web", "hyperlink", "https://example.org/"), ("unused", "image", "../NULL")],
    styles=STYLES,
    footnotes=f'<w:footnote w:id="1">{p("Note")}</w:footnote>',
)
EXPECTED = "# Title é\n\n[out](https://example.org/)[^1]\n\n[^1]: Note\n"


def replaced(*pairs):
    members = dict(BASE)
    for old, new in pairs:
        members = {name: xml.replace(old, new) for name, xml in members.items()}
    return members


def encoded(encoding, declared):
    return {n: xml.replace('"UTF-8"', f'"{declared}"').encode(encoding) for n, xml in BASE.items()}


def moved(old, new):
    return {name.replace(old, new): xml for name, xml in replaced((old, new)).items()}


OOXML, PURL = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
ALIKE = {
    "plain": BASE,
    "strict": replaced(
        *((f"{OOXML}{v}/2006/", f"{PURL}{v}/") for v in ("wordprocessingml", "officeDocument"))
    ),
    "other prefixes": replaced(
        ("xmlns:w=", "xmlns:x="), ("<w:", "<x:"), ("</w:", "</x:"), (" w:", " x:")
    ),
    "utf-8 mark": encoded("utf-8-sig", "utf-8"),
    "utf-16": encoded("utf-16", "UTF-16"),
    "utf-16 declared but utf-8 stored": encoded("utf-8", "utf-16"),
    "comments and instructions": replaced(
        ("Title", "Ti<!-- x -->t<?y z?>le"), ("?><w", "?><!-- --><w")
    ),
    "main part elsewhere": moved("document.xml", "text 2.xml") | {MAIN: "<decoy/>"},
    "backslashes and case": {name.replace("/", "\\").upper(): xml for name, xml in BASE.items()},
    "absolute and dotted targets": replaced(
        ('"styles.xml', '"/word/styles.xml'), ('"footnotes.xml', '"../../word/./footnotes.xml')
    ),
    "percent-encoded target": replaced(('"styles.xml', '"st%79les.xml')),
    "generic content type": replaced((MAIN_TYPE, "application/xml")),
    "macros": replaced((MAIN_TYPE, "application/vnd.ms-word.document.macroEnabled.main+xml")),
    "equal duplicates": [*BASE.items(), (MAIN, BASE[MAIN])],
}


@pytest.mark.parametrize("case", ALIKE)
def test_spellings_of_one_package_read_alike(case):
    assert docx2md.to_markdown(zipped(ALIKE[case])) == EXPECTED


@pytest.mark.parametrize("case", ["plain", "strict", "utf-16"])
def test_a_large_part_read_piece_by_piece_reads_alike(case):
    members, encoding = dict(ALIKE[case]), "utf-16" if case == "utf-16" else "utf-8"
    xml = members[MAIN].decode(encoding) if case == "utf-16" else members[MAIN]
    lines = [f"Line {n}" for n in range(10_000)]
    body = "".join(p(line).ljust(220) for line in lines)  # Over 2 MiB in all.
    members[MAIN] = xml.replace("<w:body>", "<w:body>" + body).encode(encoding)
    assert docx2md.to_markdown(zipped(members)) == "\n\n".join([*lines, EXPECTED])


def main_at(*targets):
    return BASE | {"_rels/.rels": relationships(*((t, "officeDocument", t) for t in targets))}


DTD = ("?><w:document", '?><!DOCTYPE d [<!ENTITY e SYSTEM "secret.txt">]><w:document')
DECLINED = {
    "no main part": (main_at(), 20),
    "missing": (main_at("gone.xml"), 20),
    "two": (main_at(MAIN, "word/styles.xml"), 20),
    "external": (main_at("https://example.org/a.xml"), 20),
    "spreadsheet": (replaced(("wordprocessingml.document", "spreadsheetml.sheet")), 20),
    "wrong root": (BASE | {MAIN: part("w:workbook", "")}, 20),
    "differing duplicates": ([*BASE.items(), (MAIN.upper(), BASE[MAIN] + " ")], 20),
    "in a folder": ({f"report/{name}": xml for name, xml in BASE.items()}, 20),
    "opendocument": ({"mimetype": "", "content.xml": ""}, 6),
    "latin-1": (encoded("latin-1", "ISO-8859-1"), 6),
    "utf-32": (encoded("utf-32", "UTF-32"), 6),
    "malformed": (BASE | {MAIN: BASE[MAIN][:-9]}, 19),
    "empty": (BASE | {MAIN: ""}, 19),
    "dtd": (replaced(DTD), 19),
    "dtd in utf-16": (BASE | {MAIN: BASE[MAIN].replace(*DTD).encode("utf-16")}, 19),
    "dtd after a long comment": (
        replaced((DTD[0], DTD[1].replace("?>", f"?><!--{'x' * 2**21}-->"))),
        19,
    ),
    "cited notes malformed": (BASE | {"word/footnotes.xml": "<"}, 19),
}


@pytest.mark.parametrize("case", DECLINED)
def test_each_decline_has_its_exit_code(case):
    members, code = DECLINED[case]
    with pytest.raises(docx2md.Error) as caught:
        docx2md.to_markdown(zipped(members))
    assert caught.value.exit_code == code


def test_a_wrong_crc_method_or_password_declines():
    stored = zipped(BASE, zipfile.ZIP_STORED)
    with pytest.raises(docx2md.IntegrityMismatch, match="CRC"):
        docx2md.to_markdown(stored.replace(b"Title", b"Tithe"))
    with pytest.raises(docx2md.UnsupportedFeature, match="bzip2"):
        docx2md.to_markdown(zipped(BASE, zipfile.ZIP_BZIP2))
    with pytest.raises(docx2md.Encrypted):
        docx2md.to_markdown(stored.replace(b"PK\1\2\x14\3\x14\0\0", b"PK\1\2\x14\3\x14\0\1"))


def test_optional_parts_may_be_absent_or_faulty():
    bare = {name: BASE[name] for name in ("_rels/.rels", MAIN)}
    assert docx2md.to_markdown(zipped(bare)) == "Title é\n\nout\n"
    document = docx2md.open(zipped(BASE | {"word/styles.xml": "<"}))
    assert document.markdown() == EXPECTED[2:]
    assert [(w.reason, w.part) for w in document.warnings] == [("faulty_part", "word/styles.xml")]


def test_a_damaged_or_ambiguous_image_is_a_warning(tmp_path):
    members = parts(
        p(picture(alt="Map")), rels=[("image", "image", "a.png")], extra={"word/a.png": PNG}
    )
    damaged = zipped(members, zipfile.ZIP_STORED).replace(b"no more", b"NO MORE")
    ambiguous = zipped([*members.items(), ("word/a.png", b"other")])
    for data, reason in ((damaged, "faulty_part"), (ambiguous, "ambiguous_part")):
        document = docx2md.open(data)
        assert document.markdown(assets_dir=tmp_path) == "[Image: Map]\n"
        assert [warning.reason for warning in document.warnings] == [reason]


def test_an_undefined_entity_in_a_long_part_is_an_error_and_not_its_end():
    members = parts(p("before") + "<w:p>&nbsp;</w:p>")
    start = members["word/document.xml"].partition("</w:body>")[0]
    with pytest.raises(docx2md.InvalidXmlStructure, match=r"nbsp.*line 1, column"):
        docx2md.to_markdown(zipped(members | {"word/document.xml": start.ljust(1 << 22) + "<z/>"}))


def test_a_strict_paragraph_in_a_transitional_body_is_read():
    strict = '<w:p xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"><w:r><w:t>b</w:t></w:r></w:p>'
    assert docx2md.to_markdown(zipped(parts(p("a") + strict + p("c")))) == "a\n\nb\n\nc\n"


def long_strict(block):
    members = dict(ALIKE["strict"])
    body = "<w:body>" + block + p("next") + " " * (1 << 22)
    return zipped(members | {MAIN: members[MAIN].replace("<w:body>", body)})


def test_a_long_strict_body_keeps_a_paragraph_in_alternate_content():
    block = f"<mc:AlternateContent><mc:Fallback>{p('kept')}</mc:Fallback></mc:AlternateContent>"
    assert docx2md.to_markdown(long_strict(block)) == "kept\n\nnext\n\n" + EXPECTED


def test_an_undeclared_prefix_in_a_long_strict_body_is_a_typed_error():
    with pytest.raises(docx2md.InvalidXmlStructure, match="prefix q"):
        docx2md.to_markdown(long_strict("<w:p><w:r><q:t>a</q:t></w:r></w:p>"))
