"""Pictures, embedded objects, WordArt, charts and SmartArt."""

import docx2md
from build_docx import PNG, docx, p, part, picture, r, tbl, tc
from rendered import md, warnings

IMAGE = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}


def graphic(content):
    inline = (
        f"<wp:inline><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></wp:inline>"
    )
    return p(f"<w:r><w:drawing>{inline}</w:drawing></w:r>")


def words(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def test_alt_text_stands_in_place_on_one_line():
    body = p(r("See ") + picture(alt="a *b*\n\nc") + r("(north)") + picture())
    assert md(body, **IMAGE) == "See [Image: a \\*b\\* c]\\(north)"


def test_a_picture_keeps_its_link_and_its_cell():
    linked = f'<w:hyperlink r:id="web">{picture(alt="a|b")}</w:hyperlink>'
    rels = [*IMAGE["rels"], ("web", "hyperlink", "https://example.org/")]
    assert md(tbl([tc(p(linked))]), rels=rels, extra=IMAGE["extra"]) == (
        "| [[Image: a\\|b]](https://example.org/) |\n| --- |"
    )


def test_a_missing_picture_leaves_its_alt_text_and_a_warning():
    assert md(p(picture("gone", "Map"))) == "[Image: Map]"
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
    assert document.markdown() == "[Image: Sheet][Image: Far]\n"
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
    assert (
        md(art + canvas + graphic(f"<wpg:wgp>{boxes}</wpg:wgp>")) == "Harvest\n\nCanvas\n\nA\n\nB"
    )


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
    assert md(graphic('<c:chart r:id="c"/>'), **parts) == (
        "Loans\n\n|  | Fiction | Series 2 |\n| --- | --- | --- |\n"
        "| 2024-01-01 | 4.4 |  |\n| 2024-01-02 |  | 8 |"
    )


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
    assert md(graphic('<dgm:relIds r:dm="d"/>'), **parts) == "- A\n    - B\n- C"
