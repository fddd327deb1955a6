"""The `definition`, `reference` and `review` selectors, and what a diff says of references."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from structure.test_citations import opened, paragraph

import docx2md
from build_docx import bookmark, docx, field, item, lvl, num, p, r, run, tbl

NUMBERING = num(1, lvl(0) + lvl(1, text="%1.%2"))
TERMS = """
This lease is between Harbour Ltd (the “Port”) and Ann (**Owner**), who is marked "paid".
# 1. Definitions
“Berth” means a place that is:
> (a) afloat; or
> (b) ashore.
“Berth Fee” has the meaning given in clause 2.1.
“Due” or “Levy” the sum owed, and “Levied” shall be construed accordingly.
**Tide Table**: the table that the Port prints.
References to “writing” include e-mail.
# 2. Paying
2.1 The Owner pays ten coins for each of its Berths (each a “Berth Fee”).
2.2 A Berth is not a berth.
"""


def test_terms_are_found_however_they_are_defined():
    found = opened(TERMS).observe("definition")
    assert [each.term for each in found] == [
        *("Port", "Owner", "Berth", "Berth Fee", "Due", "Levy", "Levied", "Tide Table", "Berth Fee")
    ]


def test_a_definition_has_its_limbs_and_counts_its_uses():
    (found,) = opened(TERMS).observe("definition", "BERTHS")
    assert found.text == "“Berth” means a place that is:\n(a) afloat; or\n(b) ashore."
    assert (found.path, found.uses, int(found.last_block) - int(found.block)) == ("1", 2, 2)


def test_the_last_of_a_list_ends_with_its_sentence():
    assert opened(TERMS).observe("definition", "tide table")[0].text.endswith("prints.")


def test_a_definition_goes_on_after_a_colon_and_where_the_next_paragraph_speaks_of_it():
    document = opened(
        "# 1. Terms\n1.1 The Port pays these (the “Port Costs”):\n1.1.1 Dredging.\n1.1.2 Lights.\n"
        "1.2 In this lease:\n“Day” means a weekday.\n“Gear” means all tackle.\nIt excludes nets."
    )
    assert document.observe("definition", "port costs")[0].text.endswith("Lights.")
    assert document.observe("definition", "gear")[0].text.endswith("nets.")


@pytest.mark.parametrize(
    ("term", "asked"),
    [
        *[("Warehouse", "Warehouses"), ("Bonus", "Bonuses"), ("Analysis", "Analyses")],
        *[("Tranche", "Tranches"), ("Most (or another share) in Value", "Most in Value")],
    ],
)
def test_other_forms_of_a_term(term, asked):
    (found,) = opened(f"“{term}” means a thing.\nSee the {asked}.").observe("definition", asked)
    assert found.uses == 1


def test_the_meaning_comes_before_a_pointer_to_it():
    assert [each.path for each in opened(TERMS).observe("definition", "Berth Fee")] == ["2.1", "1"]


def test_a_row_is_a_definition_with_the_rows_that_go_on_from_it():
    rows = (
        ["Term", "Meaning"],
        ["Quay", "the stone edge;"],
        ["", "and its steps."],
        ["Buoy", "a mark."],
    )
    found = docx2md.open(docx(tbl(*rows))).observe("definition")
    assert [each.text for each in found] == [
        "Quay\nthe stone edge;\nand its steps.",
        "Buoy\na mark.",
    ]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("港株式会社（以下「甲」という。）は定める。", "甲"),
        ('항구(이하 "회사"라 한다)는 정한다.', "회사"),
        ("ООО Порт (далее – «Исполнитель») решает.", "Исполнитель"),
        ("Die Hafen GmbH (nachfolgend „Anbieter“) bestimmt.", "Anbieter"),
        ("‘Master’s Log’ means the book.", "Master’s Log"),
    ],
)
def test_other_marks_and_languages(text, term):
    assert [each.term for each in opened(text).observe("definition")] == [term]


def test_a_term_that_is_not_defined_names_the_nearest():
    with pytest.raises(docx2md.NotFound, match="nearest are 'Tide Table'"):
        opened(TERMS).observe("definition", "tide")


CITING = """
# 1. Dues
1.1 The Owner shall:
> (a) moor; and
> (b) pay, as {}.
1.2 The Port may (a) raise them, or (b) waive them under clause 1.1, clause 1.2 or clause 2.1.
# 2. Law
2.1 **Courts.** Those of the quay, save as in clause 2.2.
2.2 **Notices.** They are written.
# Schedule 1
1.1 There are ten berths.
1.2 Two are dry: see paragraph 1.1.
"""


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ("in clauses 1.2 and 2.1 to 2.2", [("ok", "1.2"), ("ok", "2.1"), ("ok", "2.2")]),
        ("in clause 1.2(b), 30 days after", [("ok", "1.2(b)")]),
        ("in paragraph (a) above", [("ok", "1.1(a)")]),
        ("in paragraph 1.2 of Schedule 1", [("ok", "Schedule 1, 1.2")]),
        ("in clause 2.3", [("dead", None)]),
        ("agreed by the Owner. Clause 2.1 applies", [("ok", "2.1")]),
        ("in clause 2.1 to the Port", [("ok", "2.1")]),
        ("in clause 2.1 in the event of a gale", [("ok", "2.1")]),
        ("in clause 2.1 VAT included", [("ok", "2.1")]),
        ("in the Lease, whose clause 2.3 lapses", [("unknown", None)]),
        (
            "in clause 2.3 (Rent) and Schedule 4 of the Lease",
            [("unknown", None), ("external", None)],
        ),
        ("in clause 1.1(c)", [("dead", None)]),
        ("in clause 2.1 (Notices)", [("stale", "2.2")]),
        ("in section 2 of the Harbours Act 1964", [("external", None)]),
        ("in Code Section 1.2", [("external", None)]),
        ("in [ISO 9], §2.3", [("external", None)]),
        ("in clause 40.7", [("unknown", None)]),
        ("in clause 2.3 of any charter", [("unknown", None)]),
    ],
)
def test_a_typed_reference(cited, expected):
    found = opened(CITING.format(cited)).observe("reference")
    assert [(each.status, each.target) for each in found if each.path == "1.1(b)"] == expected
    assert found[-1].target == "Schedule 1, 1.1"


def reference(name, shown, switch="\\r"):
    return field(f" REF {name} {switch} \\h ", r(shown))


def test_a_field_is_held_against_its_bookmark():
    cited = [("_Ref1", "1.1"), ("_Ref1", "2.1"), ("_Ref9", "1"), ("_Ref2", "Table 3", "")]
    body = item("Dues.") + item(bookmark("_Ref1", r("Pay.")), level=1)
    body += p(bookmark("_Ref2", r("Table 4")))
    body += p("".join(r("See clause ") + reference(*each) + r(". ") for each in cited))
    document = docx2md.open(docx(body, numbering=NUMBERING))
    assert [(e.basis, e.status) for e in document.observe("reference")] == [
        ("field", status) for status in ("ok", "stale", "dead", "stale")
    ]
    (finding,) = (each for each in document.audit().findings if each.kind == "broken_references")
    assert finding.count == 3 and "“2.1” is stale; it leads to 1.1" in finding.where[0]


WORDS = ["anchor", "berth", "cargo", "dredger", "ensign", "fender", "gangway", "hawser"]


@settings(max_examples=60)
@given(st.data(), st.integers(3, 7), st.booleans())
def test_an_edit_breaks_exactly_the_references_reported(data, count, is_field):
    names = WORDS[:count]
    targets = {name: data.draw(st.sampled_from(names)) for name in names}
    at, edited = data.draw(st.integers(0, count - 1)), [*names]
    edited[at : at + 1] = data.draw(st.sampled_from([[], ["hawser", names[at]]]))

    def clause(name):
        number = str(names.index(targets[name]) + 1) if name in targets else ""
        cited = reference(f"_Ref{targets[name]}", number) if is_field and number else r(number)
        own = bookmark(f"_Ref{name}", r(f"{name} {name}s {name}ed {name}ing. "))
        return item(own + (r("See clause ") + cited + r(".")) * bool(number))

    before, after = (docx("".join(map(clause, e)), numbering=NUMBERING) for e in (names, edited))
    expected = [
        (str(edited.index(name) + 1), "stale" if target in edited else "dead")
        for name, target in targets.items()
        if name in edited and (target not in edited or edited.index(target) != names.index(target))
    ]
    assert [(e.path, e.status) for e in docx2md.diff(before, after).broken_references] == expected
    if is_field:
        found = docx2md.open(after).observe("reference")
        assert [(each.path, each.status) for each in found if each.status != "ok"] == expected


def test_a_diff_says_what_a_broken_reference_meant():
    before = item("Moor.") + item("Pay the dues.") + item("Mind clause 2.")
    found = docx2md.diff(*(docx(b, numbering=NUMBERING) for b in (before, item("Hail.") + before)))
    for name in ("text", "markdown", "html"):
        assert "broken reference in 4: “clause 2” meant what is now 3" in found.render(name)


@pytest.mark.parametrize(
    ("kind", "after"),
    [
        ("space", 'The  "Port"\xa0pays.'),
        ("quotes", "The “Port” pays."),
        ("case", 'THE "PORT" PAYS.'),
        ("formatting", 'The "**Port**" pays.'),
    ],
)
def test_a_diff_passes_over_what_it_is_told_to_and_no_more(kind, after):
    versions = docx(p('The "Port" pays.')), docx(paragraph(after))
    found = docx2md.diff(*versions, ignore=kind)
    assert (found.changes, found.render()) == ([], "No changes; 1 passed over.\n")
    others = {"space", "quotes", "case", "formatting"} - {kind}
    assert len(docx2md.diff(*versions, ignore=others).changes) == 1


def test_what_is_passed_over_is_not_marked_beside_a_real_change():
    versions = docx(p('The "Port" pays ten coins.')), docx(p("The “Port” pays six coins."))
    assert (
        "The “Port” pays [-ten-]{+six+} coins." in docx2md.diff(*versions, ignore="quotes").render()
    )
    with pytest.raises(docx2md.Usage, match="colour"):
        docx2md.diff(*versions, ignore="colour")


def test_a_diff_cites_a_note_by_its_printed_number():
    mark = p(r("Moor.") + '<w:r><w:footnoteReference w:id="7"/></w:r>')
    notes = (f'<w:footnote w:id="7">{p(f"Within {n} days.")}</w:footnote>' for n in (3, 4))
    assert (
        "changed footnote 1\n" in docx2md.diff(*(docx(mark, footnotes=n) for n in notes)).render()
    )


def tracked(tag, author, text=""):
    content = (
        r(text).replace("w:t>", "w:delText>").replace("<w:t ", "<w:delText ")
        if tag == "del"
        else r(text)
    )
    return f'<w:{tag} w:author="{author}" w:date="2031-01-02T00:00:00Z">{content * bool(text)}</w:{tag}>'


BOLD = '<w:b/><w:rPrChange w:author="Ann"><w:rPr/></w:rPrChange>'
COMMENTED = (
    '<w:commentRangeStart w:id="0"/>' + r("in coin") + '<w:commentRangeEnd w:id="0"/>'
    '<w:r><w:commentReference w:id="0"/></w:r>'
)
RETURNED = docx(
    item(tracked("del", "Zoë", "Hail first."), properties=f"<w:rPr>{tracked('del', 'Zoë')}</w:rPr>")
    + item(r("Moor ") + tracked("moveFrom", "Ann", "with care") + r("now.", BOLD))
    + item(
        r("Pay within ") + tracked("del", "Zoë", "30") + tracked("ins", "Zoë", "=6")
        + tracked("ins", "Zoë", "0") + tracked("ins", "Ann", " clear") + r(" days, ") + COMMENTED
        + tracked("moveTo", "Ann", "with care")
    ),
    numbering=NUMBERING,
    comments=f'<w:comment w:id="0" w:author="Ann">{p("Why coin?")}</w:comment>',
)  # fmt: skip


def test_a_review_has_each_edit_once_and_in_order():
    found = docx2md.open(RETURNED).observe("review")
    assert [(e.kind, e.author, e.path, e.before, e.after) for e in found] == [
        ("deleted", "Zoë", "1", "Hail first.", ""),
        ("formatted", "Ann", "1", "now.", "now."),
        ("replaced", "Zoë", "2", "30", "=60"),
        ("inserted", "Ann", "2", "", " clear"),
        ("comment", "Ann", "2", "in coin", "Why coin?"),
        ("moved", "Ann", "2", "with care", "with care"),
    ]
    assert found[2].context.startswith("Pay within =60 clear days")
    assert found[-1].moved_from.path == "1"


def test_its_csv_keeps_accents_and_runs_no_formula(tmp_path):
    (tmp_path / "a.docx").write_bytes(RETURNED)
    run(
        "observe",
        "a.docx",
        "review",
        "--author",
        "zoë",
        "--format",
        "csv",
        "--out",
        "a.csv",
        cwd=tmp_path,
    )
    written = (tmp_path / "a.csv").read_bytes()
    rows = csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    assert written.startswith(b"\xef\xbb\xbf")
    assert [(row["author"], row["after"]) for row in rows] == [("Zoë", ""), ("Zoë", "'=60")]


def test_a_name_that_is_not_there_is_said():
    document = docx2md.open(RETURNED)
    assert not document.observe("review", author="Bob").items
    assert [each.detail for each in document.warnings] == ["Bob is not among Zoë, Ann"]


def test_a_review_withholds_what_is_blacked_out():
    black = r("secret", '<w:highlight w:val="black"/>')
    found = docx2md.open(docx(p(r("By ") + f"<w:del>{black}</w:del>"))).observe("review")
    assert [each.before for each in found] == ["[REDACTED]"] and "secret" not in found.to_json()


@pytest.mark.parametrize("mark", ["<w:strike/>", '<w:vertAlign w:val="superscript"/>'])
def test_formatting_that_changes_the_meaning_is_not_ignored(mark):
    before, after = (docx(p(r("Pay 10") + r("2", each))) for each in ("", mark))
    assert [each.kind for each in docx2md.diff(before, after, ignore="formatting").changes] == [
        "formatted"
    ]


def test_words_that_were_formatted_apart_stay_apart():
    bold = '<w:b/><w:rPrChange w:author="Ann"><w:rPr/></w:rPrChange>'
    body = p(r("fi", bold) + r("rst", bold) + r(" and ") + r("second", bold))
    assert [each.after for each in docx2md.open(docx(body)).observe("review")] == ["first … second"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("“Berth” is a place to moor.", ["Berth"]),
        ("“berth” is spelled so.", []),
        ("“Berth” was painted there.", []),
        (f"“B{'e' * 89}” means a place.", [f"B{'e' * 89}"]),
        (f"“B{'e' * 90}” means a place.", []),
    ],
)
def test_what_is_quoted_is_not_always_a_term(text, terms):
    assert [each.term for each in opened(text).observe("definition")] == terms
