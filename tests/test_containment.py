"""Nothing escapes: no connection, no process, no path from a member, no markup from text."""

import subprocess
import sys
from xml.sax.saxutils import quoteattr

from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import PNG, docx, field, item, lvl, num, p, picture, r
from rendered import tree

WATCHED = """
import os, sys, docx2md
def watch(event, arguments):
    if event.startswith(("socket.", "subprocess.", "os.system", "os.exec", "urllib.")):
        sys.exit(event)
    if event == "open" and "secret" in str(arguments[0]):
        sys.exit(event)
sys.addaudithook(watch)
with docx2md.open("a.docx", profile="full") as document:
    print(document.markdown(assets_dir="out/assets"))
    document.audit(), document.chunks(), document.observe("resource"), document.observe("part")
"""


def test_what_a_document_names_is_not_opened_fetched_or_run(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("classified")
    body = p(
        picture("climbs")
        + picture("local")
        + field(f'INCLUDETEXT "{secret}"')
        + field("DDEAUTO sh")
    )
    (tmp_path / "a.docx").write_bytes(
        docx(
            body + '<w:altChunk r:id="local"/><w:altChunk r:id="page"/><w:subDoc r:id="local"/>',
            rels=[
                ("climbs", "image", "../../escaped.png"),
                ("local", "image", secret.as_uri()),
                ("page", "aFChunk", "p.html"),
            ],
            extra={
                "../escaped.png": PNG,
                "word/p.html": f'<!DOCTYPE p [<!ENTITY e SYSTEM "{secret.as_uri()}">]><p>&e;</p>',
            },
        )
    )
    done = subprocess.run(
        [sys.executable, "-c", WATCHED], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "classified" not in done.stdout
    assert [path.parent for path in tmp_path.rglob("*.png")] == [tmp_path / "out/assets"]


PIECES = [
    *"[]()<>\"'`\\*!&#\n ",
    "<script>",
    "-->",
    "](x)",
    "javascript:",
    "![",
    "&#10;",
    "\x9b",
    "a",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(TEXT, TEXT, TEXT, TEXT, TEXT)
def test_no_attribute_becomes_markup(tmp_path_factory, alt, address, name, label, author):
    named = quoteattr(name)
    runs = (
        f'<w:bookmarkStart w:id="1" w:name={named}/><w:hyperlink w:anchor={named}>{r("in")}</w:hyperlink>'
        f'<w:hyperlink r:id="web">{r("out")}{picture(alt=alt)}</w:hyperlink>{picture("gone", alt)}'
        '<w:r><w:commentReference w:id="1"/></w:r>'
    )
    data = docx(
        item(runs) + p(runs),
        rels=[("web", "hyperlink", address), ("image", "image", "a.png")],
        extra={"word/a.png": PNG},
        numbering=num(1, lvl(0, text=f"{label}%1")),
        comments=f'<w:comment w:id="1" w:author={quoteattr(author)}>{p("said")}</w:comment>',
    )
    assets = tmp_path_factory.getbasetemp() / "assets"
    markdown = docx2md.open(data, profile="full").markdown(assets_dir=assets, debug=True)
    page = tree(markdown)
    allowed = {"div", "p", "ul", "ol", "li", "a", "img", "sup", "section", "strong"}
    assert {element.tag for element in page.iter("*")} <= allowed
    assert [image.get("alt") for image in page.iter("img")] == [" ".join(alt.split())] * 2
    assert not any(a.get("href", "").strip().startswith("javascript") for a in page.iter("a"))
    assert "\x9b" not in markdown
