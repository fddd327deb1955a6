"""Imported HTML, web archives, text and documents are read in place."""

import base64

import pytest

import docx2md
from build_docx import PNG, docx, p, picture, r
from modelled import texts
from rendered import md, warnings

CHUNK = '<w:altChunk r:id="c"/>'


def importing(name, content):
    return {"rels": [("c", "aFChunk", name)], "extra": {f"word/{name}": content}}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<title>T</title><style>p{}</style><h2>A</h2>b <b>c</b><script>x()</script>", "## A\n\nb **c**"),
        ('<span style="font-weight: 700">a</span><i hidden>b</i><br>&lt;c&gt;', "**a**<br>&lt;c>"),
        ('<a href="https://example.org/">a</a> <a href="javascript:x">b</a>', "[a](https://example.org/) b"),
        ('<p id="top">a</p><p id="other"><a href="#top">up</a></p>', '<a id="_top"></a>\na\n\n[up](#_top)'),
        ('<ol start="3"><li>a<ul><li>b</ul><li><p>c</p></ol>', "3. a\n    - b\n4. c"),
        ("<blockquote>q</blockquote><pre>a\n  b</pre>", "> q\n\n```\na\n  b\n```"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
            "| a | b | ←M← |\n| --- | --- | --- |\n| ↑M↑ | c | d |",
        ),
        (b'<meta charset="windows-1251">\xe4\xe0', "да"),
        (b"caf\xe9 <img alt='Cup'>", "café [Image: Cup]"),
        ("<html><body>a</body></html><html><p>b</p></html>", "a\n\nb"),
        ("<ol><li>a<ul><li>b</ul>c</ol>", "1. a\n    - b\n\n    c"),
        ("<table><form><tr><td><input type=checkbox checked> <input value=Bob>", "| ☒ Bob |\n| --- |"),
        ("", ""),
    ],
)  # fmt: skip
def test_html(html, expected):
    assert md(CHUNK, **importing("c.html", html)) == expected


def test_a_web_archive():
    archive = (
        'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="cut"\r\n\r\n--cut\r\n'
        'Content-Type: text/html; charset="utf-8"\r\nContent-Transfer-Encoding: quoted-printable\r\n'
        "\r\n<p>cr=C3=AA=\r\npes</p>\r\n--cut--\r\n"
    )
    assert texts(CHUNK, **importing("c.mht", archive)) == ["crêpes"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_plain_text(encoding):
    body = p("Before") + CHUNK + p("After")
    parts = importing("c.txt", "*é*\r\n\x1b".encode(encoding))
    assert texts(body, **parts) == ["Before", "*é*", "\ufffd", "After"]


@pytest.mark.parametrize(
    ("content", "text", "said"),
    [
        ("<p>Café, with encoding='latin-1'".encode(), "Café, with encoding='latin-1'", []),
        (
            "<p>The fee is £250".encode("cp1252"),
            "The fee is £250",
            [("guessed_encoding", "cp1252")],
        ),
        ("<meta charset=latin1><p>“a”".encode("cp1252"), "“a”", []),
    ],
)
def test_a_page_is_decoded_as_a_browser_would_and_a_guess_is_said(content, text, said):
    assert texts(CHUNK, **importing("c.html", content)) == [text]
    assert warnings(CHUNK, **importing("c.html", content)) == said


def test_a_mark_in_a_parts_name_is_not_taken_for_an_import():
    inner = docx(p(picture()), rels=[("image", "image", "a!b.png")], extra={"word/a!b.png": PNG})
    (found,) = docx2md.open(docx(CHUNK, **importing("c.docx", inner))).observe("resource")
    assert (found.part, found.size) == ("word/c.docx!word/a!b.png", len(PNG))
    assert found.origin.part == "word/c.docx"


def test_a_document_brings_its_own_notes_and_pictures(tmp_path):
    cite = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    inner = docx(
        p(r("Inner") + cite + picture(alt="Map")),
        footnotes=f'<w:footnote w:id="2">{p("Inner note")}</w:footnote>',
        rels=[("image", "image", "a.png")],
        extra={"word/a.png": PNG},
    )
    parts = importing("c.docx", inner) | {
        "footnotes": f'<w:footnote w:id="2">{p("Own")}</w:footnote>'
    }
    body = p(r("Outer") + cite) + CHUNK
    assert (
        md(body, **parts) == "Outer[^1]\n\nInner[^2][Image: Map]\n\n[^1]: Own\n\n[^2]: Inner note"
    )
    docx2md.open(docx(body, **parts)).markdown(assets_dir=tmp_path)
    assert [path.read_bytes() for path in tmp_path.glob("*.png")] == [PNG]


def test_any_other_kind_is_reported():
    parts = importing("c.pdf", "%PDF-1.7")
    assert md(p("a") + CHUNK, **parts) == "a\n\n[Object: c.pdf]"
    assert [reason for reason, _ in warnings(CHUNK, **parts)] == ["unsupported_import"]


def test_a_damaged_import_is_a_fault_of_its_part():
    data = docx(p("a") + CHUNK, **importing("c.docx", docx(p("b"))[:200]))
    with pytest.raises(docx2md.IntegrityMismatch, match=r"in the imported word/c\.docx"):
        docx2md.to_markdown(data)
    assert docx2md.open(data).audit().declined == "IntegrityMismatch"
    assert docx2md.open(data, salvage=True).markdown().endswith("\n\na\n\n[Object: c.docx]\n")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "c.html",
            '<p hidden>a</p><img src="https://example.org/">',
            ["hidden_text", "embedded_objects", "external_references"],
        ),
        ("c.docx", docx(p(), extra={"word/vbaProject.bin": b""}), ["macros", "embedded_objects"]),
    ],
    ids=["html", "docx"],
)
def test_the_audit_looks_inside_an_import(name, content, expected):
    audit = docx2md.open(docx(CHUNK, **importing(name, content))).audit()
    assert [finding.kind for finding in audit.findings] == expected


def test_rtf_is_read_as_text_and_that_is_said():
    parts = importing(
        "c.rtf", r"{\rtf1\ansi{\fonttbl{\f0 Serif;}}Caf\'e9 {\b \u-10179?\u-8704?}\par Two}"
    )
    assert texts(CHUNK, **parts) == ["Café 😀", "Two"]
    assert [reason for reason, _ in warnings(CHUNK, **parts)] == ["text_only"]


def test_an_import_inside_a_paragraph():
    assert texts(p(r("a") + CHUNK + r("c")), **importing("c.txt", "b")) == ["a", "b", "c"]


ENCODED = base64.b64encode(PNG).decode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.html", f'<img src="data:image/png;base64,{ENCODED}">'),
        (
            "c.mht",
            'Content-Type: multipart/related; boundary="cut"\n\n--cut\nContent-Type: text/html\n\n'
            '<img src="page_files/a%20b.png">\n--cut\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n'
            f"Content-Location: file:///C:/page_files/a%20b.png\n\n{ENCODED}\n--cut--\n",
        ),
    ],
    ids=["data", "archive"],
)
def test_a_pages_own_pictures_are_resources(name, content, tmp_path):
    document = docx2md.open(docx(CHUNK, **importing(name, content)))
    assert document.markdown(assets_dir=tmp_path).startswith("![](")
    assert [path.read_bytes() for path in tmp_path.glob("*.png")] == [PNG]
    assert b"".join(document.observe("resource", 1).render("decoded")) == PNG


@pytest.mark.parametrize(
    ("rtf", "expected"),
    [
        (r"Price{\super\chftn}{\footnote\pard\plain\chftn  Tax excluded.} is 5", "Price[^1] is 5\n\n[^1]: Tax excluded."),
        (r"a{\footnote\ftnalt b}{\v{\footnote c}}", "a[^e1]\n\n[^e1]: b"),
        (r"{\deleted 900}{\revised 500} \b due\b0  now", "500 **due** now"),
        (r'{\field{\*\fldinst HYPERLINK "https://example.org/"}{\fldrslt here}}', "[here](https://example.org/)"),
        (r"\trowd\cellx1\cellx2\intbl a\cell b\cell\row\pard c", "| a | b |\n| --- | --- |\n\nc"),
        (r"{\fonttbl{\f1\fcharset204 A;}}{\f1\'e4\'e0} \uc2\u8364 EU5 <\{", "да €5 <{"),
        (r"{\pict\bin2 }}}a", "a"),
    ],
)  # fmt: skip
def test_rtf_is_read_as_word_would_import_it(rtf, expected):
    assert md(CHUNK, **importing("c.rtf", r"{\rtf1 " + rtf + "}")) == expected


def test_a_style_sheet_gives_marks_by_the_cascade():
    sheet = "<style>#a{font-weight:normal} .b{font-weight:bold} .c{font-weight:400}</style>"
    html = sheet + "<p class=b>x<p class=b id=a>y<p class='c b'>z"
    assert md(CHUNK, **importing("c.html", html)) == "**x**\n\ny\n\nz"
