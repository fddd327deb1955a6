"""Pictures, embedded objects, WordArt, charts and SmartArt."""

import pytest

import docx2md
from build_docx import MICROSOFT, PNG, docx, p, part, picture
from docx2md import Picture
from modelled import read, story, texts
from rendered import md, warnings

IMAGE = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}


def graphic(content):
    inline = (
        f"<wp:inline><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></wp:inline>"
    )
    return p(f"<w:r><w:drawing>{inline}</w:drawing></w:r>")


def words(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def test_a_missing_picture_leaves_its_alt_text_and_a_warning():
    assert read(p(picture("gone", "Map"))) == [
        [("", Picture(None, None, "Map", (914400, 457200), width=96))]
    ]
    assert warnings(p(picture("gone", "Map"))) == [("missing_relationship", "gone")]


def test_vml_linked_pictures_and_objects_are_resources():
    body = p(
        '<w:r><w:object><v:shape alt="Sheet"><v:imagedata r:id="image"/></v:shape>'
        '<o:OLEObject ProgID="Excel.Sheet.12" r:id="ole"/></w:object></w:r>'
        + picture("far", "Far").replace("r:embed", "r:link")
    )
    rels = [
        *IMAGE["rels"],
        ("ole", "package", "b.xlsx"),
        ("far", "image", "https://example.org/c.png"),
    ]
    document = docx2md.open(docx(body, rels=rels, extra=IMAGE["extra"] | {"word/b.xlsx": b"PK"}))
    assert document.markdown() == "[Image: Sheet][Object: Excel.Sheet.12][Image: Far]\n"
    assert [
        (each.kind, each.part or each.url, each.size) for each in document.observe("resource")
    ] == [
        ("image", "word/a.png", len(PNG)),
        ("object", "word/b.xlsx", 2),
        ("image", "https://example.org/c.png", None),
    ]


def test_wordart_canvas_text_and_grouped_boxes():
    art = p('<w:r><w:pict><v:shape><v:textpath string="Harvest"/></v:shape></w:pict></w:r>')
    canvas = graphic(f"<a:txSp><a:txBody>{words('Canvas')}</a:txBody></a:txSp>")
    boxes = "".join(f"<wps:wsp><w:txbxContent>{p(text)}</w:txbxContent></wps:wsp>" for text in "AB")
    attached = story(art + canvas + graphic(f"<wpg:wgp>{boxes}</wpg:wgp>")).attachments
    assert [(each.kind, each.blocks[0].text) for each in attached] == [
        *(("drawing", "Harvest"), ("drawing", "Canvas"), ("textbox", "A"), ("textbox", "B"))
    ]


def points(tag, values, code=""):
    listed = "".join(f'<c:pt idx="{n}"><c:v>{value}</c:v></c:pt>' for n, value in values.items())
    code = code and f"<c:formatCode>{code}</c:formatCode>"
    return f'<c:{tag}><c:numRef><c:f>Sheet1!A1</c:f><c:numCache>{code}<c:ptCount val="2000000000"/>{listed}</c:numCache></c:numRef></c:{tag}>'


def test_a_chart_is_its_title_and_cached_values():
    days = points("cat", {0: 45292, 1_999_999_999: 45293}, "d/m/yyyy")
    series = (
        points("tx", {0: "Fiction"}) + days + points("val", {0: "4.4000000000000004"}, "General"),
        days + points("val", {1_999_999_999: 8}),
    )
    chart = (
        f"<c:chart><c:title><c:tx><c:rich>{words('Loans')}</c:rich></c:tx></c:title><c:plotArea>"
        f"<c:barChart><c:ser>{'</c:ser><c:ser>'.join(series)}</c:ser></c:barChart></c:plotArea></c:chart>"
    )
    parts = {
        "rels": [("c", "chart", "c.xml")],
        "extra": {"word/c.xml": part("c:chartSpace", chart)},
    }
    title, table = story(graphic('<c:chart r:id="c"/>'), id="drawing:1", **parts).blocks
    assert title.text == "Loans"
    assert [{cell.column: cell.text for cell in row.cells} for row in table.rows] == [
        *(
            {0: "", 1: "Fiction", 2: "Series 2"},
            {0: "2024-01-01", 1: "4.4"},
            {0: "2024-01-02", 2: "8"},
        )
    ]


def test_smartart_is_the_outline_that_was_typed():
    nodes = "".join(f'<dgm:pt modelId="{n}"><dgm:t>{words(n)}</dgm:t></dgm:pt>' for n in "CBA")
    links = "".join(
        f'<dgm:cxn srcId="{source}" destId="{target}" srcOrd="{order}"/>'
        for source, target, order in ("0C1", "0A0", "AB0", "BA0")
    )
    data = f'<dgm:ptLst>{nodes}<dgm:pt modelId="0" type="doc"/></dgm:ptLst><dgm:cxnLst>{links}</dgm:cxnLst>'
    parts = {
        "rels": [("d", "diagramData", "d.xml")],
        "extra": {"word/d.xml": part("dgm:dataModel", data)},
    }
    blocks = story(graphic('<dgm:relIds r:dm="d"/>'), id="drawing:1", **parts).blocks
    assert [(each.text, each.numbering.level) for each in blocks] == [("A", 0), ("B", 1), ("C", 0)]


def test_a_picture_that_is_only_an_svg():
    svg = f'<s:svgBlip xmlns:s="{MICROSOFT}/drawing/2016/SVG/main" r:embed="svg"/>'
    body = p(
        picture().replace(
            '<a:blip r:embed="image"/>', f"<a:blip><a:extLst>{svg}</a:extLst></a:blip>"
        )
    )
    (paragraph,) = story(
        body, rels=[("svg", "image", "a.svg")], extra={"word/a.svg": "<svg/>"}
    ).blocks
    assert paragraph.runs[0].item.part == "word/a.svg"


def test_a_newer_chart_gives_its_data_and_not_the_apology_for_older_programs():
    prefix = f'xmlns:cx="{MICROSOFT}/drawing/2014/chartex"'
    chart = (
        f'<cx:chartSpace {prefix}><cx:data id="0"><cx:strDim type="cat"><cx:lvl><cx:pt idx="0">Leaf</cx:pt></cx:lvl>'
        '<cx:lvl><cx:pt idx="0">Stem</cx:pt></cx:lvl></cx:strDim><cx:numDim type="size"><cx:lvl><cx:pt idx="0">4</cx:pt></cx:lvl>'
        "</cx:numDim></cx:data><cx:chart><cx:title><cx:tx><cx:v>Growth</cx:v></cx:tx></cx:title><cx:plotArea><cx:series>"
        '<cx:tx><cx:v>Size</cx:v></cx:tx><cx:dataId val="0"/></cx:series></cx:plotArea></cx:chart></cx:chartSpace>'
    )
    body = p(
        f'<w:r><mc:AlternateContent {prefix}><mc:Choice Requires="cx"><w:drawing><cx:chart r:id="c"/></w:drawing></mc:Choice>'
        "<mc:Fallback><w:t>Not available</w:t></mc:Fallback></mc:AlternateContent></w:r>"
    )
    parts = {"rels": [("c", "chartEx", "c.xml")], "extra": {"word/c.xml": chart}}
    assert texts(body, **parts) == [""]
    title, table = story(body, id="drawing:1", **parts).blocks
    assert title.text == "Growth"
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["", "Size"],
        ["Stem / Leaf", "4"],
    ]


@pytest.mark.parametrize(
    ("look", "expected"),
    [
        ('b="1"', "**a**"),
        ('i="true"', "*a*"),
        ('i="0"', "a"),
        ('baseline="-25000"', "<sub>a</sub>"),
    ],
)
def test_the_marks_of_a_shapes_own_text(look, expected):
    text = f"<a:p><a:r><a:rPr {look}/><a:t>a</a:t></a:r></a:p>"
    assert (
        md(graphic(f"<a:sp><a:txSp><a:txBody>{text}</a:txBody></a:txSp></a:sp>")).strip()
        == expected
    )
