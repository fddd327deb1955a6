"""Labels as Word shows them, and Markdown lists that render with those labels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import docx, item, lvl, num, p, style, tbl, tc, text_box
from rendered import md, tree, warnings

THREE = num(1, lvl(0) + lvl(1, text="%1.%2") + lvl(2, text="%1.%2.%3"))
BULLETS = num(2, "".join(lvl(n, "bullet", "•") for n in range(3)))
RESTART = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{}"/></w:lvlOverride>'.format


def labels(places, numbering, **others):
    """The labels of paragraphs at each (numId, level)."""
    body = "".join(item("x", *place) for place in places)
    blocks = docx2md.open(docx(body, numbering=numbering, **others)).observe("block")
    return [block.label for block in blocks]


def test_levels_restart_and_skipped_levels_count_as_used():
    places = [(1, 2), (1, 0), (1, 1), (1, 1), (1, 0), (1, 1)]
    assert labels(places, THREE) == ["1.1.1", "2.", "2.1", "2.2", "3.", "3.1"]


def test_instances_share_a_counter_that_an_override_resets_once():
    numbering = THREE + num(2, of=1) + num(3, of=1, overrides=RESTART(10))
    places = [(1, 0), (2, 0), (3, 0), (3, 0), (1, 0), (3, 0)]
    assert labels(places, numbering) == ["1.", "2.", "10.", "11.", "12.", "13."]


def test_an_override_replaces_a_level():
    override = f'<w:lvlOverride w:ilvl="0">{lvl(0, "upperLetter", "(%1)")}</w:lvlOverride>'
    assert labels([(1, 0), (2, 0)], THREE + num(2, of=1, overrides=override)) == ["1.", "(B)"]


def test_no_start_is_zero_and_a_level_may_never_restart():
    levels = lvl(0, more="") + lvl(1, more='<w:start w:val="1"/><w:lvlRestart w:val="0"/>')
    assert labels([(1, 0), (1, 1), (1, 0), (1, 1)], num(1, levels)) == ["0.", "1.", "1.", "2."]


def test_legal_numbering_shows_every_level_in_digits():
    legal = lvl(1, text="§ %1.%2", more='<w:start w:val="1"/><w:isLgl/>')
    numbering = num(1, lvl(0, "upperRoman", "Article %1") + legal)
    assert labels([(1, 0), (1, 1)], numbering) == ["Article I", "§ 1.1"]


def test_a_style_link_leads_to_the_real_definition_and_a_cycle_to_none():
    linked = style("L", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', kind="numbering")
    link = '<w:numStyleLink w:val="L"/>'
    assert labels([(1, 0), (2, 0)], THREE + num(2, link), styles=linked) == ["1.", "2."]
    assert labels([(1, 0)], num(1, link), styles=linked) == [None]


def test_headings_are_numbered_through_their_styles():
    numbered = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    styles = style("Heading1", numbered) + style("Heading2", based_on="Heading1")
    levels = lvl(0, text="%1") + lvl(
        1, text="%1.%2", more='<w:start w:val="1"/><w:pStyle w:val="Heading2"/>'
    )
    one, two = '<w:pStyle w:val="Heading1"/>', '<w:pStyle w:val="Heading2"/>'
    body = p("A", one) + p("B", two) + item("C", 0, 0, one) + p("D", one)
    assert md(body, styles=styles, numbering=num(1, levels)) == "# 1 A\n\n## 1.1 B\n\n# C\n\n# 2 D"


@pytest.mark.parametrize(
    ("number_format", "number", "expected"),
    [
        ("lowerLetter", 28, "bb"), ("upperRoman", 1994, "MCMXCIV"), ("decimalZero", 7, "07"),
        ("ordinal", 112, "112th"), ("ordinal", 23, "23rd"), ("cardinalText", 121, "One hundred twenty-one"),
        ("ordinalText", 40, "Fortieth"), ("ordinalText", 22, "Twenty-second"), ("chicago", 6, "††"),
        ("chineseCounting", 21, "二十一"), ("chineseCountingThousand", 10, "十"),
        ("chineseCountingThousand", 110, "一百一十"), ("chineseLegalSimplified", 1001, "壹仟零壹"),
        ("japaneseCounting", 111, "百十一"), ("aiueoFullWidth", 3, "ウ"), ("irohaFullWidth", 2, "ロ"),
        ("ideographTraditional", 3, "丙"), ("ideographZodiacTraditional", 11, "甲戌"),
        ("ganada", 2, "나"), ("koreanCounting", 12, "십이"), ("koreanLegal", 21, "스물하나"),
        ("decimalEnclosedCircle", 20, "⑳"), ("decimalEnclosedCircle", 21, "21"),
        ("decimalFullWidth", 10, "１０"), ("hebrew1", 15, "טו"), ("russianLower", 2, "б"),
        ("upperRoman", 2_000_000_000, "2000000000"), ("lowerLetter", -1, "-1"),
    ],
)  # fmt: skip
def test_number_formats(number_format, number, expected):
    level = lvl(0, number_format, "%1", f'<w:start w:val="{number}"/>')
    assert labels([(1, 0)], num(1, level)) == [expected]


def test_an_unknown_format_is_decimal_and_reported():
    numbering = num(1, lvl(0, "bahtText"))
    assert md(item("a"), numbering=numbering) == "1. a"
    assert warnings(item("a"), numbering=numbering) == [("unknown_number_format", "bahtText")]


def test_numbering_that_cannot_be_resolved_leaves_a_paragraph():
    assert md(item("a", 9) + item("b", 1, 7), numbering=THREE) == "a\n\nb"


def test_an_empty_item_uses_a_number_but_a_section_break_does_not():
    body = item("a") + item("") + item("", properties="<w:sectPr/>") + item("b")
    assert md(body, numbering=THREE) == "1. a\n\n3) b"


def test_cells_count_on_from_the_body():
    body = item("a") + tbl([tc(item("b") + item("c", 2, 1))])
    assert md(body, numbering=THREE + BULLETS) == (
        "1. a\n\n| 2. b<br><br>&nbsp;&nbsp;&nbsp;&nbsp;- c |\n| --- |"
    )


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
