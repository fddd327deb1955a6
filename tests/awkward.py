"""Strategies for runs whose text looks like markup, and the places where they may stand."""

from hypothesis import strategies as st

from build_docx import p, r, tbl, tc

PROPERTIES = {
    "code": '<w:rStyle w:val="Code"/>',
    "bold": "<w:b/>",
    "italic": "<w:i/>",
    "strike": "<w:strike/>",
    "underline": '<w:u w:val="single"/>',
    "superscript": '<w:vertAlign w:val="superscript"/>',
}
AWKWARD = [
    *"*_~`\\[]()<>&!#|$:^-+=.,\"'@ \t\n\xa0\u3000\u2028\x85\ufeffab1€。「語🙂",
    *("**", "__", "~~", "```", "](", "[^1]", "1. ", "&amp;", "&#65;", "<b>", "<!--", "[ ] "),
    *("http://a.org/", "www.a.org", "a@b.org", "---", "]:", "    ", " a ", "a"),
    *(
        "{",
        "}",
        "{a}",
        "{: .a}",
        "==",
        "++",
        "^^",
        "!!! ",
        ":smile:",
        "import ",
        "16) ",
        "\\(",
        "*[a]: ",
    ),
]
ANY = st.characters(
    min_codepoint=0x20, exclude_categories=["Cs"], exclude_characters="\ufffe\uffff"
)
TEXTS = st.lists(st.one_of(*[st.sampled_from(AWKWARD)] * 4, ANY), max_size=6).map("".join)
MARKS = st.one_of(
    st.frozensets(st.sampled_from(sorted(PROPERTIES))),
    st.frozensets(st.sampled_from(["bold", "italic", "strike"])),
    st.just(frozenset()),
)
RUNS = st.lists(st.tuples(TEXTS, MARKS, st.sampled_from(["", "", "", "link", "note"])), max_size=6)
ADDRESS = "https://example.org/a_b(c)"
PARTS = {
    "rels": [("link", "hyperlink", ADDRESS)],
    "footnotes": f'<w:footnote w:id="2">{p("Note")}</w:footnote>',
    "numbering": '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>'
    '</w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
}
ANCHOR = '<w:bookmarkStart w:id="1" w:name="here"/>'
PLACES = {
    "paragraph": (p, "p"),
    "anchored": (lambda runs: p(ANCHOR + runs), "p"),
    "heading": (lambda runs: p(runs, '<w:outlineLvl w:val="1"/>'), "h2"),
    "item": (lambda runs: p(runs, '<w:numPr><w:numId w:val="1"/></w:numPr>'), "ul/li"),
    "quote": (lambda runs: p(runs, '<w:pStyle w:val="Quote"/>'), "blockquote/p"),
    "cell": (lambda runs: tbl([tc(p(runs)), "end"]), "table/thead/tr/th"),
}


def xml_of(runs):
    xml = ""
    for text, marks, kind in runs:
        run = r(text, "".join(PROPERTIES[mark] for mark in sorted(marks)))
        run = run.replace("\n", '</w:t><w:br/><w:t xml:space="preserve">')
        xml += f'<w:hyperlink r:id="link">{run}</w:hyperlink>' if kind == "link" else run
        xml += '<w:r><w:footnoteReference w:id="2"/></w:r>' * (kind == "note")
    return xml


def visible(runs):
    return [
        (character, marks - {"underline"} if kind == "link" else marks)
        for text, marks, kind in runs
        for character in text
        if not character.isspace()
    ]
