"""The `outline`, `clause` and `passage` selectors, and the paths of blocks and chunks."""

import json

import pytest

import docx2md
from build_docx import docx, item, lvl, num, p, r, run, tbl, tc

NUMBERING = num(
    1, lvl(0) + lvl(1, text="%1.%2") + lvl(2, "lowerLetter", "(%3)") + lvl(3, "lowerRoman", "(%4)")
)
PROSE = "Every vessel that lies in the basin shall pay the dues that the harbour master has fixed for the year. "


def heading(text, level=1):
    return p(text, f'<w:outlineLvl w:val="{level - 1}"/>')


CONTRACT = (
    heading("Terms")
    + item("Berths.")
    + item("Dues.")
    + item("Dues are paid:", level=1)
    + item("in coin;", level=2)
    + item("in kind, as:", level=2)
    + item("fish.", level=3)
    + p("Nothing else is taken.")
    + item("Dues are fixed yearly.", level=1)
    + heading("Signing", 2)
    + p("Signed at the quay.")
    + heading("Annex")
    + p("A chart.")
)


def opened(body, profile="default"):
    return docx2md.open(docx(body, numbering=NUMBERING), profile=profile)


def cited(body, number, profile="default"):
    return [
        (each.match, each.path, each.text)
        for each in opened(body, profile).observe("clause", number)
    ]


def test_the_outline_nests_clauses_under_headings():
    found = opened(CONTRACT).observe("outline")
    assert [(e.kind, e.level, e.label, e.path, e.parent, e.block, e.last_block) for e in found] == [
        ("heading", 1, None, None, None, "1", "11"),
        ("clause", 1, "1.", "1", "1", "2", "2"),
        ("clause", 1, "2.", "2", "1", "3", "9"),
        ("clause", 2, "2.1", "2.1", "3", "4", "8"),
        ("clause", 3, "(a)", "2.1(a)", "4", "5", "5"),
        ("clause", 3, "(b)", "2.1(b)", "4", "6", "7"),
        ("clause", 4, "(i)", "2.1(b)(i)", "6", "7", "7"),
        ("clause", 2, "2.2", "2.2", "3", "9", "9"),
        ("heading", 2, None, None, "1", "10", "11"),
        ("heading", 1, "Annex", "Annex", None, "12", "13"),
    ]


@pytest.mark.parametrize(
    "number", ["2.1(b)", "2.1 (b)", "2.1.b", "2.1(B)", "clause 2.1(b)", "§ 2.1(b)"]
)
def test_a_clause_is_found_as_people_type_it(number):
    assert cited(CONTRACT, number) == [(1, "2.1(b)", "in kind, as:"), (1, "2.1(b)(i)", "fish.")]


def test_a_clause_holds_the_prose_before_the_next_but_the_last_holds_no_signature():
    assert cited(CONTRACT, "2.1")[-1] == (1, "2.1", "Nothing else is taken.")
    assert cited(item("a") + item("b") + p("Signed"), 2) == [(1, "2", "b")]


@pytest.mark.parametrize("profile", ["default", "readable"])
def test_typed_numbers_count_under_any_profile(profile):
    body = "".join(
        map(
            p,
            [
                "Article 4",
                "1. Moor.",
                "Article 5",
                "1. Pay.",
                "2. Wait:",
                "(a) here;",
                "(b) there.",
            ],
        )
    )
    found = opened(body, profile).observe("clause", "Article 5(2)(b)")
    assert [(e.label, e.path, e.basis, e.text) for e in found] == [
        ("(b)", "Article 5(2)(b)", "typed", "there.")
    ]
    assert (
        cited(body, "5", profile)
        == cited(body, "art. 5", profile)
        == cited(body, "Article 5", profile)
    )


def test_numbers_that_run_on_under_numbered_headings_are_cited_alone():
    body = heading("Part 1") + item("a") + item("b") + heading("Part 2") + item("c")
    assert [e.path for e in opened(body).observe("outline")] == ["Part 1", "1", "2", "Part 2", "3"]


def test_a_list_of_parties_is_no_parent_of_the_first_paragraph():
    body = (
        p("(1) The Ferry")
        + p("(2) The Barge")
        + p("Judgment")
        + item("It began.", properties='<w:ind w:left="720"/>')
    )
    assert cited(body, "1")[0] == (1, "1", "It began.")


def test_a_number_that_recurs_gives_the_documents_own_first():
    quoted = p("2.\tQuoted.", '<w:pStyle w:val="Quote"/>')
    schedule = heading("Schedule 1") + p("1. Fish.") + p("2. Coin.")
    body = item("One.") + quoted + tbl([tc("2.\tIn a cell."), "x"]) + item("Two.") + schedule
    assert cited(body, "2") == [(1, "2", "Two.")]
    others = [cited(body, f"2#{nth}")[0][2] for nth in (2, 3, 4)]
    assert others == ["Coin.", "Quoted.", "In a cell."]


def test_an_unmarked_quotation_of_a_later_number_comes_second():
    body = item("One.") + p("3.\tQuoted.") + item("Two.") + item("Three.")
    assert cited(body, "3")[0] == (1, "3", "Three.")


def test_clauses_in_a_table_hold_the_cells_beside_their_numbers():
    assert cited(tbl(["1.1", "Moor."], ["1.2", "Pay."]), "1.1") == [
        (1, "1.1", "1.1"),
        (1, "1.1", "Moor."),
    ]


def test_what_is_missing_names_the_nearest():
    with pytest.raises(docx2md.NotFound, match=r"nearest are 2\.2, 2\.1"):
        opened(CONTRACT).observe("clause", "2.3")
    with pytest.raises(docx2md.NotFound, match="nearest are 'Signing'"):
        opened(CONTRACT).observe("passage", "Singing")
    for selector in ("clause", "passage"):
        with pytest.raises(docx2md.Usage):
            opened(CONTRACT).observe(selector)


def test_a_passage_runs_to_the_next_heading_of_its_level():
    found = opened(CONTRACT).observe("passage", "terms")
    assert (found[0].text, found[-1].text, found[-1].headings) == (
        "Terms",
        "Signed at the quay.",
        ["Terms", "Signing"],
    )
    markdown = opened(CONTRACT).observe("passage", "SIGN").render("markdown")
    assert b"".join(markdown) == b"## Signing\n\nSigned at the quay.\n"


def test_a_whole_heading_is_preferred_to_a_part_and_all_that_recur_are_given():
    body = heading("Dues in winter") + heading("Dues") + p("a") + heading("Dues") + tbl(["b", "c"])
    assert [(e.match, e.text) for e in opened(body).observe("passage", "dues")] == [
        *((1, "Dues"), (1, "a"), (2, "Dues"), (2, "b\tc"))
    ]


def test_text_and_blocks_have_their_path():
    document = opened(CONTRACT)
    assert [(e.label, e.path) for e in document.observe("text")][6:8] == [
        ("(i)", "2.1(b)(i)"),
        (None, "2.1"),
    ]
    assert document.observe("block", 5)[0].path == "2.1(a)"


def test_a_folder_gives_a_line_for_each_item_with_its_source(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(CONTRACT, numbering=NUMBERING))
    (tmp_path / "b.docx").write_bytes(docx(p("no clauses")))
    done = run("observe", tmp_path, "clause", "2.2", "--format", "jsonl")
    (line,) = map(json.loads, done.stdout.splitlines())
    assert (line["source"]["path"], line["text"]) == (
        str(tmp_path / "a.docx"),
        "Dues are fixed yearly.",
    )
    assert (done.returncode, "1 skipped" in done.stderr) == (0, True)
    assert "--format jsonl" in run("observe", tmp_path, "outline").stderr


def test_readable_chunks_are_cut_between_clauses():
    body = "".join(item(PROSE) + item(PROSE, level=1) * 2 for _ in range(3))
    assert [chunk.path for chunk in opened(body, "readable").chunks(500)] == ["1", "2", "3"]


def test_no_heading_or_scrap_is_stranded():
    body = (
        p("Draft")
        + heading("Terms")
        + heading("Dues", 2)
        + p(PROSE * 9)
        + heading("End")
        + p("That is all.")
    )
    chunks = opened(body, "readable").chunks(500)
    assert chunks[0].text.startswith("Draft\n\n# Terms\n\n## Dues\n\nEvery vessel")
    assert chunks[0].headings == ["Terms", "Dues"]
    assert min(len(chunk.text) for chunk in chunks) > 100


def test_a_piece_of_a_table_has_its_header_and_the_cell_that_spans_into_it():
    down = '<w:vMerge w:val="{}"/>'.format
    rows = [
        [tc("Sloops" * (not n), down("continue" if n else "restart")), r(PROSE)] for n in range(6)
    ]
    chunks = opened(tbl(["Kind", "Rule"], *rows), "readable").chunks(400)
    assert len(chunks) > 2
    for chunk in chunks:
        assert "Kind" in chunk.text
        assert (
            f'<td rowspan="{chunk.text.count("Every")}">Sloops' in chunk.text
            or "| Sloops |" in chunk.text
        )


def paths(body, profile="default"):
    return [each.path for each in opened(body, profile).observe("outline") if each.path]


def typed(*labels):
    return "".join(p(r(label) + "<w:r><w:tab/></w:r>" + r(PROSE)) for label in labels)


@pytest.mark.parametrize("number", ["Schedule 2", "Annex 2", "Table 2"])
def test_the_name_of_another_division_finds_no_paragraph(number):
    assert cited(CONTRACT, "paragraph 2")
    with pytest.raises(docx2md.NotFound):
        cited(CONTRACT, number)


def test_a_letter_in_a_number_is_part_of_it():
    labels = ["1.2", "1.2A", "1.3", "5A.", "5A.1", "5A.2"]
    assert paths(typed(*labels)) == [label.rstrip(".") for label in labels]
    assert "2.5kg" in opened(p("2.5kg of rope") + p("2.6kg of tar"), "readable").markdown()


def test_numerals_under_the_letter_h():
    found = paths(typed("1.", *(f"({letter})" for letter in "abcdefgh"), "(i)", "(ii)", "(i)"))
    assert found[-3:] == ["1(h)(i)", "1(h)(ii)", "1(i)"]


def test_a_subheading_or_a_table_does_not_part_a_clause_from_its_items():
    first, second = item(PROSE, level=1), item(PROSE, level=2)
    parted = item(PROSE) + first + heading("Either") + second + heading("Or") + second
    assert paths(parted) == ["1", "1.1", "1.1(a)", "1.1(b)"]
    assert cited(parted, "1.1")[-1][1] == "1.1(b)"
    assert paths(item(PROSE) + first + tbl([tc(second)])) == ["1", "1.1", "1.1(a)"]


def test_an_item_that_is_a_heading_does_not_hold_those_after_it():
    body = typed("3.") + heading("(i) Dues") + typed("(ii)", "(iii)")
    assert not any("(i)(" in path for path in paths(body.replace("(i) ", "(i)\t")))


def test_a_number_typed_after_a_bullet_is_cited():
    body = p("1.2\tTraining.") + item("1.2.1 Slides.") + item("1.2.2 Records.") + item("3 ropes.")
    with docx2md.open(docx(body, numbering=num(1, lvl(0, "bullet", "•")))) as document:
        assert [each.path for each in document.observe("outline")] == ["1.2", "1.2.1", "1.2.2"]
        assert document.observe("clause", "1.2.1")[0].text == "Slides."


def test_a_heading_that_starts_with_a_code_is_cited_by_it():
    body = heading("R2.1 Ropes") + p("Coil them.") + heading("R2.10 Rafts")
    assert [text for _, _, text in cited(body, "r2.1")] == ["R2.1 Ropes", "Coil them."]
    with pytest.raises(docx2md.NotFound):
        cited(heading("Ropes"), "ropes")


@pytest.mark.parametrize(("number", "is_said"), [("1", True), ("3", False)])
def test_several_matches_are_not_run_together_in_silence(tmp_path, number, is_said):
    body = p("1.\tOne.") + p("2.\tTwo.") + p("3.\tThree.") + heading("Notes") + p("1.\tAgain.")
    body += p("2.\tOnce more.")
    (tmp_path / "a.docx").write_bytes(docx(body))
    done = run("observe", "a.docx", "clause", number, "--format", "markdown", cwd=tmp_path)
    assert (done.returncode, "2 places match" in done.stderr) == (0, is_said)
