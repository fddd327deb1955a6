"""The portable dialect reads alike in GitHub, MkDocs and MDX."""

import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
import generated
from awkward import PARTS, PLACES, RUNS, TEXTS, visible, xml_of
from build_docx import bookmark, docx, field, item, lvl, num, p, r, style, tbl, tc
from rendered import RENDERERS, characters, md, mdx_tree, words

PORTABLE = docx2md.Profile(dialect="portable", tables="html")
SPAN, DOWN = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="{}"/>'.format
MERGED = tbl(
    [tc("Dues", SPAN)], [tc("Sloop", DOWN("restart")), "4"], [tc("", DOWN("continue")), "5"]
)
ALL_PLACES = PLACES | {
    "html cell": (lambda runs: tbl([tc(p(runs), SPAN)], ["a", "b"]), "table/tbody/tr/td")
}


@pytest.fixture(params=RENDERERS, scope="module")
def render(request):
    RENDERERS[request.param]("")  # It skips here if it is not installed.
    return RENDERERS[request.param]


@pytest.mark.parametrize("place", ALL_PLACES)
@settings(max_examples=80)
@given(runs=RUNS)
def test_text_stays_text(render, place, runs):
    build, path = ALL_PLACES[place]
    # HTML reads a reference to a C1 control as Windows-1252, and has a note's number as text.
    runs = [
        (re.sub("[\x7f-\x9f]", "", text), marks, kind * (kind != "note" or place != "html cell"))
        for text, marks, kind in runs
    ]
    if wanted := [(character, marks - {"underline"}) for character, marks in visible(runs)]:
        markdown = md(build(xml_of(runs)), PORTABLE, **PARTS)
        element = render(markdown).find(path)
        assert element is not None, markdown
        seen = [pair for pair in characters(element) if not pair[0].isspace()]
        assert seen == wanted, markdown


@settings(max_examples=60)
@given(shapes=generated.SHAPES)
def test_every_renderer_nests_blocks_alike(render, shapes):
    def nesting(page):
        texts = page.xpath(".//text()[contains(., 'x')][not(ancestor::section)]")
        owners = ((t, t.getparent().getparent() if t.is_tail else t.getparent()) for t in texts)
        return [
            (
                word,
                [
                    e.tag
                    for e in (owner, *owner.iterancestors("li", "blockquote"))
                    if e.tag in ("li", "blockquote")
                ],
            )
            for text, owner in owners
            for word in text.split()
            if word[0] == "w"
        ]

    markdown = docx2md.to_markdown(generated.document(shapes), "readable")
    assert nesting(render(markdown)) == nesting(RENDERERS["github"](markdown)), markdown


def test_numbers_that_do_not_start_at_one_are_kept(render):
    numbering = num(1, lvl(0, more='<w:start w:val="16"/>')) + num(2, lvl(0, text="%1)"))
    markdown = md(item("a") + item("b") + item("c", 2), PORTABLE, numbering=numbering)
    assert words(render(markdown)) == ["16.", "a", "17.", "b", "1)", "c"]


def test_a_first_line_is_not_taken_for_metadata(render):
    assert words(render(md(p("To: all crews"), PORTABLE))) == ["To:", "all", "crews"]


def test_prices_and_braces(render):
    text = "Pay $4 or $5 to {name} <soon>"
    assert words(render(md(p(text), PORTABLE))) == text.split()


def test_merged_cells_have_true_spans(render):
    cells = render(md(MERGED, PORTABLE)).iter("td")
    assert [(c.text, c.get("colspan"), c.get("rowspan")) for c in cells] == [
        *(("Dues", "2", None), ("Sloop", None, "2"), ("4", None, None), ("5", None, None))
    ]


def test_a_simple_table_stays_a_pipe_table():
    assert md(tbl(["a", "b"], ["c", "d"]), PORTABLE) == "| a | b |\n| --- | --- |\n| c | d |"


def test_repeat_fills_each_covered_position_in_markdown_and_csv():
    profile = docx2md.Profile(tables="repeat")
    assert md(MERGED, profile) == "| Dues | Dues |\n| --- | --- |\n| Sloop | 4 |\n| Sloop | 5 |"
    csv = b"".join(docx2md.open(docx(MERGED), profile=profile).observe("table").render("csv"))
    assert csv.split() == [b"Dues,Dues", b"Sloop,4", b"Sloop,5"]


def test_only_anchors_that_are_linked_to_and_no_underline():
    link = f'<w:hyperlink w:anchor="used">{r("see")}</w:hyperlink>'
    body = (
        p(bookmark("idle", r("a", '<w:u w:val="single"/>'))) + p(bookmark("used", r("b"))) + p(link)
    )
    assert md(body, PORTABLE) == 'a\n\n<a id="used"></a>b\n\n[see](#used)'


def test_a_contents_list_has_no_page_numbers_and_the_ledger_says_so():
    entry = p(
        r("Dues") + "<w:r><w:tab/></w:r>" + field("PAGEREF a", r("12")), '<w:pStyle w:val="T"/>'
    )
    document = docx2md.open(docx(entry, styles=style("T", name="toc 1")), profile=PORTABLE)
    assert document.markdown() == "Dues\n"
    assert document.audit().text.left_out["page_numbers"] == 2
    assert document.audit().text.unaccounted == 0


def test_a_change_names_its_author_and_a_comment_its_range():
    profile = docx2md.Profile("readable", tracked="all", comments=True)
    about = 'w:author="Clerk {1}" w:date="2020-03-04T05:06:00Z"'
    body = p(
        f'<w:commentRangeStart w:id="1"/>{r("Four")}<w:commentRangeEnd w:id="1"/>'
        f'<w:ins w:id="2" {about}>{r(" crowns")}</w:ins>'
    )
    comments = f'<w:comment w:id="1" {about}>{p("Five?")}</w:comment>'
    assert md(body, profile, comments=comments).split("\n\n") == [
        'Four[^c1] <ins title="Inserted by Clerk &#123;1&#125;, 2020-03-04">crowns</ins>',
        "[^c1]: **Clerk \\{1\\}** (2020-03-04) on “Four”: Five?",
    ]


CODE = st.lists(
    st.sampled_from(["$", "{6*7}", "`", "<b", "\\", " ", "a", "|"]), min_size=1, max_size=5
)


@pytest.mark.parametrize("plugins", [("remark-gfm",), ("remark-gfm", "remark-math")])
@given(
    texts=st.lists(CODE.map("".join), min_size=3, max_size=3), place=st.sampled_from([*ALL_PLACES])
)
def test_nothing_in_or_beside_an_equation_runs_in_mdx(plugins, texts, place):
    before, inside, after = texts
    each = f"<m:r><m:t>{escape(inside)}</m:t></m:r>"
    formula = f"<m:oMath>{each}<m:f><m:num><m:r><m:t>6*7</m:t></m:r></m:num></m:f>{each}</m:oMath>"
    markdown = md(ALL_PLACES[place][0](r(before) + formula + r(after)), PORTABLE, **PARTS)
    shown = mdx_tree(markdown, plugins).text_content()
    assert "42" not in shown and "\\frac{6*7}" in shown, markdown


@settings(max_examples=150)
@given(label=TEXTS, text=TEXTS)
def test_a_label_stays_text(render, label, text):
    label, text = (re.sub("[\x7f-\x9f%]", "", each) for each in (label, text))
    numbering = num(1, lvl(0, text=f"{label}%1{label}:"))
    markdown = md(item(r(f"a{text}")), PORTABLE, numbering=numbering)
    assert "".join(words(render(markdown))) == "".join(f"{label}1{label}:a{text}".split()), markdown
