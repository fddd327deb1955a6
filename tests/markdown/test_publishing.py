"""What a site needs: equations, pictures, anchors and columns in each dialect, and a style map."""

import json
import re

import pytest

import docx2md
from build_docx import PNG, bookmark, docx, p, picture, r, run, style, tbl, tc, text_box
from docx2md import Profile
from rendered import md, mdx_tree, mkdocs_tree, tree

MKDOCS, MDX = (Profile("readable", dialect=name) for name in ("mkdocs", "mdx"))
PROSE = (
    "The harbour master keeps a register of every vessel that lies in the basin, and of its dues."
)
HEADING = style("H", name="heading 1")
MERGED = '<w:gridSpan w:val="2"/>'
TAB = "<w:r><w:tab/></w:r>"


def styled(content, id="H"):
    return p(content, f'<w:pStyle w:val="{id}"/>')


def link(name, text="see"):
    return f'<w:hyperlink w:anchor="{name}">{r(text)}</w:hyperlink>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


FRACTION = (
    f"<m:oMath><m:f><m:num>{math('a*b')}</m:num><m:den>{math('c&lt;d|e')}</m:den></m:f></m:oMath>"
)
DISPLAYED = f"<m:oMathPara>{FRACTION}</m:oMathPara>"
EQUATIONS = (
    p(r("So") + FRACTION + r("is $1 or $2.")) + p(DISPLAYED) + p(r("Thus ") + DISPLAYED)
    + tbl([FRACTION, "b"]) + p("and") + tbl([tc("head", MERGED)], [tc(p(FRACTION) + p(FRACTION)), "b"])
)  # fmt: skip


@pytest.mark.parametrize(
    ("profile", "render", "path"),
    [
        (MKDOCS, mkdocs_tree, "//*[@class='MathJax_Preview']"),
        (MDX, mdx_tree, "//code[contains(@classname, 'language-math')]"),
    ],
)
def test_every_equation_reaches_the_typesetter_as_latex_alone(profile, render, path):
    page = render(md(EQUATIONS, profile))
    found = [each.text_content().strip() for each in page.xpath(path)]
    assert len(found) == 6 and "is $1 or $2." in page.text_content()
    for latex in found:
        assert re.fullmatch(r"(\\displaystyle )?\\frac\{a\*b\}\{c ?< ?d(\||\\vert )e\}", latex)


def test_an_equation_holds_no_markup_for_a_site_that_reads_no_math():
    import markdown

    body = p(f"<m:oMath>{math('&lt;img src=x&gt;[a](javascript:b)')}</m:oMath>")
    assert not re.search("<img|<a ", markdown.markdown(md(body, MKDOCS)))


def pictured(body, profile, folder):
    image = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}
    document = docx2md.open(docx(body, styles=HEADING, **image), profile=profile)
    return document.markdown(assets_dir=folder, relative_to=folder)


VML = '<w:r><w:pict><v:shape style="width:72pt;height:9pt"><v:imagedata r:id="image"/></v:shape></w:pict></w:r>'


@pytest.mark.parametrize(("profile", "render"), [("readable", tree), (MKDOCS, mkdocs_tree)])
def test_a_picture_keeps_its_shown_width(profile, render, tmp_path):
    body = p(picture(alt='A "map"')) + p(VML) + tbl([tc("head", MERGED)], [tc(p(picture())), "b"])
    images = render(pictured(body, profile, tmp_path)).xpath("//img")
    assert [each.get("width") for each in images] == ["96"] * 3
    assert images[0].get("alt") == 'A "map"' and (tmp_path / images[2].get("src")).exists()


def test_mdx_takes_a_picture_with_its_width(tmp_path):
    text = pictured(p(picture()), MDX, tmp_path)
    assert "maxWidth: 96" in text and mdx_tree(text).xpath("//span/img")


@pytest.mark.parametrize(("profile", "render"), [(MKDOCS, mkdocs_tree), (MDX, mdx_tree)])
def test_a_site_generator_sees_the_links_and_notes_in_a_merged_table(profile, render):
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    inner = tbl([tc(p(link("b", "deep")))]) + p("*")
    rows = [tc(p(r("Hi!") + link("b") + note + r("(x)")), MERGED)], [tc(inner + p("- z")), "# y"]
    notes = f'<w:footnote w:id="1">{p("Low")}</w:footnote>'
    text = md(p(bookmark("b", r("Top"))) + tbl(*rows), profile, footnotes=notes)
    page = render(text)
    assert "[see](#b)" in text and len(page.xpath("//td//a[@href='#b']")) == 2
    cells = ["".join(each.text_content().split()) for each in page.xpath("//td")]
    assert cells == ["Hi!see1(x)", "deep*-z", "#y"]


def test_anchors_are_made_from_the_words_that_they_lead_to():
    body = p(link("_Toc1") + link("_Ref1") + link("_Toc2") + link("_Ref3") + link("Mine"))
    body += styled("Dues") + p(bookmark("_Toc1")) + styled(bookmark("_Ref1", r("Dues")))
    body += styled(bookmark("_Toc2", r("Über") + "<w:r><w:br/></w:r>" + r("Fees & Fines")))
    body += p(bookmark("_Ref3", r(PROSE))) + p(bookmark("Mine", r(PROSE)))
    text = md(body, "readable", styles=HEADING)
    names = ["dues-2", "über-fees-fines", "the-harbour-master-keeps-a-register", "mine"]
    assert re.findall('id="(.*?)"', text) == names == re.findall(r"\(#(.*?)\)", text)
    assert "Über Fees & Fines" in text


def test_columns_keep_their_alignment():
    right, centre = (f'<w:jc w:val="{side}"/>' for side in ("right", "center"))
    rows = [tc(p("a", centre))] * 3, [tc(p("1", right)), tc(p("x", centre)), tc(p("y", right))]
    assert "| --: | :-: | --- |" in md(tbl(*rows, [tc(p("2", right)), "", "z"]), "readable")
    assert '<td align="right">1' in md(tbl([tc("a", MERGED)], rows[1][:2]), "readable")


def test_a_blank_to_fill_in_shows():
    line = '<w:u w:val="single"/>'
    leader = '<w:tabs><w:tab w:val="left" w:pos="9"/><w:tab w:val="left" w:leader="underscore" w:pos="99"/></w:tabs>'
    body = p(r("At ") + r("    ", line) + r(" sharp")) + p(r("A") + TAB + r("B") + TAB, leader)
    body += p(r("Dues", line) + r("    ", line) + r("paid", line)) + p(
        r("a") + r(" ", line) + r("b")
    )
    seen = [each.text_content() for each in tree(md(body, "readable"))]
    assert seen == ["At ____ sharp", "A B ________", "Dues paid", "a b"]


STOPS = '<w:tabs><w:tab w:val="left" w:pos="2000"/><w:tab w:val="right" w:pos="4000"/></w:tabs>'


def tabbed(*rows, stops=STOPS):
    return "".join(p(TAB.join(map(r, row)), stops) for row in rows)


def test_columns_made_with_tabs_are_a_table():
    rows = ("Berth", "Boat", "Due"), ("East 1", "", "7"), ("East 2", "Auk", "12")
    assert md(tabbed(*rows), "readable").split("\n") == [
        *(
            "| Berth | Boat | Due |",
            "| --- | --- | --: |",
            "| East 1 |  | 7 |",
            "| East 2 | Auk | 12 |",
        )
    ]
    for other in tabbed(*rows[:2]), tabbed(*rows, stops=""), tabbed(*[("a", PROSE, "b")] * 3):
        assert "|" not in md(other, "readable")


FULL = PROSE[:-1]


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (p(FULL) + p(FULL.lower()) + p("Ann pays them."), 1),
        (p(FULL, '<w:spacing w:after="120"/>') + p("and fines."), 2),
        (p(FULL) + p("and fines.", '<w:spacing w:before="120"/>'), 2),
        (p("The dues") + p("and fines."), 2),
        (p(FULL) + p("Ann pays them."), 2),
        (p(FULL + "; and") + p("the fines."), 2),
        (p(FULL) + p("fines for speeding"), 2),
    ],
)
def test_lines_are_joined_only_where_a_sentence_was_broken(lines, count):
    assert len(tree(md(lines, "readable"))) == count


def test_frames_are_read_from_the_top_unless_they_stand_in_columns():
    def framed(text, x, y):
        return p(text, f'<w:framePr w:w="3000" w:vAnchor="page" w:x="{x}" w:y="{y}"/>')

    assert md(framed("b", 0, 900) + framed("a", 90, 100), "readable") == "a\n\nb"
    assert md(framed("a", 0, 900) + framed("b", 4000, 100), "readable") == "a\n\nb"


def test_the_marks_around_code_from_google_docs_are_no_text():
    body = p("\uec03- one") + p("- two") + p("\uec02" + PROSE)
    assert md(body, "readable") == f"```\n- one\n- two\n```\n\n{PROSE}"


def test_words_notice_is_no_part_of_alt_text():
    for notice in (
        "Description automatically generated with low confidence",
        "自動的に生成された説明",
    ):
        assert md(p(picture(alt=f"A buoy\n\n{notice}")), "readable") == "[Image: A buoy]"


def test_a_diagram_is_one_figure_and_is_counted(tmp_path):
    boxes = [text_box(p(word)) for word in ("Call", "Wait", "Enter")]
    body = p(PROSE) + p("".join(boxes)) + p(text_box(p("Moor") + p("up")))
    assert md(body, "readable").endswith("\n\n[Call · Wait · Enter · Moor up]")
    assert md(p("".join(boxes)), "readable") == "Call\n\nWait\n\nEnter"
    (tmp_path / "a.docx").write_bytes(docx(body))
    assert "1 diagram" in run(tmp_path / "a.docx", "--profile", "readable").stderr


HOUSE = (
    style("C", name="Chapter Title") + style("X", name="XML Sample") + style("W", name="Warning")
    + style("D", name="Drafting Note") + style("B", name="Body", based_on="D") + HEADING
    + style("K", name="Key", kind="character") + style("A", name="Aside", kind="character")
)  # fmt: skip
MAP = {"chapter title": "heading 2", "XML Sample": "code xml", "WARNING": "admonition warning"}
MAP |= {"Drafting Note": "omit", "Key": "code", "Aside": "omit", "Heading 1": "paragraph"}
IN_STYLE = '<w:rStyle w:val="{}"/>'.format
HOUSED = (
    styled(PROSE, "C") + styled("<a>", "X") + styled("</a>", "X") + styled("Deep.", "W") + styled("Cold.", "W")
    + styled(r("Ask Ann") + FRACTION, "D") + styled(r("Press ") + r("F1", IN_STYLE("K")) + r("!", IN_STYLE("A")), "B")
    + styled(r("Bold", "<w:b/>")) + p(PROSE)
)  # fmt: skip


@pytest.mark.parametrize("name", ["default", "readable"])
def test_a_style_map_outranks_styles_and_inference(name):
    assert md(HOUSED, Profile(name, style_map=MAP), styles=HOUSE).split("\n\n") == [
        *(f"## {PROSE}", "```xml\n<a>\n</a>\n```", "> [!WARNING]\n> Deep.\n>\n> Cold."),
        *("Press `F1`", "**Bold**", PROSE),
    ]


def test_an_admonition_is_one_in_mkdocs():
    profile = Profile("readable", dialect="mkdocs", style_map=MAP)
    (box,) = mkdocs_tree(md(HOUSED, profile, styles=HOUSE)).xpath(
        "//*[@class='admonition warning']"
    )
    assert box.text_content().split() == ["Warning", "Deep.", "Cold."]


def test_what_the_map_omits_is_counted_and_said():
    document = docx2md.open(docx(HOUSED, styles=HOUSE), profile=Profile(style_map=MAP))
    assert document.audit().text.left_out["style_map"] == len("Ask Ann" + "a*bc<d|e" + "!")
    assert "--style-map" in document.left_out().values()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_map_is_hashed_by_what_it_says(encoding, tmp_path):
    (tmp_path / "m.toml").write_bytes('# Ours\r\n"Überschrift" = "Heading 1"\r\n'.encode(encoding))
    same = Profile(style_map={"überschrift": "heading 1"})
    assert Profile(style_map=tmp_path / "m.toml").hash == same.hash != Profile().hash
    assert Profile(**json.loads(json.dumps(same.options))) == same


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        (b'Warning = "admonitoin warning"', 2, "the nearest is 'admonition warning'"),
        (b'Warning = "code x`y"', 2, "the nearest is 'code'"),
        (b"Chapter Title = heading 1", 2, "is not TOML"),
        (b"Warning = 1", 2, "no role in quotes"),
        (b'Key = "code"\nkey = "omit"', 2, "two roles"),
        (b'"\xdcber" = "code"', 2, "saved as UTF-8"),
        (b'"XML Smaple" = "code"', 0, "the nearest is 'XML Sample'"),
        (b'Key = "heading 1"', 0, "is a character style"),
    ],
)
def test_a_mistake_in_a_map_is_named(line, code, said, tmp_path):
    (tmp_path / "m.toml").write_bytes(line)
    (tmp_path / "a.docx").write_bytes(docx(HOUSED, styles=HOUSE))
    done = run(tmp_path / "a.docx", "--style-map", tmp_path / "m.toml")
    assert done.returncode == code and said in done.stderr
