"""Lists that render with Word's labels, at their depth."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import docx, item, lvl, num, p, picture, tbl, tc, text_box
from rendered import md, tree

THREE = num(1, lvl(0) + lvl(1, text="%1.%2") + lvl(2, text="%1.%2.%3"))


BULLETS = num(2, "".join(lvl(n, "bullet", "•") for n in range(3)))


RESTART = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{}"/></w:lvlOverride>'.format


def test_other_labels_are_text_after_a_bullet():
    numbering = num(1, lvl(0, "lowerLetter", "(%1)") + lvl(1, text="%2)"))
    assert md(item("a") + item("b", 1, 1), numbering=numbering) == "- (a) a\n    - 1\\) b"


def test_children_line_up_under_a_wide_marker():
    numbering = num(1, lvl(0, more='<w:start w:val="100"/>')) + BULLETS
    assert md(item("a") + item("b", 2, 1), numbering=numbering) == "100. a\n     - b"


def test_a_separate_list_nests_by_its_indent():
    indent = '<w:pPr><w:ind w:left="{}"/></w:pPr>'.format
    numbering = num(1, lvl(0, "bullet", "•", indent(360))) + num(
        2, lvl(0, "bullet", "o", indent("36pt"))
    )
    assert md(item("a") + item("b", 2) + item("c"), numbering=numbering) == "- a\n    - b\n- c"


def test_a_level_without_a_label_continues_the_item():
    numbering = THREE + num(2, lvl(0, "bullet", " "))
    assert (
        md(item("a") + item("more", 2) + item("b"), numbering=numbering)
        == "1. a\n\n    more\n\n2. b"
    )


STEPS = st.tuples(
    st.integers(1, 4), st.integers(0, 2), st.sampled_from(["item"] * 4 + ["text", "box"])
)


@given(st.lists(STEPS, min_size=1, max_size=12), st.sampled_from([0, 1, 3, 99]))
def test_any_list_renders_with_words_numbers(steps, start):
    levels = "".join(lvl(n, more=f'<w:start w:val="{start}"/>') for n in range(3))
    numbering = num(1, levels) + BULLETS + num(3, of=1, overrides=RESTART(7)) + num(4, levels)
    body = ""
    for n, (id, level, kind) in enumerate(steps):
        box = text_box(item(f"box{n}", id, level)) * (kind == "box")
        body += (
            p(f"text{n}")
            if kind == "text"
            else item(f"<w:r><w:t>item{n}</w:t></w:r>{box}", id, level)
        )
    document = docx2md.open(docx(body, numbering=numbering))
    shown = {}
    for entry in tree(document.markdown()).iter("li"):
        parent = entry.getparent()
        number = int(parent.get("start", 1)) + parent.index(entry)
        shown[entry.text_content().split()[0]] = "•" if parent.tag == "ul" else f"{number}."
    assert shown == {b.text: b.label for b in document.observe("block", story="all") if b.label}


def test_a_sub_list_resumes_inside_its_parent_after_an_indented_paragraph():
    numbering = num(1, lvl(0) + lvl(1))
    between = p("more", '<w:ind w:left="1440"/>')
    body = item("a") + item("b", 1, 1) + between + item("c", 1, 1) + between + item("d")
    assert (
        md(body, numbering=numbering)
        == "1. a\n    1. b\n\n        more\n\n    2. c\n\nmore\n\n2. d"
    )


def test_an_empty_item_stays_if_it_is_a_parent():
    body = item("a") + item("") + item("b", 1, 1)
    assert md(body, numbering=num(1, lvl(0) + lvl(1))) == "1. a\n2. &nbsp;\n    1. b"


def test_a_jump_in_the_count_opens_a_new_list():
    assert (
        md(item("a") + item("b", 3), numbering=THREE + num(3, of=1, overrides=RESTART(3)))
        == "1. a\n\n3) b"
    )


def test_a_list_in_a_cell_is_indented_by_its_depth():
    table = tbl([tc(item("b") + item("c", 2, 2))])
    assert (
        md(table, numbering=THREE + BULLETS)
        == "| 1. b<br><br>&nbsp;&nbsp;&nbsp;&nbsp;- c |\n| --- |"
    )


def test_a_number_shows_without_text_but_a_bullet_does_not():
    numbering = THREE + BULLETS
    assert (
        md(item("") + item("", 1, 1) + item("", 2), numbering=numbering) == "1. &nbsp;\n    - 1.1"
    )
    assert (
        md(tbl([tc(item("")), tc(item("", 2))]), numbering=numbering) == "| 1. |  |\n| --- | --- |"
    )
    assert md(item("", properties='<w:outlineLvl w:val="0"/>'), numbering=numbering) == "1\\."


def test_a_check_box_bullet_shows_its_state():
    font = '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'
    numbering = num(1, lvl(0, "bullet", "\uf0fe", font)) + num(2, lvl(0, "bullet", "☐"))
    assert md(item("a") + item("b", 2), numbering=numbering) == "- ☑ a\n- ☐ b"


@pytest.mark.parametrize(
    ("between", "tag"),
    [
        (tbl(["x"]), "table"),
        (p(picture(alt="x")), "p"),
        (p("<m:oMathPara><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath></m:oMathPara>"), "p"),
    ],
)
def test_a_sub_list_goes_on_after_a_table_picture_or_equation(between, tag):
    body = item("a") + item("b", 1, 1) + between + item("c", 1, 1) + item("d")
    first, second = tree(md(body, numbering=num(1, lvl(0) + lvl(1)))).findall("ol/li/ol/li")
    assert first[-1].tag == tag and "x" in first[-1].text_content()
    assert second.text_content().strip() == "c"
