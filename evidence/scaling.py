"""Time each kind of content at 1 and 10 times its size. Linear cost gives a ratio near 10.

python evidence/scaling.py [KIND...]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import docx2md
from build_docx import bookmark, docx, field, item, lvl, num, p, r, style, tbl

NUMBERING = num(1, lvl(0) + lvl(1, "lowerLetter"))
BEGIN = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'


def each(count, make):
    return "".join(map(make, range(count)))


def notes(count):
    return docx(
        p(each(count, lambda n: r("a ") + f'<w:r><w:footnoteReference w:id="{n}"/></w:r>')),
        footnotes=each(count, lambda n: f'<w:footnote w:id="{n}">{p("note")}</w:footnote>'),
    )


def comments(count):
    return docx(
        each(count, lambda n: p(f'<w:commentRangeStart w:id="{n}"/>{r("a")}'))
        + each(count, lambda n: p(f'<w:r><w:commentReference w:id="{n}"/></w:r>')),
        comments=each(count, lambda n: f'<w:comment w:id="{n}">{p("said")}</w:comment>'),
    )


def linked(n):
    return p(bookmark(f"b{n}") + f'<w:hyperlink w:anchor="b{n // 2}">{r("go")}</w:hyperlink>')


def style_chain(count):
    return docx(
        each(count, lambda n: p("a", f'<w:pStyle w:val="s{n}"/>')),
        styles=each(count, lambda n: style(f"s{n}", based_on=f"s{n + 1}")),
    )


KINDS = {
    "paragraphs": (3000, lambda n: docx(p("Some words.") * n)),
    "runs in one paragraph": (3000, lambda n: docx(p((r("a(", "<w:b/>") + r("b")) * (n // 2)))),
    "rows": (2000, lambda n: docx(tbl(*[["a", "b"]] * n))),
    "columns": (2000, lambda n: docx(tbl(["a"] * n, ["b"] * n))),
    "list items": (
        2000,
        lambda n: docx(each(n, lambda i: item("a", 1, i % 2)), numbering=NUMBERING),
    ),
    "bookmarks and links": (2000, lambda n: docx(each(n, linked))),
    "bookmarks of one name": (
        3000,
        lambda n: docx(each(n, lambda i: p(bookmark("a" + "!" * (i % 9))))),
    ),
    "notes": (1000, notes),
    "overlapping comments": (1000, comments),
    "revisions": (
        2000,
        lambda n: docx(p(f"<w:ins>{r('a')}</w:ins>", "<w:rPr><w:del/></w:rPr>") * n),
    ),
    "fields": (2000, lambda n: docx(p(field("HYPERLINK a", r("b")) + r(" ")) * n)),
    "fields left open": (2000, lambda n: docx(p(BEGIN + r("a")) * n)),
    "sections": (2000, lambda n: docx(p("a", "<w:sectPr/>") * n)),
    "style chain length": (1000, style_chain),
    "members": (3000, lambda n: docx(p("a"), extra={f"m/{i}": b"" for i in range(n)})),
    "end-record signatures": (1500, lambda n: docx(p("a")) + (b"PK\5\6" + b"\1" * 18) * n),
    "characters to escape": (30_000, lambda n: docx(p("*_`[<a&amp;](www.\\" * (n // 18)))),
    "one repeated character": (
        30_000,
        lambda n: docx("".join(p(c * (n // 10) + "x") for c in "*_`[ -#1&(")),
    ),
    "equation length": (
        3000,
        lambda n: docx(p(f"<m:oMath>{'<m:r><m:t>α</m:t></m:r>' * n}</m:oMath>")),
    ),
}
VIEWS = {
    "convert": lambda document: document.markdown(),
    "audit": lambda document: document.audit(),
    "chunk": lambda document: document.chunks(),
}


def seconds(data, view):
    times = []
    for _ in range(3):
        start = time.process_time()
        view(docx2md.open(data, profile=docx2md.Profile(comments=True)))
        times.append(time.process_time() - start)
    return min(times)


def main():
    print("| What grows | From | Convert, ms | At 10 times, ms | Convert | Audit | Chunk |")
    print("|---|---|---|---|---|---|---|")
    worst = 0
    for kind in sys.argv[1:] or KINDS:
        size, build = KINDS[kind]
        small, large = build(size), build(10 * size)
        pairs = [(seconds(small, view), seconds(large, view)) for view in VIEWS.values()]
        ratios = [late / early for early, late in pairs]
        worst = max(worst, *ratios)
        shown = " | ".join(
            [*(f"{1000 * t:,.0f}" for t in pairs[0]), *(f"{r:.1f} ×" for r in ratios)]
        )
        print(f"| {kind} | {size:,} | {shown} |", flush=True)
    raise SystemExit(worst > 25)


if __name__ == "__main__":
    main()
