"""For each named number of inference, a document on either side of it."""

import pytest

import docx2md
from build_docx import docx, p, r, style, tbl, text_box
from docx2md.document import viewed
from docx2md.structure import thresholds
from docx2md.structure.title import title_of

PROSE = "The harbour master keeps a register of every vessel that lies in the basin, and of the dues that it has paid."
TEXT, YEAR = p(PROSE) * 2, p("2031")
BOLD, CENTRED, MONO = "<w:b/>", '<w:jc w:val="center"/>', '<w:rFonts w:ascii="Consolas"/>'
SIZE, INDENT = '<w:sz w:val="{}"/>'.format, '<w:ind w:left="{}"/>'.format
STYLED = '<w:pStyle w:val="{}"/>'.format
BREAK, TAB = "<w:r><w:br/></w:r>", "<w:r><w:tab/></w:r>"
STOP = '<w:tabs><w:tab w:val="left" w:pos="6000"/></w:tabs>'
NAMES = "Berths", "Dues", "Pilots", "Cranes"


def wide(width, end="s"):
    return ("Locks" + " and" * width)[: width - 1] + end


def bold(text, more=""):
    return p(r(text, BOLD), more)


def over_text(*lines):
    return TEXT + "".join(line + TEXT for line in lines)


def contents(entries):
    listed = p("Berths\t1", STYLED("H")) + "".join(p(f"{n}\t1") for n in NAMES[1:entries])
    return listed + over_text(*map(bold, NAMES))


def items(start, indent, left):
    first, second = (p(f"{start}{n}. Item.", indent) for n in (1, 2))
    return over_text(first + p("Locks open.", INDENT(left)) + second)


CASES = {
    # A document for a number; a number with which its Markdown has the text; one with which it has not.
    "SHORT_LINE": (lambda n: over_text(p(wide(n, ":")) + p(PROSE, INDENT(720))), 20, 19, "> The"),
    "SENTENCE": (lambda n: p(wide(n, ".")) + p("Dues", STYLED("Title")) + TEXT, 29, 30, "title: Dues"),
    "HALF_LINE": (lambda n: over_text(p(r(wide(n)) + TAB + r("open"), STOP) * 3), 50, 51, "| open"),
    "PLAIN_TITLE": (lambda n: over_text(*[p(r(wide(n), BOLD) + BREAK + r(PROSE))] * 2), 59, 60, "# Locks"),
    "OVER_PROSE": (lambda n: TEXT + "".join(p(f"Article {k}") + p(wide(n, ".")) * 3 for k in (1, 2, 3)), 70, 69, "# Article"),
    "PROSE": (lambda n: over_text(tbl(["Dues"], [wide(n)])), 100, 101, "| Locks"),
    "LONG_PROSE": (lambda n: over_text(p(wide(n), STYLED("H"))), 150, 151, "# Locks"),
    "CLEAR_TITLE": (lambda n: over_text(bold(wide(n))), 159, 160, "# Locks"),
    "LONGEST_TITLE": (lambda n: over_text(bold("Berths"), bold("Dues"), bold(wide(n))), 240, 241, "# Locks"),
    "PARAGRAPH": (lambda n: p(wide(n), STYLED("Title")) + TEXT, 299, 300, "# Locks"),
    "HEAVIEST": (lambda n: p(wide(n, ".")) + bold("Dues") + bold(wide(2000, ".")), 267, 266, "# Dues"),
    "FULL_LINE": (lambda n: over_text(p(wide(n)) + p("since May.")), 61, 60, "s since"),
    "LONGEST_LINE": (lambda n: over_text(p(wide(n)) + p(PROSE[:-1]) + p("since May.")), 129, 130, "s The"),
    "NEAR": (lambda n: items("", INDENT(720), 720 - n), 150, 151, "  Locks"),
    "SPACE": (lambda n: over_text(p(r("make", MONO)) + p(r("test", MONO), INDENT(n))), 180, 179, "\n test"),
    "STEP": (lambda n: over_text(p(PROSE + ":") + p(PROSE, INDENT(n))), 250, 249, "> The"),
    "TAB": (lambda n: items("\t", "", n - 150), 720, 719, "  Locks"),
    "DEEP": (lambda n: over_text(p("It says:") + p("“Pay.”", INDENT(n)) + p("Sail.", INDENT(n))), 1001, 1000, "> Sail"),
    "LARGER": (lambda n: over_text(p(r("Locks", SIZE(20 + n)))), 3, 2, "# Locks"),
    "DRIFT": (lambda n: over_text(p(r("Locks", BOLD + SIZE(20 - n)))), 4, 5, "# Locks"),
    "DISPLAY": (lambda n: over_text(p(r("locks", SIZE(n)))), 32, 31, "# locks"),
    "SERIES": (lambda n: over_text(*(p(f"Article {k + 1}") for k in range(n))), 3, 2, "# Article"),
    "LOOK_AHEAD": (lambda n: over_text(p(r("Locks", SIZE(24))) + YEAR * n + p(r(PROSE, SIZE(24)))), 5, 4, "# Locks"),
    "COMMON_LOOK": (lambda n: over_text(*map(bold, NAMES[: n - 3]), "".join(bold(t) for t in ("Locks", "Weirs", "Quays"))), 6, 5, "# Locks"),
    "RECURRING": (lambda n: over_text(*[bold("Locks")] * n), 6, 7, "# Locks"),
    "SHORT_COVER": (lambda n: bold("Locks", CENTRED) + YEAR * (n - 1) + TEXT, 8, 9, "# Locks"),
    "TITLE_AREA": (lambda n: YEAR * (n - 1) + p(r("Locks", SIZE(40))) + YEAR * 3 + TEXT, 12, 13, "# Locks"),
    "DIAGRAM": (lambda n: over_text(p("".join(text_box(p(each)) for each in NAMES[:n]))), 4, 3, "Berths · Dues"),
    "CONTENTS": (lambda n: TEXT + contents(n), 3, 4, "# Berths 1"),
    "CONTENTS_AREA": (lambda n: YEAR * (n - 4) + contents(4) + YEAR * 700, 601, 600, "# Berths 1"),
    "SAMPLE": (lambda n: (bold(PROSE) + p(PROSE)) * 198 + YEAR * (n - 398) + bold("Locks") + p(PROSE), 399, 400, "# Locks"),
    "DEEPEST": (lambda n: "".join(p(f"•\t{n - k}", INDENT(200 * k + 200)) for k in range(n)), 19, 17, "\n" + "    " * 17 + "- 1\n"),
    "MOST": (lambda n: p(wide(500 - n, ".")) + bold("Dues") + bold(wide(n, ".")), 300, 301, "# Dues"),
    "NEARLY_ALL": (lambda n: over_text(bold(" ".join(["Lock"] * n + ["lock"] * (10 - n)) + ":")), 8, 7, "# Lock"),
}  # fmt: skip


def written(body):
    data = docx(body, styles=style("H", name="heading 1") + style("Title"))
    document = docx2md.open(data, profile="readable")
    title = viewed(document, lambda reading: title_of(reading.structure(reading.reader.main)))
    return f"title: {title and title.text}\n\n{document.markdown()}"


@pytest.mark.parametrize("name", [name for name in vars(thresholds) if name.isupper()])
def test_each_side_of_it(name):
    make, within, beyond, text = CASES[name]
    assert text in written(make(within))
    assert text not in written(make(beyond))
