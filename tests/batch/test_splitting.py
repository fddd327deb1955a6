"""`convert --split`, and links between the documents of one run."""

import re
from collections import Counter
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
from build_docx import PNG, bookmark, docx, p, picture, r, run, style, tbl, tc
from rendered import tree, words

STYLES = (
    "".join(style(f"H{n}", name=f"heading {n}") for n in (1, 2, 3))
    + style("Title")
    + style("toc", name="toc 1")
)


def styled(content, id="H1"):
    return p(content, f'<w:pStyle w:val="{id}"/>')


def convert(folder, body, split=1, profile="default", overwrite=False, **others):
    (folder / "guide.docx").write_bytes(docx(body, styles=STYLES, **others))
    how = {"out_dir": folder / "out", "assets_dir": folder / "out/assets", "overwrite": overwrite}
    (result,) = docx2md.Batch(profile=profile, workers=1).convert(
        folder / "guide.docx", split=split, **how
    )
    return result, {
        each.name: each.read_text("utf-8") for each in sorted((folder / "out/guide").glob("*"))
    }


def test_links_notes_and_pictures_follow_their_text(tmp_path):
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    body = p("Draft") + styled("Guide", "Title") + styled("Arrival")
    body += p(f'<w:hyperlink w:anchor="_Ref1">{r("See")}</w:hyperlink>') + styled("Tides", "H3")
    body += p(bookmark("_Ref1")) + styled("Arrival") + p(r("Pay") + note + picture())
    others = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}
    result, pages = convert(
        tmp_path, body, footnotes=f'<w:footnote w:id="1">{p("Cash")}</w:footnote>', **others
    )
    assert result.output == "guide/index.md"
    assert (
        pages["index.md"]
        == "# Guide\n\nDraft\n\n- [Arrival](01-arrival.md)\n- [Arrival](02-arrival-2.md)\n"
    )
    assert pages["01-arrival.md"] == "# Arrival\n\n[See](02-arrival-2.md#_ref1)\n\n## Tides\n"
    last = tree(pages["02-arrival-2.md"])
    assert last.xpath("//a[@id='_ref1']") and "Cash" in last.text_content()
    assert (tmp_path / "out/guide" / last.xpath("//img/@src")[0]).exists()


@pytest.mark.parametrize(
    ("body", "split", "top"),
    [
        (styled("A") + styled("B"), 0, "# guide\n\n## A\n\n## B"),
        (styled("A") + styled("B", "H2"), 0, "# A\n\n## B"),
        (styled("A") + styled("B"), 1, "# guide\n\n- [A](01-a.md)"),
        (p("The master keeps a register of them all.") + styled("Annex", "Title"), 1, "# guide"),
        (p("2031") + p(r("Big", '<w:b/><w:sz w:val="40"/>')) + p("Some text."), 0, "# Big\n\n2031"),
        (styled("A") + p("Contents") + styled("B", "toc") + styled("B"), 1, "# A\n\nContents"),
        (styled("Contents") + styled("B", "toc") + styled("B"), 1, "# guide"),
    ],
)
def test_the_index_stands_under_the_title(body, split, top, tmp_path):
    assert convert(tmp_path, body, split)[1]["index.md"].startswith(top)


def test_a_rerun_keeps_what_is_the_users_and_removes_its_own_stale_pages(tmp_path):
    two, one = styled("A") + styled("B"), p("Text.") + styled("A")
    convert(tmp_path, two)
    assert convert(tmp_path, two)[0].status == "skipped"
    (tmp_path / "out/guide/mine.md").write_text("Mine")
    (tmp_path / "out/guide/02-b.md").write_text("Edited")
    for body in two, one:
        result, pages = convert(tmp_path, body)
        assert "was edited" in result.error.message and pages["02-b.md"] == "Edited"
    assert [*convert(tmp_path, two, overwrite=True)[1]] == [
        "01-a.md",
        "02-b.md",
        "index.md",
        "mine.md",
    ]
    assert [*convert(tmp_path, one)[1]] == ["01-a.md", "index.md", "mine.md"]


def test_a_rerun_into_the_sources_folder_keeps_its_names_and_only_one_form(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(p("x")))
    for flags, pages in ([], ["a.md"]), *[(["--split", "1"], ["a/index.md"])] * 2, ([], ["a.md"]):
        assert run("convert", ".", "--out-dir", ".", *flags, cwd=tmp_path).returncode == 0
        assert [each.relative_to(tmp_path).as_posix() for each in tmp_path.rglob("*.md")] == pages


@pytest.mark.parametrize(
    ("flags", "page", "expected"),
    [
        ([], "a/one.md", ["../b%20c.docx.md#dues", "../late.md"]),
        (["--split", "1"], "a/one/index.md", ["../../b%20c-docx/index.md", "../../late/index.md"]),
    ],
)
def test_a_link_to_another_document_leads_to_its_markdown(flags, page, expected, tmp_path):
    targets = "..\\B%20c.docx#Dues", "../late.docx", "../../outside.docx"
    rels = "".join(
        f'<Relationship Id="l{n}" Type="x/hyperlink" Target="{to}" TargetMode="External"/>'
        for n, to in enumerate(targets)
    )
    listed = {
        "word/_rels/document.xml.rels": f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{rels}</Relationships>'
    }
    body = "".join(p(f'<w:hyperlink r:id="l{n}">{r("go")}</w:hyperlink>') for n in range(3))
    (tmp_path / "in/a").mkdir(parents=True)
    (tmp_path / "in/a/one.docx").write_bytes(docx(body, extra=listed))
    for name in "in/b c.docx", "in/b c.docm", "outside.docx":
        (tmp_path / name).write_bytes(docx(p("x")))

    def links():
        assert run("convert", "in", "--out-dir", "out", *flags, cwd=tmp_path).returncode == 0
        return tree((tmp_path / "out" / page).read_text()).xpath("//a/@href")

    assert links() == [expected[0], *targets[1:]]
    (tmp_path / "in/late.docx").write_bytes(docx(p("x")))
    assert links() == [*expected, targets[2]]


BLOCKS = st.tuples(
    st.sampled_from(["H1", "H2", "H3", "Title", "text", "cell", "empty", "note"]),
    st.integers(0, 11),
)


@settings(max_examples=40)
@given(
    st.lists(BLOCKS, min_size=1, max_size=12),
    st.integers(0, 3),
    st.sampled_from(["default", "readable"]),
)
def test_splitting_loses_no_word_and_breaks_no_link(tmp_path_factory, blocks, level, profile):
    body = notes = ""
    for at, (kind, to) in enumerate(blocks):
        link = f'<w:hyperlink w:anchor="_b{to % len(blocks)}">{r(f"to{at}")}</w:hyperlink>'
        content = bookmark(f"_b{at}", "" if kind == "empty" else r(f"Same w{at} ") + link)
        if kind == "note":
            notes += f'<w:footnote w:id="{at + 1}">{p(content)}</w:footnote>'
            content = r(f"n{at} ") + f'<w:r><w:footnoteReference w:id="{at + 1}"/></w:r>'
        body += tbl([tc(p(content)), "x"]) if kind == "cell" else styled(content, kind)
    folder = tmp_path_factory.mktemp("split")
    pages = {
        name: tree(text)
        for name, text in convert(folder, body, level, profile, footnotes=notes)[1].items()
    }
    whole = tree(docx2md.to_markdown(folder / "guide.docx", profile))
    assert not Counter(words(whole)) - Counter(
        word for page in pages.values() for word in words(page)
    )
    followed = 0
    for name, page in pages.items():
        assert len(page.xpath("//h1")) == 1
        for address in page.xpath("//a/@href"):
            file, _, anchor = map(unquote, address.partition("#"))
            assert not anchor or pages[file or name].xpath("//*[@id=$id]", id=anchor)
            followed += not re.match("fn", anchor)
            assert (file or name) in pages
    assert followed >= len([a for a in whole.xpath("//a/@href") if not a.startswith("#fn")])
