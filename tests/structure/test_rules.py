"""For each rule of inference, a document in which it alone decides."""

import pytest

import docx2md
from build_docx import bookmark, docx, p, r, style
from docx2md.document import viewed
from docx2md.structure.inference import rules

PROSE = "The harbour master keeps a register of every vessel that lies in the basin, and of the dues that it has paid."
TEXT = p(PROSE) * 2
BOLD, CENTRED = "<w:b/>", '<w:jc w:val="center"/>'
SIZE = '<w:sz w:val="{}"/>'.format
NAMES = "Berths", "Dues", "Pilots", "Cranes"
STYLES = style("H", name="heading 1") + style("toc", name="toc 2") + style("Title")


def styled(content, id="H", more=""):
    return p(content, f'<w:pStyle w:val="{id}"/>{more}')


def bold(text, more=""):
    return p(r(text, BOLD), more)


def over_text(*lines):
    return TEXT + "".join(line + TEXT for line in lines)


DECLARED = over_text(*map(styled, NAMES))
LINKED = f'<w:hyperlink w:anchor="b">{r("Locks")}</w:hyperlink>'
CASES = {
    # The rule, a document, the line to look at, and its kind and level with the rule and without.
    "between_marks": (over_text(p("\uec03make") + p("test") + p("\uec02Then sail.")), "test", "code 0", "prose 0"),
    "fixed_width": (over_text(p(r("make", '<w:rFonts w:ascii="Consolas"/>'))), "make", "code 0", "prose 0"),
    "style_of_prose": (over_text(styled("Locks"), styled(PROSE)), "Locks", "prose 0", "heading 1"),
    "long_line": (DECLARED + styled("Locks " + PROSE * 3) + TEXT, "Locks", "prose 0", "heading 1"),
    "quoted_heading": (DECLARED + p("It says:") + styled("“Locks") + TEXT, "“Locks", "prose 0", "heading 1"),
    "styled_contents": (styled(LINKED, "toc") + over_text(p(bookmark("b", r("Locks", BOLD)))), "Locks", "heading 2", "heading 1"),
    "typed_contents": (TEXT + "".join(p(f"{n}\t1") for n in NAMES[:3]) + styled("Cranes\t1") + over_text(*map(bold, NAMES)), "Cranes\t", "prose 0", "heading 1"),
    "indented": (p(PROSE + " It says:") + p("Locks " + PROSE, '<w:ind w:left="720"/>') + TEXT, "Locks", "quotation 0", "prose 0"),
    "set_off": (over_text(bold("Locks")), "Locks", "heading 1", "prose 0"),
    "in_series": (over_text(*(p(f"Article {n}") for n in (1, 2, 3))), "Article", "heading 1", "prose 0"),
    "named": (over_text(p("Chapter 1 Berths"), p("Chapter 2 Locks")), "Chapter", "heading 1", "prose 0"),
    "over_a_list": ("".join(p(f"Of {n}") + p(f"1. {n} {PROSE}") + p(f"2. {n} {PROSE}") + TEXT for n in NAMES), "Of Cr", "heading 1", "prose 0"),
    "listed": (styled(LINKED, "toc") + over_text(p(bookmark("b", r("Locks")))), "Locks", "heading 2", "prose 0"),
    "on_the_cover": (p("2031") + bold("Locks", CENTRED) + p("2032") + TEXT, "Locks", "prose 0", "heading 1"),
    "block_of_lines": (over_text(bold("The Harbour Office") + bold("Quay Street") + bold("Locks")), "Locks", "prose 0", "heading 1"),
    "wrapped": (over_text(bold("Berths and", CENTRED) + bold("Locks", CENTRED)), "Locks", "continuation 0", "heading 1"),
    "nothing_under": (TEXT + bold("Locks") + p("Master"), "Locks", "prose 0", "heading 1"),
    "recurring": (over_text(*[bold("Locks")] * 7), "Locks", "prose 0", "heading 1"),
    "lone_look": (DECLARED + bold("Locks") + TEXT, "Locks", "prose 0", "heading 1"),
    "title": (styled("Locks", "Title") + TEXT, "Locks", "heading 1", "prose 0"),
    "first_line": (over_text(*(p(r(n, BOLD) + "<w:r><w:br/></w:r>" + r(PROSE)) for n in NAMES)), "Cranes", "heading 1", "prose 0"),
    "second_title": (styled("Berths and", "Title") + styled("Locks", "Title") + TEXT, "Locks", "continuation 0", "heading 1"),
    "at_several_ranks": ("".join(styled(r(f"On {n}", SIZE(32) + "<w:i/>")) + styled(f"Locks for {n}") + p(n + PROSE) for n in NAMES), "Locks", "heading 2", "heading 1"),
    "fitted": (over_text(p(r("Berths", SIZE(32))), bold("Locks")), "Locks", "heading 2", "heading 0"),
    "columns": (over_text("".join(p(r(n) + "<w:r><w:tab/></w:r>" + r("open"), '<w:tabs><w:tab w:val="left" w:pos="2000"/></w:tabs>') for n in NAMES)), "Dues", "row 0", "prose 0"),
    "broken_lines": (over_text(p(PROSE[:-1]) + p("since the spring.")), "since", "continuation 0", "prose 0"),
}  # fmt: skip


def role(body, opening):
    document = docx2md.open(docx(body, styles=STYLES), profile="readable")
    nodes = viewed(document, lambda reading: reading.structure(reading.reader.main))
    found = [node.line.role for node in nodes if node.block.text.startswith(opening)][-1]
    return f"{found.kind} {found.level}"


@pytest.mark.parametrize("rule", rules.RULES, ids=lambda rule: rule.decide.__name__)
def test_it_alone_decides(rule, monkeypatch):
    body, opening, with_it, without = CASES[rule.decide.__name__]
    assert role(body, opening) == with_it
    monkeypatch.setattr(rules, "RULES", [each for each in rules.RULES if each is not rule])
    assert role(body, opening) == without


def test_every_case_has_its_rule():
    assert [rule.decide.__name__ for rule in rules.RULES] == list(CASES)


def test_the_model_is_as_it_was_read():
    body = over_text(
        bold("Berths and", CENTRED) + bold("Locks", CENTRED), p("1. One") + p("2. Two")
    )
    document = docx2md.open(docx(body), profile="readable")
    blocks, nodes = viewed(document, lambda r: (r.reader.main.blocks, r.structure(r.reader.main)))
    assert all(node.block is block for node, block in zip(nodes, blocks, strict=True))
    assert blocks == docx2md.open(docx(body), profile="readable").story().blocks


def test_a_heading_needs_half_a_line_of_text_under_it():
    assert role(TEXT + bold("Locks") + p("It opens at dawn, and shuts."), "Locks") == "heading 1"
    assert role(TEXT + bold("Locks") + p("It opens at dawn."), "Locks") == "prose 0"
