"""Hypothesis strategies for whole documents. Every paragraph's text is a word of its own."""

from itertools import count

from hypothesis import strategies as st

from build_docx import PNG, docx, item, lvl, num, p, part, picture, r, style, tbl, tc, text_box

INDENT = '<w:ind w:left="{}"/>'.format
NUMBERING = num(1, "".join(lvl(n) for n in range(3))) + num(
    2, "".join(lvl(n, "bullet", "•", f"<w:pPr>{INDENT(720 * n + 720)}</w:pPr>") for n in range(3))
)
STYLES = style("Quote") + style("Code") + style("A", based_on="B") + style("B", based_on="A")
LEVELS = st.integers(0, 2)
_LEAVES = st.one_of(
    st.tuples(st.just("item"), st.integers(1, 2), LEVELS, st.sampled_from(["", "", "", "Quote"])),
    st.tuples(st.just("item"), st.just(1), LEVELS, st.just("")),
    st.tuples(st.sampled_from(["empty item", "heading", "empty heading", "indented"]), LEVELS),
    st.tuples(st.sampled_from(["text", "blank", "picture", "note", "Quote", "Code", "A", "B"])),
)
SHAPES = st.lists(
    _LEAVES
    | st.tuples(st.sampled_from(["table", "box", "item with box"]), st.lists(_LEAVES, max_size=4)),
    min_size=1,
    max_size=12,
)


def body(shapes, words=None):
    words = words or (f"w{n}x" for n in count())
    return "".join(_block(words, *shape) for shape in shapes)


def _block(words, kind, *more):
    word = next(words)
    match kind, *more:
        case "item", id, level, styled:
            return item(word, id, level, f'<w:pStyle w:val="{styled}"/>' * bool(styled))
        case "empty item", level:
            return item("", 1, level)
        case ("heading" | "empty heading", level):
            return p(word * (kind == "heading"), f'<w:outlineLvl w:val="{level}"/>')
        case "indented", level:
            return p(word, INDENT(720 * level + 720))
        case "table", shapes:
            return tbl([tc(body(shapes, words) or p()), word])
        case "box", shapes:
            return p(r(word) + text_box(body(shapes, words)))
        case "item with box", shapes:
            return item(r(word) + text_box(body(shapes, words)))
    return {
        "text": p(word),
        "blank": p(),
        "picture": p(picture()),
        "note": p(r(word) + '<w:r><w:footnoteReference w:id="1"/></w:r>'),
    }.get(kind) or p(word, f'<w:pStyle w:val="{kind}"/>')


def document(shapes, header="", note="", image=PNG):
    """`header` and `note` are more XML for those stories."""
    return docx(
        body(shapes) + '<w:sectPr><w:headerReference w:type="default" r:id="top"/></w:sectPr>',
        styles=STYLES,
        numbering=NUMBERING,
        footnotes=f'<w:footnote w:id="1">{p("note")}{note}</w:footnote>',
        rels=[("image", "image", "a.png"), ("top", "header", "top.xml")],
        extra={"word/a.png": image, "word/top.xml": part("w:hdr", p("top") + header)},
    )
