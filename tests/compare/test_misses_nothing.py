"""A diff that finds no change means that Word shows none, and a change is called what it is."""

import pytest

import docx2md
from build_docx import docx, field, item, lvl, num, p, part, r, run, tbl, tc
from build_objects import compound, embedding

MARK = '<w:r><w:commentReference w:id="0"/></w:r>'


def letter(header="Fee 100", footer="Fee 100", comment="Fee 100", author="A", on=0):
    uses = '<w:sectPr><w:headerReference r:id="h"/><w:footerReference r:id="f"/></w:sectPr>'
    return docx(
        "".join(p(r(text) + MARK * (n == on)) for n, text in enumerate(["Terms", "Dues"])) + uses,
        rels=[("h", "header", "h.xml"), ("f", "footer", "f.xml")],
        extra={"word/h.xml": part("w:hdr", p(header)), "word/f.xml": part("w:ftr", p(footer))},
        comments=f'<w:comment w:id="0" w:author="{author}">{p(comment)}</w:comment>',
    )


def changes(before, after):
    return docx2md.diff(docx(before), docx(after)).changes


@pytest.mark.parametrize(
    ("kind", "flag"), [("header", "headers"), ("footer", "headers"), ("comment", "comments")]
)
def test_margins_and_comments_are_compared_unless_turned_off(tmp_path, kind, flag):
    (tmp_path / "a").write_bytes(letter())
    (tmp_path / "b").write_bytes(letter(**{kind: "Fee 900"}))
    assert run("diff", "a", "b", cwd=tmp_path).returncode == 1
    assert run("diff", "a", "b", f"--no-{flag}", cwd=tmp_path).returncode == 0
    with docx2md.open(tmp_path / "a") as old, docx2md.open(tmp_path / "b") as new:
        assert [
            change.after.story.partition(":")[0] for change in docx2md.diff(old, new).changes
        ] == [kind]


@pytest.mark.parametrize(
    ("other", "detail"),
    [({"author": "B"}, "by “B” instead of “A”"), ({"on": 1}, "on “Dues” instead of “Terms”")],
)
def test_a_comment_has_an_author_and_a_place(other, detail):
    assert [change.detail for change in docx2md.diff(letter(), letter(**other)).changes] == [detail]


def test_the_page_that_a_footer_was_last_drawn_on_is_no_change():
    def footer(fee, page):
        return letter(footer=r(f"Fee {fee}, page ") + field("PAGE", r(page)))

    assert not docx2md.diff(footer(2, "2"), footer(2, "7")).changes
    (change,) = docx2md.diff(footer(2, "2"), footer(7, "7")).changes
    assert change.after.text == "Fee 7, page [PAGE]"


def test_an_attachment_is_compared_by_what_it_holds():
    def attached(data):
        return docx(**embedding("AcroExch.Document", data, "Icon"))

    stored = compound("CONTENTS", b"Fee 100")
    assert docx2md.diff(attached(stored), attached(compound("CONTENTS", b"Fee 900"))).changes
    assert docx2md.diff(attached(b"Fee 100"), attached(b"Fee 900")).changes
    assert not docx2md.diff(attached(stored), attached(stored + bytes(512))).changes


def test_a_word_that_is_struck_out_beside_an_edit():
    before = p("It shall not be paid in 30 days")
    (change,) = changes(
        before, p(r("It shall ") + r("not", "<w:strike/>") + r(" be paid in 31 days"))
    )
    assert (change.kind, change.detail) == ("changed", "strike: “not”")
    (change,) = changes(p("It is owed"), p(r("It is ") + r("not", "<w:strike/>") + r(" owed")))
    assert change.detail == "strike: “not”"


def test_a_word_that_turns_white_is_deleted_and_one_that_was_never_seen_is_not_quoted():
    white = '<w:color w:val="FFFFFF"/>'
    (change,) = changes(p("It is not owed"), p(r("It is ") + r("not ", white) + r("owed")))
    assert change.kind == "changed" and any("not" in t for k, t in change.words if k == "deleted")
    found = docx2md.diff(docx(p("Dues")), docx(p(r("Fees") + r("secret", white))))
    assert "secret" not in found.to_json() and "concealed text" in found.not_compared


def test_a_value_that_changes_column_is_what_is_marked():
    (change,) = changes(tbl(["Berth", "X", ""]), tbl(["Berth", "", "X"]))
    assert [pair for pair in change.words if pair[0] != "same"] == [
        ("deleted", "X"),
        ("inserted", "X"),
    ]


@pytest.mark.parametrize(
    ("before", "after", "kinds"),
    [
        ("9.00 9.30 10.00", "9.00 9.45 10.00", ["changed"]),
        ("9.15 9.30 9.50", "9.15 9.45 9.50", ["changed"]),
        ("1. 2. 3.", "1. 2. 7.", ["changed"]),
        ("1. 2. 3.", "2. 3. 4.", ["renumbered"] * 3),
    ],
)
def test_only_a_number_that_counts_is_renumbered(before, after, kinds):
    def lines(numbers):
        pairs = zip(numbers.split(), ["Doors open", "The vote", "All leave"], strict=True)
        return "".join(p(r(number) + "<w:r><w:tab/></w:r>" + r(text)) for number, text in pairs)

    assert [change.kind for change in changes(lines(before), lines(after))] == kinds


def test_a_box_that_is_ticked_by_its_bullet():
    numbering = num(1, lvl(0, "bullet", "☐")) + num(2, lvl(0, "bullet", "☒"))
    before, after = (docx(item("Insured", id), numbering=numbering) for id in (1, 2))
    assert [change.detail for change in docx2md.diff(before, after).changes] == ["☐ becomes ☒"]


def test_the_underline_of_a_link_is_no_change():
    link = '<w:hyperlink w:anchor="_Toc1">{}</w:hyperlink>'.format
    assert not changes(p(link(r("Berths", '<w:u w:val="single"/>'))), p(link(r("Berths"))))


def sections(*headers, page="default"):
    """A section for each header, which has a part of its own."""
    ends = (
        p("a", f'<w:sectPr><w:headerReference w:type="{page}" r:id="{n}"/><w:titlePg/></w:sectPr>')
        for n in range(len(headers))
    )
    return docx(
        "".join(ends),
        rels=[(n, "header", f"h{n}.xml") for n in range(len(headers))],
        extra={f"word/h{n}.xml": part("w:hdr", p(text)) for n, text in enumerate(headers)},
    )


def noted(*notes, start=1):
    marks = "".join(f'<w:r><w:footnoteReference w:id="{n + 2}"/></w:r>' for n in range(len(notes)))
    counted = f'<w:sectPr><w:footnotePr><w:numStart w:val="{start}"/></w:footnotePr></w:sectPr>'
    each = (
        f'<w:footnote w:id="{n}">{"".join(map(p, own))}</w:footnote>'
        for n, own in enumerate(notes, 2)
    )
    return docx(p(r("a") + marks) + counted, footnotes="".join(each))


def commented(words):
    text = "".join(
        ON(r(each)) if each == words else r(each) for each in ("buyer", " pays ", "seller")
    )
    return docx(p(text), comments=f'<w:comment w:id="0">{p("Who?")}</w:comment>')


def dated(day):
    return field("DATE", r(day)).replace('"begin"', '"begin" w:fldLock="1"')


ON = f'<w:commentRangeStart w:id="0"/>{{}}<w:commentRangeEnd w:id="0"/>{MARK}'.format
MATH = "<m:oMath><m:r><w:rPr>{}</w:rPr><m:t>x</m:t></m:r></m:oMath>".format
VISIBLE = {
    "a section's header": (sections("100", "900", "100"), sections("100", "900", "900")),
    "one of two headers struck out": (sections("100", "100"), sections("100", r("100", "<w:strike/>"))),
    "a header's pages": (sections("100"), sections("100", page="first")),
    "a locked date": (sections(dated("1 May")), sections(dated("2 June"))),
    "a note's number": (noted(["One"]), noted(["One"], start=41)),
    "a paragraph's note": (noted(["One", "Two"], ["Six"]), noted(["One"], ["Two", "Six"])),
    "a merge": (docx(tbl(["5", ""], ["a", "b"])), docx(tbl([tc("5", '<w:gridSpan w:val="2"/>')], ["a", "b"]))),
    "a comment's words": (commented("buyer"), commented("seller")),
    "an equation struck out": (docx(p(MATH(""))), docx(p(MATH("<w:strike/>")))),
    "a tick": [docx(item("Insured"), numbering=num(1, lvl(0, "bullet", mark))) for mark in "✓✗"],
}  # fmt: skip


@pytest.mark.parametrize("name", VISIBLE)
def test_it_is_a_change(name):
    assert docx2md.diff(*VISIBLE[name]).changes


def test_what_does_not_show_is_none():
    assert not changes(p("a b"), p(r("a b") + r(" secret", '<w:color w:val="FFFFFF"/>')))
    later = docx2md.diff(noted(["Two"]), noted(["One"], ["Two"])).changes
    assert [change.after.text for change in later if change.after.story != "main"] == ["One"]


def test_a_paragraph_may_change_more_in_its_place_than_as_it_moves():
    old, new = (
        p("The master keeps one register of every vessel"),
        p("The master keeps one list for each vessel"),
    )
    rest, other = p("Dues are paid") + p("Pilots wait") + p("Locks open"), p("Cranes lift")
    assert [c.kind for c in changes(old + rest, rest + new)] == ["deleted", "inserted"]
    fill = "".join(p(f"w{n} x{n}") for n in range(70))
    assert [c.kind for c in changes(other + old + rest, other + fill + new + rest)][-1] == "changed"
