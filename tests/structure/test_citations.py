"""What a reader would type, by the conventions of drafting, and the words that it gives.

A document is a line for each paragraph. `#` makes a heading, `>` indents, and `**` makes bold.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
from build_docx import docx, p, r, run, tbl, text_box
from rendered import md


def paragraph(line):
    hashes, indent = len(line) - len(line.lstrip("#")), len(line) - len(line.lstrip(">"))
    look = (
        f'<w:outlineLvl w:val="{hashes - 1}"/>' if hashes else f'<w:ind w:left="{720 * indent}"/>'
    )
    pieces = line.lstrip("#> ").split("**")
    return p("".join(r(text, "<w:b/>" if n % 2 else "") for n, text in enumerate(pieces)), look)


def opened(text, profile="default"):
    return docx2md.open(docx("".join(map(paragraph, text.strip().split("\n")))), profile=profile)


def words(document, citation):
    found = document.observe("clause", citation)
    return "".join(f"{'/' * (each.match > 1)}{each.text} " for each in found).strip()


BRITISH = """
Parties
(1) The Port.
(2) The Owner.
Background
(A) The Port has a berth.
(B) The Owner has a boat.
# 1. Dues
1.1 The Owner shall pay:
> (a) in coin;
> (b) in kind, as:
>> (i) fish; or
>> (ii) salt,
> (c) in labour:
>> (i) rowing;
>> (ii) hauling;
>> (iii) mending; or
>> (iv) tarring; or
> (d) in rope,
before the boat leaves.
1.2 The Port may (a) raise the dues under clause (b) above, or (b) waive them. It says which.
Late payment
1.3 Interest runs daily.
# 2. Law
2.1 The law is that of the quay.
IN WITNESS of which the parties have signed.
# Schedule 1
# Part A
# 1. Berths
1.1 There are ten.
# Part B
# 1. Cranes
1.1 There are two.
1.2 One is old.
# Schedule 2
Nothing is listed.
# Annex 1
A chart.
"""
AMERICAN = """
Exhibit A – Form of Note
Exhibit A-1 – Form of Notice
# ARTICLE I
# DUES
Section 1.01 **Payment.** (a) The Owner shall pay.
(b) The Port shall give a receipt.
Section 1.02 **Governing Law.** The law of the quay governs.
# ARTICLE II
# BERTHS
Section 2.01 **Use.** The Owner may:
(g) moor;
(h) load; and
(i) leave.
[Signature page follows]
**EXHIBIT A**
A note.
**EXHIBIT A-1**
A notice.
"""
CHARTER = """
FIRST: The name of the company is the Harbour Company, and it has no other name of any kind.
SECOND: The stock of the company is of two classes, whose rights are as set out below.
> A. Common stock votes.
> B. Preferred stock has these rights.
>> 1. It is paid first.
>> 1.1 It is paid yearly.
THIRD: The company has a board.
"""
STATUTE = """
# PART 1
1.—(1) This Order comes into force at once.
(2) It extends to the quay.
# PART 2
2. In section 4, after subsection (1) insert—
“(1A) A boat is moored if—
(a) it is tied, and
(b) it is still.”
3. Section 5 is repealed.
# THE SCHEDULE
1. Ropes.
2. Chains.
"""


@pytest.mark.parametrize("profile", ["default", "readable"])
@pytest.mark.parametrize(
    ("text", "citation", "expected"),
    [
        (BRITISH, "clause 1.1(b)", "in kind, as: fish; or salt,"),
        (BRITISH, "cl. 1.1(d)", "in rope,"),
        (BRITISH, "1.1", "The Owner shall pay: * in rope, before the boat leaves."),
        (BRITISH, "1.2", "The Port may * It says which."),
        (BRITISH, "1.2(a)", "raise the dues under clause (b) above, or"),
        (BRITISH, "1.2(b)", "waive them."),
        (BRITISH, "Clause 2", "Law The law is that of the quay."),
        (BRITISH, "Recital (B)", "The Owner has a boat."),
        (BRITISH, "Schedule 1", "Schedule 1 Part A * One is old."),
        (BRITISH, "Part A", "Part A Berths There are ten."),
        (BRITISH, "paragraph 1.1 of Part B of Schedule 1", "There are two."),
        (BRITISH, "Schedule 1, 1.1", "There are ten. /There are two."),
        (BRITISH, "Annex 1 to Schedule 2", "Annex 1 A chart."),
        (BRITISH, "Clauses 1.1(c)(ii) to (iv)", "hauling; mending; or tarring; or"),
        (BRITISH, "1.3 of this Agreement", "Interest runs daily."),
        (AMERICAN, "Section 1.1(a)", "The Owner shall pay."),
        (AMERICAN, "§ 1.01", "Payment. (a) The Owner shall pay. The Port shall give a receipt."),
        (AMERICAN, "Article 2", "ARTICLE II BERTHS * leave."),
        (AMERICAN, "Section 2.01(i)", "leave."),
        (AMERICAN, "Sections 1.01-1.02", "Payment. * The law of the quay governs."),
        (AMERICAN, "Section 1.02 (Governing Law)", "Governing Law. The law of the quay governs."),
        (AMERICAN, "Exhibit A", "EXHIBIT A A note."),
        (AMERICAN, "Exhibit A-1", "EXHIBIT A-1 A notice."),
        (CHARTER, "Article Second, Part B, Section 1.1", "It is paid yearly."),
        (CHARTER, "Article 3", "The company has a board."),
        (STATUTE, "article 1(1)", "This Order comes into force at once."),
        (STATUTE, "paragraph (2) of article 1", "It extends to the quay."),
        (STATUTE, "2", "In section 4, * it is still.”"),
        (STATUTE, "the Schedule", "THE SCHEDULE Ropes. Chains."),
        (STATUTE, "paragraph 2 of the Schedule", "Chains."),
        ("第一章 总则\n第一百条 甲。\n第一百零一条 乙：\n（一）丙；\n（二）丁。", "第101条第二项", "丁。"),
        ("第２条（目的）\n１．甲。\n２．乙。\n第３条（期間）\n丙。", "第2条第2項", "乙。"),
        ("제3조(목적)\n① 가.\n② 나.\n제4조(기간)\n다.", "제3조 제2항", "나."),
        ("§ 2 Preise\n(1) Eins.\n(2) Zwei.\n§ 3 Frist\nDrei.", "§ 2 Abs. 2", "Zwei."),
        ("Article 1er : Objet\nUn.\nArticle 2 : Durée\nDeux.", "art. 2", "Durée Deux."),
        ("Art. 1º Um.\nArt. 2º Dois.", "artigo 2.º", "Dois."),
        ("Cláusula 1ª - Objeto\nUm.\nCláusula 2ª - Prazo\nDois.", "cláusula segunda", "- Prazo Dois."),
        ("PRIMERA.- Objeto\nUno.\nSEGUNDA.- Plazo\nDos.", "cláusula segunda", "*Plazo Dos."),
        ("Art. 1. Jeden.\nArt. 2. Cele:\n1) raz;\n2) dwa.", "art. 2 pkt 2", "dwa."),
        ("1.1. Один:\nа) раз;\nб) два.\n1.2. Три.", "пп. «б» п. 1.1", "два."),
        ("البند ٢: الرسوم\nنص.\nالبند ٣: المدة\nآخر.", "البند 3", "المدة آخر."),
        (BRITISH, "clauses 1-2", "Dues * The law is that of the quay."),
        (AMERICAN, "Article I, Section 2 hereof", "Governing Law. The law of the quay governs."),
        ("**EXHIBIT B**\nOne.\n**Exhibit C to the Lease**\nTwo.", "Exhibit B", "EXHIBIT B One."),
        ("제1조(목적) 가.\n제2조(정의) ① 나.\n1. 다\n2. 라\n② 마.", "제2조 제2항", "마."),
        ("第一条 甲。\n第二条 乙：\n（一）丙；\n（二）丁。\n戊。\n第三条 己。", "第二条第二款", "戊。"),
        ("第１条　甲。\n２　乙。\n（料金）\n第２条　丙。", "第1条", "甲。 乙。"),
        ("第１条　甲。\n２　乙。\n第２条　丙。\n以上", "第1条第1項", "甲。"),
        ("第一节 甲\n第一条 乙。\n第二节 丙\n第二条 丁。", "第二节", "丙 丁。"),
        ("CLÁUSULA DÉCIMA: Dez.\nCLÁUSULA DÉCIMA PRIMEIRA: Onze.", "cláusula 10", "Dez."),
        ("Article 1\nUn.\nArticle 2\nDeux.\nArticle 2 bis\nEncore.", "l'article 2", "Article 2 Deux."),
        ("§ 1 Eins\nText.\n§ 2 Zwei\nEnde.\nKiel, den 1. Mai", "§ 2", "Zwei Ende."),
        ("**Anlage Nr. 1**\nEins.\n**Anlage Nr. 2**\nZwei.", "Anlage Nr. 2", "Anlage Nr. 2 Zwei."),
        ("2-4. Four.\n2-5. Five.", "2-5", "Five."),
        ("1. Pay (1) in thirty (2) days, or (2) never.\n2. Go.", "1(1)", "in thirty (2) days, or"),
        ("1. Pay (1) now, or (2) never.\n2. Go.", "1(2)", "never."),
        ("1. Pay one (a) now, or (b) never.\n2. Go.", "1(a)", "now, or"),
        ("1. Pay:\n(a)\ta;\n(g) g;\n(h) in:\n(i) fish;\n(ii) salt;\n(i) rope;\n(j) tar.\n2. Go.", "1(h)", "in: fish; salt;"),
        ("1. Pay:\n(a)\ta;\n(g) g;\n(h) h;\n(i) in:\n(i) fish;\n(ii) salt;\n(j) tar.\n2. Go.", "1(i)", "in: fish; salt;"),
        ("1. Pay:\n(a)\ta;\n(g) g;\n(h) h;\n(i) rope;\n(j) in:\n(i) fish;\n(ii) salt.\n2. Go.", "1(h)", "h;"),
        ("# 1. Dues\n(1) The Owner pays.\nIt pays in coin.\n(2) Go.\n# 2. Law", "1(1)", "The Owner pays. It pays in coin."),
        ("1. Pay:\n(a)\tThe Owner pays.\nBoth pay in coin.\n2. Go.", "1(a)", "The Owner pays."),
        ("1. Pay:\n(1)\tthe Owner.\nBoth pay in coin.\n2. Go.", "1(1)", "the Owner."),
        ("1. Go.\n**Schedule 1**\n**Schedule 2**\nSigned.\n**Schedule 1**\nOne.\n**Schedule 2**\nTwo.", "Schedule 2", "Schedule 2 Two."),
        ("1.\tOne.\n1.1 A.\n1.2 B.\n2.1 C.\n2.2 D.", "1", "One. A. B."),
        ("# 1.1 Dues\nPay.\n# 3.4 Law\nObey.", "3.4", "Law Obey."),
        (BRITISH, "subclause (d), paragraph 1.1", "in rope,"),
        (BRITISH, "sub-paragraph (d), paragraph 1.1", "in rope,"),
    ],
    ids=lambda value: value[:24].strip(),
)  # fmt: skip
def test_it_gives_its_words(text, citation, expected, profile):
    first, star, last = expected.partition("*")
    found = words(opened(text, profile), citation)
    assert found.startswith(first) and found.endswith(last) if star else found == expected


@pytest.mark.parametrize(
    "citation",
    ["1.1(e)", "1.2(c)", "Schedule 3", "Part C", "Recital 1", "2 of Part A", "1.2 of the Lease", "1.1 to 9", "clauses 1, 2", "footnote 1", "clause 2.1, paragraph 2", "clause 3, paragraph 1", "Schedule 2, paragraph 1"],
)  # fmt: skip
def test_what_names_nothing_is_refused(citation):
    with pytest.raises(docx2md.NotFound):
        opened(BRITISH).observe("clause", citation)


def test_a_refusal_names_the_nearest_in_that_scope():
    with pytest.raises(docx2md.NotFound, match=r"nearest are Part B, 1\.2"):
        opened(BRITISH).observe("clause", "1.3 of Part B")


def test_a_path_has_a_scope_or_a_count_only_if_it_needs_one():
    paths = [entry.path for entry in opened(BRITISH).observe("outline")]
    assert {"1.1", "Part A, 1.1", "Part B, 1.2", "Annex 1"} <= set(paths)
    twice = opened("1. One.\n2. Two.\nAnd again, in other words.\n1. Uno.\n2. Dos.")
    assert [entry.path for entry in twice.observe("outline")] == ["1#1", "2#1", "1#2", "2#2"]


def test_another_caption_is_a_warning():
    document = opened(AMERICAN)
    assert words(document, "Section 1.02 (Payment)").startswith("Governing Law")
    assert [each.detail for each in document.warnings] == [
        "its caption is “Governing Law”, not “Payment”"
    ]


def test_a_run_in_caption_is_a_passage_and_keeps_its_stop():
    assert [each.path for each in opened(AMERICAN).observe("passage", "governing law")] == [
        "Section 1.02"
    ]
    separator = '<w:outlineLvl w:val="1"/><w:rPr><w:vanish/><w:specVanish/></w:rPr>'
    body = p("6.3 Governing Law", separator) + p(". The law of the quay governs.")
    assert md(body) == "## 6.3 Governing Law.\n\nThe law of the quay governs."
    assert not docx2md.open(docx(body)).audit().text.unaccounted


def test_a_row_comes_with_its_column_headings():
    document = docx2md.open(docx(tbl(["Ref", "Duty"], ["1.1", "Moor"], ["1.2", "Load"])))
    found = document.observe("clause", "1.2")
    assert [(each.text, each.headings) for each in found] == [("1.2", ["Ref"]), ("Load", ["Duty"])]
    assert b"".join(found.render("markdown")) == b"| Ref | Duty |\n| --- | --- |\n| 1.2 | Load |\n"


def test_notes_are_cited_by_their_printed_numbers_and_all_else_by_its_clause(tmp_path):
    mark = '<w:r><w:footnoteReference w:id="7"/></w:r><w:r><w:commentReference w:id="0"/></w:r>'
    counted = '<w:sectPr><w:footnotePr><w:numStart w:val="13"/></w:footnotePr></w:sectPr>'
    data = docx(
        p("1. Moor.") + p(r("2. Load fish.") + mark + text_box(p("Boxed fish"))) + counted,
        footnotes=f'<w:footnote w:id="7">{p("Noted fish")}</w:footnote>',
        comments=f'<w:comment w:id="0">{p("Why fish")}</w:comment>',
    )
    document = docx2md.open(data)
    assert words(document, "note 13") == "Noted fish"
    assert b"[^13]: Noted" in b"".join(document.observe("clause", "2").render("markdown"))
    assert b"".join(document.observe("clause", "footnote 13").render("markdown")) == b"Noted fish\n"
    assert {each.story: each.path for each in document.observe("find", "fish", story="all")} == {
        "main": "2",
        "footnote:7": "footnote 13",
        "comment:0": "2",
        "textbox:1": "2",
    }
    (tmp_path / "a.docx").write_bytes(data)
    run("archive", "add", tmp_path / "s.db", tmp_path / "a.docx")
    assert [hit.path for hit in docx2md.Archive(tmp_path / "s.db").search("load")] == ["2"]


@pytest.mark.parametrize("line", ["■ Berths", "Berths and dues of boats:"])
def test_other_ways_to_mark_a_heading(line):
    prose = (
        "The master keeps a register of every vessel that lies in the basin, and of all its dues."
    )
    document = opened(f"{prose}\n**{line.title()}**\n{prose}", "readable")
    assert len(document.observe("heading")) == 1


def test_prose_that_starts_like_a_label_is_no_list():
    assert not opened("乡、民族乡、镇设立人民政府。\n省、直辖市设立人民政府。").observe("outline")


LINES = st.builds(
    "{}{} Words{}".format,
    st.sampled_from(["", "", "# ", "## ", "> ", ">> "]),
    st.sampled_from(
        [
            "1.",
            "2.",
            "3.",
            "1.1",
            "1.2",
            "2.1",
            "(a)",
            "(b)",
            "(h)",
            "(i)",
            "(ii)",
            "(1)",
            "(2)",
            "A.",
            "B.",
            "I.",
            "II.",
            "4A.",
            "1.—(1)",
            "Article 1",
            "Article II",
            "Section 1",
            "Section 2",
            "Schedule 1",
            "Schedule 2",
            "Part A",
            "Part B",
            "Annex 1",
            "第1条",
            "第2条",
            "",
            "",
        ]
    ),
    st.sampled_from(["", ".", ":"]),
)


@settings(max_examples=200)
@given(st.lists(LINES, min_size=1, max_size=20))
def test_every_path_names_its_own_clause_under_every_profile(lines):
    default, readable = (opened("\n".join(lines), name) for name in ("default", "readable"))
    entries = default.observe("outline").items
    assert entries == readable.observe("outline").items
    paths = [entry.path for entry in entries if entry.path]
    assert len(set(paths)) == len(paths)
    for entry in (each for each in entries if each.path):
        found = default.observe("clause", entry.path)
        assert (found[0].block, found[0].path, found[-1].match) == (entry.block, entry.path, 1)


def test_the_notes_and_examples_of_a_standard_lie_in_its_clauses():
    text = "# 3.4 Ropes\nNOTE 1: Hemp.\nNOTE 2: Wire.\nEXAMPLE 1: One.\nEXAMPLE 2: Two.\nCoil them."
    assert {each.path for each in opened(text).observe("text")} == {"3.4"}
