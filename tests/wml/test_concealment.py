"""Text is concealed only where its real background is known, and hides it."""

import pytest

import docx2md
from build_docx import (
    bookmark,
    docx,
    field,
    item,
    lvl,
    num,
    p,
    part,
    r,
    run,
    style,
    tbl,
    tc,
    text_box,
)
from modelled import story, texts
from rendered import md

COLOUR, FILL = '<w:color w:val="{}"/>'.format, '<w:shd w:val="clear" w:fill="{}"/>'.format
WHITE, NAVY, MARKED = COLOUR("FFFFFF"), "1F3864", '<w:highlight w:val="{}"/>'.format
SECRET = r("secret", WHITE)
BEHIND = '<w:r><w:drawing><wp:anchor behindDoc="1"><wp:extent cx="9000000" cy="9000000"/></wp:anchor></w:drawing></w:r>'
STYLES = style("Banner", f"<w:pPr>{FILL(NAVY)}</w:pPr>") + style(
    "Dark",
    f'<w:tblStylePr w:type="firstRow"><w:tcPr>{FILL(NAVY)}</w:tcPr></w:tblStylePr>',
    kind="table",
)
DARK = '<w:tblStyle w:val="Dark"/>'


def concealed(body, **others):
    return [
        (each.reason, each.text)
        for each in story(body, styles=STYLES, **others).annotations.concealed
    ]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (p(SECRET), "in its background's colour"),
        (p(r("secret", COLOUR("FBFBFB"))), "in its background's colour"),
        (p(r("secret", MARKED("black"))), "blacked out"),
        (p(r("secret", COLOUR("000000") + FILL("000000"))), "blacked out"),
        (p(r("secret", COLOUR(NAVY)), FILL(NAVY)), "in its background's colour"),
        (tbl([tc(p(r("secret", COLOUR(NAVY))), FILL(NAVY))]), "in its background's colour"),
        (tbl(["head"], [tc(p(SECRET))], properties=DARK), "in its background's colour"),
        (p(BEHIND + r("secret", '<w:sz w:val="3"/>')), "under 2 points"),
        (p(r("secret", '<w:w w:val="1"/>')), "under 2 points"),
        (
            p(r("secret", "<w14:textFill><w14:noFill/></w14:textFill>")),
            "in its background's colour",
        ),
        (p(r("secret", WHITE + '<w14:glow w14:rad="0"/>')), "in its background's colour"),
        (SECRET, "in its background's colour"),
    ],
)
def test_concealed(body, reason):
    assert concealed(body) == [(reason, "secret")]


@pytest.mark.parametrize(
    "body",
    [
        p(r("secret", WHITE + MARKED("black"))),
        p(r("automatic colour turns white", FILL("000000"))),
        p(r("secret", WHITE + "<w:outline/>")),
        p(r("secret", WHITE + '<w14:glow w14:rad="63500"/>')),
        p(r("secret", '<w:sz w:val="4"/>')),
        p(r(" ___ ", WHITE)),
        p(SECRET, FILL(NAVY)),
        p(SECRET, '<w:shd w:val="pct50" w:fill="FFFFFF"/>'),
        p(SECRET, '<w:pStyle w:val="Banner"/>'),
        tbl([tc(p(SECRET), FILL(NAVY))]),
        tbl([tc(tbl([tc(p(SECRET))]), FILL(NAVY))]),
        tbl([tc(p(SECRET))], properties=FILL(NAVY)),
        tbl([tc(p(SECRET))], ["body"], properties=DARK),
        p(SECRET) + p(BEHIND),
    ],
)
def test_plain_to_see_or_not_known(body):
    assert concealed(body) == []


def test_the_page_has_its_own_colour():
    def on_navy(run, settings):
        main = part("w:document", f'<w:background w:color="{NAVY}"/><w:body>{p(run)}</w:body>')
        return concealed("", settings=settings, extra={"word/document.xml": main})

    assert not on_navy(SECRET, "<w:displayBackgroundShape/>")
    assert on_navy(r("secret", COLOUR(NAVY)), "<w:displayBackgroundShape/>")
    assert on_navy(SECRET, "")


def test_a_picture_in_a_header_may_lie_behind_any_page():
    body = p(SECRET) + '<w:sectPr><w:headerReference w:type="default" r:id="top"/></w:sectPr>'
    others = {
        "rels": [("top", "header", "top.xml")],
        "extra": {"word/top.xml": part("w:hdr", p(BEHIND))},
    }
    assert concealed(body, **others) == []


@pytest.mark.parametrize(("fill", "count"), [("FFFFFF", 1), (NAVY, 0), (None, 0)])
def test_a_text_box_is_judged_by_its_fill(fill, count):
    shape = f'<wps:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></wps:spPr>' * bool(
        fill
    )
    box = text_box(p(SECRET)).replace("<wps:txbx>", shape + "<wps:txbx>")
    assert len(story(p(box), id="textbox:1").annotations.concealed) == count


def test_it_is_left_out_with_a_notice_or_kept_with_a_warning(tmp_path):
    body = p(r("open ") + SECRET)
    assert (texts(body), texts(body, "full")) == (["open "], ["open secret"])
    assert docx2md.open(docx(body)).audit().text.left_out == {"concealed": 6}
    (path := tmp_path / "a.docx").write_bytes(docx(body))
    for command in (["convert", path], ["chunk", path], ["observe", path, "text"]):
        done = run(*command)
        assert "secret" not in done.stdout and "concealed text (--concealed)" in done.stderr
    assert "6 characters of white" in run(path, "--concealed").stderr


def test_a_black_bar_leaves_one_mark_whatever_its_length():
    black = MARKED("black")
    name = r("Jo", black) + r(" ") + r("Bloggs ", black)
    assert texts(p(r("From ") + name + r("of Leith"))) == ["From [REDACTED] of Leith"]
    assert texts(p(r("a") + r("\xa0" * 9, black) + r("b"))) == ["a [REDACTED] b"]
    assert texts(p(r("a") + r(" ", black) + r("b"))) == ["a b"]


def test_a_highlight_lies_over_shading():
    assert concealed(p(r("secret", WHITE + MARKED("white") + FILL(NAVY))))
    assert not concealed(p(r("secret", WHITE + MARKED("blue") + FILL("FFFFFF"))))


def test_a_white_paragraph_keeps_its_number_only_if_that_shows():
    numbering = num(1, lvl(0))
    assert md(item(SECRET), numbering=numbering) == "1. &nbsp;"
    assert md(item(SECRET, properties=f"<w:rPr>{WHITE}</w:rPr>"), numbering=numbering) == ""


def test_a_reference_does_not_bring_back_what_is_left_out():
    body = p(bookmark("s", SECRET)) + p(r("see ") + field("REF s"))
    assert "secret" not in docx2md.to_markdown(docx(body), docx2md.Profile(concealed=False))


def test_a_header_row_wins_its_first_cell_from_the_first_column():
    regions = (
        f'<w:tblStylePr w:type="firstRow"><w:rPr>{WHITE}</w:rPr><w:tcPr>{FILL(NAVY)}</w:tcPr></w:tblStylePr>'
        f'<w:tblStylePr w:type="firstCol"><w:tcPr>{FILL("FFFFFF")}</w:tcPr></w:tblStylePr>'
    )
    body = tbl([tc("Port"), tc("Dues")], properties=DARK + '<w:tblLook w:val="04A0"/>')
    assert not story(body, styles=style("Dark", regions, kind="table")).annotations.concealed


def test_each_stretch_is_quoted_apart_and_right_to_left_text_has_its_own_size():
    assert [text for _, text in concealed(p(SECRET + r(" met ") + SECRET))] == ["secret"] * 2
    sized = '<w:rtl/><w:sz w:val="{}"/><w:szCs w:val="{}"/>'.format
    assert not concealed(p(r("ميناء", sized(2, 24)))) and concealed(p(r("ميناء", sized(24, 2))))


@pytest.mark.parametrize(("spaces", "is_bar"), [(2, False), (3, True)])
def test_three_black_spaces_are_a_bar(spaces, is_bar):
    body = p(r("To") + r(" " * spaces, MARKED("black")) + r("from"))
    assert ("[REDACTED]" in story(body).blocks[0].text) == is_bar
