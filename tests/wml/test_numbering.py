"""Labels as Word shows them."""

import pytest

from build_docx import item, lvl, num, p, r, style, tbl, tc
from modelled import read, story
from rendered import warnings

THREE = num(1, lvl(0) + lvl(1, text="%1.%2") + lvl(2, text="%1.%2.%3"))
RESTART = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{}"/></w:lvlOverride>'.format


def labels(places, numbering, **others):
    """The labels of paragraphs at each (numId, level)."""
    body = "".join(item("x", *place) for place in places)
    blocks = story(body, numbering=numbering, **others).blocks
    return [block.numbering and block.numbering.label for block in blocks]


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


def test_a_style_link_gives_levels_but_no_shared_count_and_a_cycle_nothing():
    linked = style("L", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', kind="numbering")
    link = '<w:numStyleLink w:val="L"/>'
    assert labels([(1, 0), (2, 0)], THREE + num(2, link), styles=linked) == ["1.", "1."]
    assert labels([(1, 0)], num(1, link), styles=linked) == [None]


def test_headings_are_numbered_through_their_styles():
    numbered = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    styles = style("Heading1", numbered) + style("Heading2", based_on="Heading1")
    levels = lvl(0, text="%1") + lvl(
        1, text="%1.%2", more='<w:start w:val="1"/><w:pStyle w:val="Heading2"/>'
    )
    one, two = '<w:pStyle w:val="Heading1"/>', '<w:pStyle w:val="Heading2"/>'
    body = p("A", one) + p("B", two) + item("C", 0, 0, one) + p("D", one)
    assert read(body, styles=styles, numbering=num(1, levels)) == [
        [1, "1", "A"],
        [2, "1.1", "B"],
        [1, "C"],
        [1, "2", "D"],
    ]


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
        ("decimalFullWidth", 10, "１０"), ("hebrew1", 15, "טו"), ("hebrew2", 24, "תב"), ("russianLower", 2, "б"),
        ("upperRoman", 2_000_000_000, "2000000000"), ("lowerLetter", -1, "-1"),
    ],
)  # fmt: skip
def test_number_formats(number_format, number, expected):
    level = lvl(0, number_format, "%1", f'<w:start w:val="{number}"/>')
    assert labels([(1, 0)], num(1, level)) == [expected]


def test_an_unknown_format_is_decimal_and_reported():
    numbering = num(1, lvl(0, "bahtText"))
    assert labels([(1, 0)], numbering) == ["1."]
    assert warnings(item("a"), numbering=numbering) == [("unknown_number_format", "bahtText")]


def test_numbering_that_cannot_be_resolved_leaves_a_paragraph():
    assert labels([(9, 0), (1, 7)], THREE) == [None, None]


def test_an_empty_item_uses_a_number_but_a_section_break_does_not():
    body = item("a") + item("") + item("", properties="<w:sectPr/>") + item("b")
    assert read(body, numbering=THREE) == [["1.", "a"], ["2."], [], ["3.", "b"]]


def test_cells_count_on_from_the_body():
    assert read(item("a") + tbl([tc(item("b"))]), numbering=THREE) == [
        ["1.", "a"],
        [[[["2.", "b"]]]],
    ]


def test_an_item_keeps_the_count_of_each_level():
    *_, last = story(item("a") + item("b") + item("c", 1, 2), numbering=THREE).blocks
    assert last.numbering.counts == (2, 1, 1)


def test_a_list_first_used_at_a_sub_level_does_not_restart_the_level_above():
    places = [(1, 0), (1, 0), (2, 1), (2, 0)]
    assert labels(places, THREE + num(2, of=1, overrides=RESTART(1))) == ["1.", "2.", "2.1", "3."]
    assert labels([(2, 1), (2, 0)], THREE + num(2, of=1, overrides=RESTART(5))) == ["5.1", "6."]


def test_a_hidden_item_counts_and_shows_no_label():
    hidden = item(r("x", "<w:vanish/>"), properties="<w:rPr><w:vanish/></w:rPr>")
    assert read(hidden + item("a"), numbering=THREE) == [[], ["2.", "a"]]
    assert read(hidden, "full", numbering=THREE) == [["1.", "x"]]


def test_an_item_has_the_path_that_one_would_cite():
    levels = lvl(0) + lvl(1, text="%1.%2") + lvl(2, "lowerLetter", "(%3)") + lvl(3, "lowerRoman")
    blocks = story("".join(item("x", 1, n) for n in range(4)), numbering=num(1, levels)).blocks
    assert [block.numbering.path for block in blocks] == ["1", "1.1", "1.1(a)", "1.1(a)i"]


@pytest.mark.parametrize(("tag", "label"), [("en-GB", "First"), ("de-DE", "1")])
def test_number_words_are_written_only_in_english(tag, label):
    styles = f'<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="{tag}"/></w:rPr></w:rPrDefault></w:docDefaults>'
    numbering = num(1, lvl(0, "ordinalText", "%1"))
    assert labels([(1, 0)], numbering, styles=styles) == [label]
    said = warnings(item("a"), numbering=numbering, styles=styles)
    assert said == [("unknown_number_format", "ordinalText in de-DE")] * (label == "1")
