"""The switches of the `miku` profile, and the summary, traces and assets that come from it."""

import hashlib
import json

import pytest

import docx2md
from build_docx import PNG, bookmark, docx, item, lvl, num, p, picture, r, style, tbl, tc, text_box
from rendered import md, tree

PARTS = {
    "styles": style(
        "H", '<w:pPr><w:outlineLvl w:val="3"/></w:pPr><w:rPr><w:b/></w:rPr>', name="heading 2"
    )
    + style("Slanted", "<w:rPr><w:i/></w:rPr>")
    + style("Term", "<w:rPr><w:i/></w:rPr>", kind="character"),
    "numbering": num(1, lvl(0, "upperRoman") + lvl(1, "bullet", "•")),
    "footnotes": f'<w:footnote w:id="2">{p("Note")}</w:footnote>',
}
TO = '<w:hyperlink w:anchor="{0}"><w:r><w:t>{0}</w:t></w:r></w:hyperlink>'.format


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (item("a") + item("b", 1, 1) + item("c"), "1. a\n\n    - b\n\n1. c"),
        (item("T", properties='<w:pStyle w:val="H"/>'), "## **T**"),
        (p("a", "<w:rPr><w:i/></w:rPr>"), "*a*"),
        (p(r("a", '<w:rStyle w:val="Term"/>'), '<w:pStyle w:val="Slanted"/>'), "*a*"),
        (p(bookmark("_x") + TO("_x")) + tbl([tc(p(bookmark("y") + TO("y")))]), "_x\n\n| y |\n| --- |"),
        (p(r("2", '<w:vertAlign w:val="superscript"/>'), '<w:pStyle w:val="Quote"/>'), "2"),
        (p(r("a", "<w:vanish/>") + '<w:r><w:footnoteReference w:id="2"/></w:r>'), "a"),
    ],
)  # fmt: skip
def test_miku(body, expected):
    assert md(body, "miku", **PARTS) == expected


ILLUSTRATED = docx(
    p("T", '<w:outlineLvl w:val="0"/>')
    + p()
    + p(r("a ") + picture("one", "A [small] --> map") + picture("two"))
    + item(bookmark("b") + TO("b") + TO("dead") + picture("one"))
    + tbl([tc(p(text_box(p("boxed"))))])
    + "<w:subDoc/>",
    rels=[("one", "image", "media/a.png"), ("two", "image", "../../b.jpeg")],
    extra={"word/media/a.png": PNG, "../b.jpeg": b"JPEG"},
    numbering=PARTS["numbering"],
)


def test_summary():
    assert docx2md.open(ILLUSTRATED).summary() == {
        "paragraphs": 2,
        "headings": 1,
        "listItems": 1,
        "tables": 1,
        "images": 3,
        "imageAssets": 2,
        "drawingLikeUnsupported": 3,
        "links": 1,
        "internalLinks": 1,
        "externalLinks": 0,
        "unsupportedElements": 5,
        "unsupportedCommentTraces": 5,
    }


def test_traces_are_harmless_comments_that_change_nothing_else():
    plain, debug = (docx2md.open(ILLUSTRATED).markdown(debug=on) for on in (False, True))
    assert "<!--" not in plain
    assert debug.count("<!-- unsupported: ") == debug.count("-->") - plain.count("-->") == 5
    assert (
        ":image(word/media/a.png):alt(A [small] - -&gt; map):size-emu(914400x457200) -->" in debug
    )
    assert debug.endswith("<!-- unsupported: subDoc -->\n")
    assert tree(debug).text_content().split() == tree(plain).text_content().split()


def test_assets_are_named_by_content_and_linked_relative_to_the_output(tmp_path):
    folder, png = tmp_path / "my assets", hashlib.sha256(PNG).hexdigest() + ".png"
    jpg = hashlib.sha256(b"JPEG").hexdigest() + ".jpg"
    markdown = docx2md.open(ILLUSTRATED).markdown(assets_dir=folder, relative_to=tmp_path / "out")
    assert f"![A [small] --> map](../my%20assets/{png})![](../my%20assets/{jpg})" in markdown
    assert {path.name for path in tmp_path.rglob("*.*")} == {png, jpg, "manifest.json"}
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["version"] == 1
    assert manifest["assets"][1] == {
        "kind": "image",
        "path": jpg,
        "sourcePath": "../b.jpeg",
        "mediaType": "image/jpeg",
        "altText": "",
        "sourceTrace": "drawing:image(../b.jpeg):size-emu(914400x457200)",
        "story": "main",
        "blockIndex": 1,
        "documentPosition": {"blockIndex": 1, "blockKind": "paragraph", "traceIndex": 1},
        "size": 4,
    }


def test_miku_links_only_images_with_alt_text_and_drops_its_brackets(tmp_path):
    markdown = docx2md.open(ILLUSTRATED, profile="miku").markdown(assets_dir=tmp_path)
    assert [image.get("alt") for image in tree(markdown).iter("img")] == ["A small --> map"]
