"""What changed between two versions."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import docx2md
import generated
import make_schema
from build_docx import (
    PNG,
    bookmark,
    docx,
    item,
    lvl,
    num,
    p,
    picture,
    r,
    run,
    style,
    tbl,
    tc,
    text_box,
)
from rendered import tree

NUMBERING = num(1, lvl(0) + lvl(1, "lowerLetter", "(%2)"))
CLAUSES = [
    "Every vessel pays its dues within 30 days of arrival.",
    "The master keeps a watch on deck at night.",
    "No ballast is thrown into the basin.",
    "Wrecks are lifted at the cost of their owner.",
]
NEW = "Pilots are taken on at the outer buoy."


def changes(before, after, **others):
    return docx2md.diff(
        docx(before, numbering=NUMBERING, **others), docx(after, numbering=NUMBERING, **others)
    ).changes


def kinds(before, after, **others):
    return [change.kind for change in changes(before, after, **others)]


def numbered(texts):
    return "".join(map(item, texts))


def typed(texts):
    return "".join(p(f"{n}. {text}") for n, text in enumerate(texts, 1))


@pytest.mark.parametrize("write", [numbered, typed])
def test_one_added_clause_is_one_insertion_and_the_rest_are_renumbered(write):
    found = changes(write(CLAUSES), write([CLAUSES[0], NEW, *CLAUSES[1:]]))
    assert [(c.kind, c.before and c.before.path, c.after.path) for c in found] == [
        ("inserted", None, "2"), *(("renumbered", str(n), str(n + 1)) for n in (2, 3, 4)),
    ]  # fmt: skip


def test_a_number_that_is_no_label_is_a_word():
    assert kinds(p("2.5 tons are allowed"), p("3.5 tons are allowed")) == ["changed"]


def test_an_edit_beside_an_insertion_is_found_by_its_likeness():
    after = [NEW, CLAUSES[0].replace("30", "60"), *CLAUSES[1:]]
    inserted, changed = changes("".join(map(p, CLAUSES)), "".join(map(p, after)))
    assert inserted.after.text == NEW
    assert changed.words[1:3] == [("deleted", "30"), ("inserted", "60")]


def test_a_paragraph_that_is_moved_and_edited_is_one_move():
    after = [*CLAUSES[1:], CLAUSES[0].replace("30", "60")]
    (moved,) = changes("".join(map(p, CLAUSES)), "".join(map(p, after)))
    assert (moved.kind, moved.before.block, moved.after.block) == ("moved", "1", "4")
    assert ("inserted", "60") in moved.words


def test_rows_notes_and_text_boxes_are_compared():
    rows = ["Berth", "Dues"], ["North", "10"], ["South", "20"]
    found = changes(tbl(*rows), tbl(rows[0], ["East", "5"], rows[1], ["South", "25"]))
    assert [(c.kind, c.after.text) for c in found] == [
        ("inserted", "East\t5"),
        ("changed", "South\t25"),
    ]
    assert kinds(p(text_box(p("at dawn"))), p(text_box(p("at dusk")))) == ["changed"]

    def noted(id, text):
        body = p(r("Dues") + f'<w:r><w:footnoteReference w:id="{id}"/></w:r>')
        return docx(body, footnotes=f'<w:footnote w:id="{id}">{p(text)}</w:footnote>')

    assert not docx2md.diff(noted(1, "In coin"), noted(7, "In coin")).changes
    (change,) = docx2md.diff(noted(1, "In coin"), noted(7, "In kind")).changes
    assert (change.before.story, change.after.story) == ("footnote:1", "footnote:7")


def test_a_picture_link_or_equation_is_content():
    def version(image=PNG, name="a.png", address="https://example.org/a", formula="x"):
        link = f'<w:hyperlink r:id="l">{r("tides")}</w:hyperlink>'
        body = p(picture()) + p(link) + p(f"<m:oMath><m:r><m:t>{formula}</m:t></m:r></m:oMath>")
        rels = [("image", "image", name), ("l", "hyperlink", address)]
        return docx(body, rels=rels, extra={f"word/{name}": image})

    assert not docx2md.diff(version(), version(name="b.png")).changes
    for other in ({"image": PNG + b"x"}, {"address": "https://example.org/b"}, {"formula": "y"}):
        assert [c.kind for c in docx2md.diff(version(), version(**other)).changes] == ["changed"]


def test_other_run_splits_are_no_change_but_other_marks_are():
    whole = p(r("Dues ") + r("are owed", "<w:b/>"))
    split = p(r("Du") + r("es") + r(" are", "<w:b/>") + r(" owed", "<w:b/>"))
    assert (
        docx2md.diff(docx(whole), docx(split + p())).render()
        == "No changes, but the bytes differ.\n"
    )
    assert "the bytes are the same" in docx2md.diff(docx(whole), docx(whole)).render()
    assert kinds(whole, p(r("Dues are ") + r("owed", "<w:b/>"))) == ["formatted"]


TEXTS = st.lists(
    st.sampled_from(["ebb", "flood", "tide", "quay", "港"]), min_size=1, max_size=6
).map(" ".join)
EDITS = st.tuples(
    st.sampled_from(["inserted", "deleted", "changed", "moved"]),
    st.integers(0, 99),
    st.integers(0, 99),
    TEXTS,
)


def blocks(side):
    return range(int(side.block), int(side.last_block) + 1) if side else ()


def edited(texts, kind, at, to, text):
    texts = [*texts]
    if kind == "inserted":
        texts.insert(at % (len(texts) + 1), text)
    elif texts:
        old = texts.pop(at % len(texts))
        place = to if kind == "moved" else at
        texts[place % (len(texts) + 1) : place % (len(texts) + 1)] = {
            "moved": [old],
            "changed": [text],
        }.get(kind, [])
    return texts


@given(st.lists(TEXTS, max_size=12), st.lists(EDITS, max_size=5))
def test_the_changes_turn_the_first_text_into_the_second(before, edits):
    after = before
    for edit in edits:
        after = edited(after, *edit)
    found = changes("".join(map(p, before)), "".join(map(p, after)))
    gone = {block for change in found for block in blocks(change.before)}
    texts = [text for block, text in enumerate(before, 1) if block not in gone]
    for change in sorted((c for c in found if c.after), key=lambda c: int(c.after.block)):
        said = {
            side: "".join(t for kind, t in change.words if kind != side)
            for side in ("inserted", "deleted")
        }
        assert said["inserted"] == "\n".join(before[n - 1] for n in blocks(change.before))
        at = int(change.after.block) - 1
        texts[at:at] = said["deleted"].split("\n")
    assert texts == after


@given(st.lists(TEXTS, max_size=12), EDITS)
def test_a_lone_edit_is_one_change(before, edit):
    after = edited(before, *edit)
    assert kinds("".join(map(p, before)), "".join(map(p, after))) == [edit[0]] * (before != after)


@given(generated.SHAPES)
def test_a_paragraph_put_before_any_document_is_one_insertion(shapes):
    before, after = (
        docx(lead + generated.body(shapes), numbering=generated.NUMBERING) for lead in ("", p(NEW))
    )
    assert not docx2md.diff(before, before, "full").changes
    assert [c.after.text for c in docx2md.diff(before, after, "full").changes] == [NEW]


@pytest.fixture
def drafts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = "Pay *now* <script>[x](y) \u009b"
    for name, texts in {"a.docx": CLAUSES, "b.docx": [odd, *CLAUSES]}.items():
        Path(name).write_bytes(docx(numbered(texts), numbering=NUMBERING))


def test_the_command_and_its_formats(drafts):
    done = run("diff", "a.docx", "b.docx")
    assert done.returncode == 1 and run("diff", "a.docx", "a.docx").returncode == 0
    assert done.stdout.splitlines()[2:] == [
        "inserted 1", "    {+Pay *now* <script>[x](y) \\x9b+}", "renumbered 4: 1 → 2 … 4 → 5", "1 inserted, 4 renumbered.",
    ]  # fmt: skip
    assert run("diff", "a.docx", "missing.docx").returncode == 3
    assert run("diff", "a.docx", "b.docx", "--out", "b.docx").returncode == 2
    record = json.loads(run("diff", "a.docx", "b.docx", "--format", "json").stdout)
    jsonschema.validate(record, make_schema.schema())
    assert record == docx2md.diff("a.docx", "b.docx").to_dict()
    page = html.fromstring(run("diff", "a.docx", "b.docx", "--format", "html").stdout)
    markdown = tree(run("diff", "a.docx", "b.docx", "--format", "markdown").stdout)
    for shown in (page, markdown):
        assert "Pay *now* <script>[x](y) \\x9b" in [each.text for each in shown.iter("ins")]


def test_versions_in_an_archive(drafts):
    store = docx2md.Archive("store.db")
    store.add("a.docx")
    Path("b.docx").replace("a.docx")
    store.add("a.docx")
    assert "--- a.docx@1" in run("diff", "--archive", "store.db", "a.docx@1", "a.docx@2").stdout


def test_what_is_not_compared_is_said(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(docx(p(r("seen") + r(name, "<w:vanish/>"))))
    done = run("diff", tmp_path / "a", tmp_path / "b")
    assert done.returncode == 0 and "Not compared: hidden text (--hidden)" in done.stdout
    assert run("diff", tmp_path / "a", tmp_path / "b", "--hidden").returncode == 1


@pytest.mark.parametrize(
    ("properties", "detail"),
    [("<w:strike/>", "strike: “not”"), ('<w:color w:val="FFFFFF"/>', "concealed: “not”")],
)
def test_a_change_of_look_names_its_words(properties, detail):
    after = p(r("It is ") + r("not", properties) + r(" owed"))
    (change,) = docx2md.diff(docx(p("It is not owed")), docx(after), "full").changes
    assert (change.kind, change.detail) == ("formatted", detail)


def test_an_amount_cannot_change_its_column_unseen():
    def nested(*amounts):
        return tbl([tc(tbl(["Buyer", "Seller"], amounts) + p()), "Note"])

    assert kinds(nested("100", ""), nested("", "100")) == ["changed"]
    wide = '<w:gridSpan w:val="2"/>'
    assert kinds(tbl([tc("x", wide), "y"]), tbl(["x", tc("y", wide)])) == ["changed"]


def test_clauses_that_are_numbered_in_a_table_are_renumbered():
    def table(texts):
        return tbl(*([f"{n}.", text] for n, text in enumerate(texts, 1)))

    assert kinds(table(CLAUSES), table([NEW, *CLAUSES])) == ["inserted", *["renumbered"] * 4]


def test_a_link_is_followed_to_its_paragraph_whatever_its_bookmark_is_called():
    def version(first, second, target):
        link = p(f'<w:hyperlink w:anchor="{target}">{r("see")}</w:hyperlink>')
        return link + p(bookmark(first, r("Berths"))) + p(bookmark(second, r("Dues")))

    assert kinds(version("_a", "_b", "_a"), version("_x", "_y", "_x")) == []
    assert kinds(version("_a", "_b", "_a"), version("_a", "_b", "_b")) == ["changed"]


def test_a_tracked_deletion_does_not_run_into_its_replacement():
    tracked = f"<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{r('60')}</w:ins>"
    (change,) = docx2md.diff(docx(p("30")), docx(p(tracked)), "full").changes
    assert change.after.text == "[deleted: 30]60"


def test_a_split_or_a_join_marks_only_the_break():
    whole, halves = p(f"{CLAUSES[0]} {CLAUSES[1]}"), p(CLAUSES[0]) + p(CLAUSES[1])
    (split,), (joined,) = changes(whole, halves), changes(halves, whole)
    assert (split.after.block, split.after.last_block) == ("1", "2")
    assert joined.words[1:3] == [("deleted", "\n"), ("inserted", " ")]


def test_page_numbers_in_the_contents_are_one_line():
    def version(*pages):
        entries = (
            p(r(title) + f"<w:r><w:tab/><w:t>{page}</w:t></w:r>", '<w:pStyle w:val="toc"/>')
            for title, page in zip(("Berths", "Dues"), pages, strict=True)
        )
        return docx("".join(entries), styles=style("toc", name="toc 1"))

    found = docx2md.diff(version(2, 9), version(3, 10))
    assert found.render().splitlines()[2:] == ["renumbered 2 in the contents", "2 renumbered."]
    assert found.changes[1].after.text == "Dues\t10"


def test_a_change_with_no_number_is_placed_by_its_heading():
    title = p("Dues", '<w:outlineLvl w:val="0"/>')
    old, new = (docx(title + p(f"Pay within {days} days.")) for days in (30, 60))
    assert docx2md.diff(old, new).render().splitlines()[2] == "changed under “Dues”"
