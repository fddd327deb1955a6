"""`scrub` and `audit --fail`: each hiding place is found, and is not in the copy."""

import io
import json
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

import docx2md
import generated
from build_docx import (
    EXAMPLE,
    MICROSOFT,
    PACKAGE,
    PREFIXES,
    XMLNS,
    bookmark,
    docx,
    field,
    item,
    lvl,
    num,
    p,
    part,
    parts,
    picture,
    r,
    relationships,
    run,
    style,
    tbl,
    tc,
    text_box,
    zipped,
)
from build_objects import compound, workbook

SEEN = "The quay is open to every boat that has paid its dues."
GREEN, PINK = (0, 160, 0), (255, 0, 255)


def image(kind="PNG", **options):
    made = Image.new("RGB", (40, 20), GREEN)
    made.paste(PINK, (20, 0, 40, 20))
    made.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def with_picture(data=None, name="media/image1.png"):
    return {"rels": [("image", "image", name)], "extra": {f"word/{name}": data or image()}}


def noted(text):
    (about := PngImagePlugin.PngInfo()).add_text("Author", text, zip=False)
    return image(pnginfo=about)


def at_top(kind, name, content):
    listed = relationships(("main", "officeDocument", "word/document.xml"), ("x", kind, name))
    return {"extra": {"_rels/.rels": listed, name: content}}


def control(settings, text="Open"):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{r(text)}</w:sdtContent></w:sdt>"


def form(data, code="FORMTEXT", result=None):
    return field(code, result).replace(
        '"begin"/>', f'"begin"><w:ffData>{data}</w:ffData></w:fldChar>'
    )


def shape(fill, geometry="rect", more="", words=""):
    return (
        f'<w:r><w:drawing><wp:anchor behindDoc="0"><wp:positionH relativeFrom="column"><wp:posOffset>0</wp:posOffset></wp:positionH>'
        '<wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV><wp:extent cx="900000" cy="180000"/>'
        f'<wp:wrapNone/><wp:docPr id="9" name="Shape 9"{more}/><a:graphic><a:graphicData><wps:wsp><wps:spPr><a:prstGeom prst="{geometry}"/>{fill}'
        f"</wps:spPr>{words and boxed(words)}</wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"
    )


def boxed(content):
    return f"<wps:txbx><w:txbxContent>{p(content)}</w:txbxContent></wps:txbx>"


def member(fill, words=""):
    place = '<a:xfrm><a:off x="0" y="0"/><a:ext cx="900000" cy="180000"/></a:xfrm><a:prstGeom prst="rect"/>'
    return f"<wps:wsp><wps:spPr>{place}{fill}</wps:spPr>{words and boxed(words)}</wps:wsp>"


def inline(content):
    return f"<w:r><w:drawing><wp:inline><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"


def with_blip(inside):
    return picture().replace(
        '<a:blip r:embed="image"/>', f'<a:blip r:embed="image">{inside}</a:blip>'
    )


def svg(content):
    others = with_picture()
    others["rels"].append(("svg", "image", "media/image2.svg"))
    others["extra"]["word/media/image2.svg"] = (
        f'<svg xmlns="http://www.w3.org/2000/svg">{content}</svg>'
    )
    drawn = f'<s:svgBlip xmlns:s="{MICROSOFT}/drawing/2016/SVG/main" r:embed="svg"/>'
    return p(with_blip(f'<a:extLst><a:ext uri="a">{drawn}</a:ext></a:extLst>')), others


def mailed(token, content):
    return p(content), {"rels": [("l", "hyperlink", f"mailto:{token}@a.example")]}


def named_chart(axis="", before=""):
    names = "<c:cat><c:strRef><c:strCache><c:pt idx='0'><c:v>Xylophone</c:v></c:pt></c:strCache></c:strRef></c:cat>"
    content = f"<c:chart><c:plotArea><c:barChart><c:ser>{names}</c:ser></c:barChart>{axis}</c:plotArea></c:chart>"
    extra = {"word/chart1.xml": part("c:chartSpace", content)}
    return docx(
        p(before + inline('<c:chart r:id="c"/>')), rels=[("c", "chart", "chart1.xml")], extra=extra
    )


def vml(inside="", about=""):
    return f"<w:r><w:pict><v:shape {about}>{inside}</v:shape></w:pict></w:r>"


def chart(token):
    series = "<c:ser><c:val><c:numRef><c:f>{}!$A$1</c:f><c:numCache><c:pt idx='0'><c:v>{}</c:v></c:pt></c:numCache></c:numRef></c:val></c:ser>".format
    filtered = f'<c:extLst><c:ext uri="{{02D57815-91ED-43cb-92C2-25804820EDAC}}"><x:filteredBarSeries xmlns:x="{MICROSOFT}/drawing/2012/chart">{series("A", token).replace("c:ser>", "x:ser>")}</x:filteredBarSeries></c:ext></c:extLst>'
    content = f'<c:chart><c:plotArea><c:barChart>{series(token, 7)}{filtered}</c:barChart></c:plotArea></c:chart><c:externalData r:id="book"/>'
    extra = {
        "word/chart1.xml": part("c:chartSpace", content),
        "word/book.xlsx": workbook(f"<row><c t='inlineStr'><is><t>{token}</t></is></c></row>"),
    }
    extra["word/_rels/chart1.xml.rels"] = relationships(("book", "package", "book.xlsx"))
    body = '<w:r><w:drawing><wp:inline><a:graphic><a:graphicData><c:chart r:id="c"/></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>'
    return p(body), {"rels": [("c", "chart", "chart1.xml")], "extra": extra}


def header(content, kind="default"):
    others = {
        "rels": [("h", "header", "header1.xml")],
        "extra": {"word/header1.xml": part("w:hdr", content)},
    }
    return f'<w:sectPr><w:headerReference w:type="{kind}" r:id="h"/></w:sectPr>', others


NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
BLACK, WHITE, HIDDEN = '<w:highlight w:val="black"/>', '<w:color w:val="FFFFFF"/>', "<w:vanish/>"
SOLID = '<a:solidFill><a:srgbClr val="{}"/></a:solidFill>'.format
# For each place, its finding, and from a token to a body and the rest of a package.
PLACES = {
    "black bar": ("concealed_text", lambda t: (p(r("By ") + r(t, BLACK)), {})),
    "white in a note": ("concealed_text", lambda t: (p(r("a") + NOTE), {"footnotes": f'<w:footnote w:id="1">{p(r("b") + r(t, WHITE))}</w:footnote>'})),
    "white in an equation": ("concealed_text", lambda t: (p(f"<m:oMath><m:r><m:t>x</m:t></m:r><m:r><w:rPr>{WHITE}</w:rPr><m:t>{t}</m:t></m:r></m:oMath>"), {})),
    "hidden by a style": ("hidden_text", lambda t: (p(r(t, '<w:rStyle w:val="Quote"/>')), {"styles": style("Quote", f"<w:rPr>{HIDDEN}</w:rPr>", kind="character")})),
    "hidden in a header": ("hidden_text", lambda t: header(p(r("Top") + r(t, HIDDEN)))),
    "covered cell": ("hidden_text", lambda t: (tbl([tc("a", '<w:vMerge w:val="restart"/>')], [tc(t, "<w:vMerge/>")]), {})),
    "deletion": ("tracked_changes", lambda t: (p(f'<w:del w:author="A"><w:r><w:delText>{t}</w:delText></w:r></w:del>'), {})),
    "change of a style": ("tracked_changes", lambda t: (p(), {"styles": style("Quote", f'<w:rPr><w:rPrChange w:author="{t}"><w:rPr/></w:rPrChange></w:rPr>')})),
    "comment": ("comments", lambda t: (p(r("a") + '<w:r><w:commentReference w:id="1"/></w:r>'), {"comments": f'<w:comment w:id="1">{p(t)}</w:comment>'})),
    "unused note": ("unseen_content", lambda t: (p(), {"footnotes": f'<w:footnote w:id="1">{p(t)}</w:footnote>'})),
    "unused header": ("unseen_content", lambda t: header(p(t), "even")),
    "unused label": ("unseen_content", lambda t: (item("a"), {"numbering": num(1, lvl(0) + lvl(8, text=f"{t} %9"))})),
    "hidden VML": ("unseen_content", lambda t: (p(vml(f"<v:textbox><w:txbxContent>{p(t)}</w:txbxContent></v:textbox>", 'style="visibility:hidden"')), {})),
    "second copy": ("unseen_content", lambda t: (p(t.join(text_box(p("quay")).rsplit("quay", 1))), {})),
    "other branch": ("unseen_content", lambda t: (p(field(f'IF 1 = 1 "Open" "{t}"', r("Open"))), {})),
    "citation": ("unseen_content", lambda t: (p(field(f"ADDIN CSL {t}", r("[1]"))), {})),
    "index entry": ("unseen_content", lambda t: (p(field(f'XE "{t}"')), {})),
    "list entry": ("unseen_content", lambda t: (p(control(f'<w:dropDownList><w:listItem w:displayText="Open" w:value="1"/><w:listItem w:value="{t}"/></w:dropDownList>')), {})),
    "form's entry": ("unseen_content", lambda t: (p(form(f'<w:ddList><w:result w:val="1"/><w:listEntry w:val="{t}"/><w:listEntry w:val="Open"/></w:ddList>', "FORMDROPDOWN")), {})),
    "form's help": ("unseen_content", lambda t: (p(form(f'<w:helpText w:val="{t}"/><w:textInput><w:default w:val="{t}"/></w:textInput>', result=r("a"))), {})),
    "tip": ("unseen_content", lambda t: (p(f'<w:hyperlink w:anchor="top" w:tooltip="{t}">{r("a")}</w:hyperlink>'), {})),
    "smart tag": ("unseen_content", lambda t: (p(f'<w:smartTag><w:smartTagPr><w:attr w:name="a" w:val="{t}"/></w:smartTagPr>{r("a")}</w:smartTag>'), {})),
    "foreign element": ("unseen_content", lambda t: (p("a", f'<x:note xmlns:x="urn:x">{t}</x:note>'), {})),
    "foreign attribute": ("unseen_content", lambda t: (f'<w:p xmlns:x="urn:{t}" x:note="{t}"/>', {})),
    "remark": ("unseen_content", lambda t: (f"<!-- {t} -->", {})),
    "text in properties": ("unseen_content", lambda t: (p(r("a", f"<w:t>{t}</w:t>")), {})),
    "stray part": ("unseen_content", lambda t: (p(), {"extra": {"word/old.txt": t}})),
    "chart": ("unseen_content", chart),
    "SVG's layer": ("unseen_content", lambda t: svg(f'<g style="display:none"><text>{t}</text></g>')),
    "separator": ("unseen_content", lambda t: (p(), {"footnotes": f'<w:footnote w:type="separator" w:id="-1">{p(t)}</w:footnote>'})),
    "alt text of a bar": ("unseen_content", lambda t: (p(shape("<a:noFill/>", more=f' descr="Text Box: {t}"', words=r(t, BLACK))), {})),
    "link behind an exemption": ("masked_links", lambda t: mailed(t, f'<w:hyperlink r:id="l">{r("s.40(2)")}</w:hyperlink>')),
    "link behind a stop": ("masked_links", lambda t: mailed(t, f'<w:hyperlink r:id="l">{r(".")}</w:hyperlink>')),
    "link of a box": ("masked_links", lambda t: mailed(t, shape("<a:noFill/>", words="[REDACTED]").replace('9"/>', '9"><a:hlinkClick r:id="l"/></wp:docPr>'))),
    "VML's source": ("local_paths", lambda t: (p(vml(f'<v:imagedata r:id="image" o:href="file:///C:/{t}/a.png"/>')), with_picture())),
    "picture's author": ("picture_metadata", lambda t: (p(picture()), with_picture(noted(t)))),
    "picture's part": ("local_paths", lambda t: (p(picture()), with_picture(name=f"media/{t}.png"))),
    "path as alt text": ("local_paths", lambda t: (p(picture(alt=f"C:\\{t}\\a.png")), with_picture())),
    "VML title": ("local_paths", lambda t: (p(vml(f'<v:imagedata r:id="image" o:title="{t}"/>')), with_picture())),
    "link to a file": ("local_paths", lambda t: (p(field(f'HYPERLINK "file:///C:/{t}/a.docx"', r("a"))), {})),
    "masked link": ("masked_links", lambda t: (p(f'<w:hyperlink r:id="l">{r("[REDACTED]")}</w:hyperlink>'), {"rels": [("l", "hyperlink", f"mailto:{t}@a.example")]})),
    "link behind a bar": ("masked_links", lambda t: (p(field(f'HYPERLINK "https://a.example/{t}"', r("here", BLACK))), {})),
    "bookmark": ("descriptive_properties", lambda t: (p(bookmark(t, r("a")).replace(f'w:id="{t}"', 'w:id="1"') + field(f"REF {t} \\h", r("a"))), {})),
    "style": ("descriptive_properties", lambda t: (p("a", f'<w:pStyle w:val="{t}"/>'), {"styles": style(t)})),
    "control's name": ("descriptive_properties", lambda t: (p(control(f'<w:alias w:val="{t}"/><w:tag w:val="{t}"/>')), {})),
    "title": ("descriptive_properties", lambda t: (p(), at_top(f"{PACKAGE}/relationships/metadata/core-properties", "core.xml", f"<c><title>{t}</title></c>"))),
    "permission": ("people", lambda t: (p(f'<w:permStart w:id="1" w:ed="{t}@a.example"/>'), {})),
    "variable": ("document_variables", lambda t: (p(), {"settings": f'<w:docVars><w:docVar w:name="a" w:val="{t}"/></w:docVars>'})),
}  # fmt: skip


def inflated(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [name.encode() + archive.read(name) for name in archive.namelist()]
        inner = [
            inflated(archive.read(name)) for name in archive.namelist() if name.endswith("xlsx")
        ]
    return b"".join(members + inner)


def scrubbed(data, folder, **how):
    receipt = docx2md.open(data).scrub(folder / "copy.docx", **how)
    return (folder / "copy.docx").read_bytes(), receipt


def planted(name, token, before=""):
    body, others = PLACES[name][1](token)
    return docx(p(SEEN) + before + body, **others)


@pytest.mark.parametrize("name", PLACES)
def test_it_is_found_and_is_not_in_the_copy(name, tmp_path):
    source, kind = planted(name, "Xylo7phone"), PLACES[name][0]
    assert b"Xylo7phone" in inflated(source) and kind in docx2md.open(source).audit().failures()
    copy, receipt = scrubbed(source, tmp_path)
    assert b"xylo7" not in inflated(copy).lower() and "xylo7" not in receipt.to_json().lower()
    assert kind in [each.kind for each in receipt.removed] and SEEN in docx2md.to_markdown(copy)
    assert not docx2md.open(copy).audit().failures() and scrubbed(source, tmp_path)[0] == copy


@settings(max_examples=60)
@given(
    st.from_regex(r"[Zz]q[a-z]{1,4}[0-9]{1,2}[a-z]{3}", fullmatch=True),
    st.sampled_from([*PLACES]),
    st.data(),
)
def test_a_token_in_any_unseen_place_is_nowhere_in_the_copy(tmp_path_factory, token, name, data):
    """Besides its hiding place, it is put in an attribute or between the elements of any part."""
    from lxml import etree

    with zipfile.ZipFile(
        io.BytesIO(planted(name, token, generated.body(data.draw(generated.SHAPES))))
    ) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    chosen = data.draw(st.sampled_from([each for each in members if each.endswith(".xml")]))
    root = etree.fromstring(members[chosen])
    element = data.draw(st.sampled_from([*root.iter("{*}*")]))
    key = data.draw(
        st.sampled_from(
            ["note", "{urn:x}note", f"{{{PREFIXES['w']}}}rsidR", f"{{{PREFIXES['w']}}}note", None]
        )
    )
    element.set(key, token) if key else element.append(etree.Comment(token))
    members[chosen] = etree.tostring(root)
    copy, _ = scrubbed(zipped(members), tmp_path_factory.mktemp("copy"))
    assert token.lower().encode() not in inflated(copy).lower()


def test_an_innocent_document_passes_and_keeps_its_markdown(tmp_path):
    body = p(
        bookmark("quay", r(SEEN))
        + field("PAGE \\* MERGEFORMAT", r("1"))
        + f'<w:hyperlink r:id="l">{r("Tides")}</w:hyperlink>'
    )
    body += (
        p(picture(alt="A heron"))
        + p(text_box(p("Boxed")))
        + p(shape(SOLID("000000"), "rightArrow") + r("Go"))
    )
    others = with_picture()
    others["rels"].append(("l", "hyperlink", "https://a.example/tides"))
    source = docx(body, **others)
    copy, receipt = scrubbed(source, tmp_path)
    assert not docx2md.open(source).audit().failures() and not receipt.removed
    assert docx2md.to_markdown(copy) == docx2md.to_markdown(source) and b"PAGE" in inflated(copy)


def test_a_bar_becomes_a_word_that_can_be_read(tmp_path):
    copy, _ = scrubbed(docx(p(r("By ") + r("Ann ", BLACK) + r("Lee", BLACK) + r("."))), tmp_path)
    assert docx2md.to_markdown(copy, "full") == "By [REDACTED].\n"


@pytest.mark.parametrize(
    ("tracked", "text"),
    [("final", "Pay 45 now.\n"), ("original", "**Pay** 30\n\nnow.\n\n| row |\n| --- |\n")],
)
def test_changes_are_accepted_or_rejected(tracked, text, tmp_path):
    body = p(
        r("Pay", '<w:rPrChange w:author="A"><w:rPr><w:b/></w:rPr></w:rPrChange>') + r(" ")
        + f'<w:del w:author="A"><w:r><w:delText>30</w:delText></w:r></w:del><w:ins w:author="A">{r("45 ")}</w:ins>',
        '<w:rPr><w:del w:author="A"/></w:rPr>',
    ) + p("now.") + tbl(f'<w:tr><w:trPr><w:del w:author="A"/></w:trPr>{tc("row")}</w:tr>')  # fmt: skip
    assert docx2md.to_markdown(scrubbed(docx(body), tmp_path, tracked=tracked)[0], "full") == text


def test_a_crop_is_really_cut_and_the_picture_is_not_turned_twice(tmp_path):
    cropped = picture().replace(
        "</pic:blipFill>",
        '<a:srcRect r="50000"/></pic:blipFill><pic:spPr><a:xfrm rot="5400000"/></pic:spPr>',
    )
    copy, _ = scrubbed(docx(p(cropped), **with_picture()), tmp_path)
    with zipfile.ZipFile(io.BytesIO(copy)) as archive:
        (kept,) = (
            Image.open(archive.open(name)) for name in archive.namelist() if name.endswith(".png")
        )
        assert kept.getcolors() == [(400, GREEN)]
    assert b"50000" not in inflated(copy)


def test_a_bound_control_keeps_the_value_that_it_shows(tmp_path):
    binding = '<w:dataBinding w:xpath="/c/title" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/><w:text/>'
    others = at_top(
        f"{PACKAGE}/relationships/metadata/core-properties", "core.xml", "<c><title>New</title></c>"
    )
    copy, _ = scrubbed(docx(p(control(binding, "Xylophone") + field("TITLE")), **others), tmp_path)
    assert docx2md.to_markdown(copy) == "NewNew\n" and b"Xylo" not in inflated(copy)


def attached(program, aspect):
    name, content = b"minutes.txt\0", b"Xylophone"
    native = (
        b"\0\0\0\0\x02\0"
        + name * 2
        + b"\0\0\3\0"
        + struct.pack("<L", len(name))
        + name
        + struct.pack("<L", len(content))
        + content
    )
    body = f'<w:r><w:object><v:shape id="_x0000_i1"><v:imagedata r:id="image"/></v:shape><o:OLEObject ProgID="{program}" DrawAspect="{aspect}" r:id="o"/></w:object></w:r>'
    others = with_picture()
    others["rels"].append(("o", "oleObject", "embeddings/oleObject1.bin"))
    others["extra"]["word/embeddings/oleObject1.bin"] = compound("\x01Ole10Native", native)
    return docx(p(body), **others)


def test_an_object_becomes_its_picture(tmp_path):
    copy, _ = scrubbed(attached("Visio.Drawing.11", "Content"), tmp_path)
    assert b"Xylo" not in inflated(copy) and [
        e.kind for e in docx2md.open(copy).observe("resource")
    ] == ["image"]


def test_an_attached_file_comes_out_of_its_wrapper():
    found = docx2md.open(attached("Package", "Icon")).observe("resource", 2)
    assert (found[0].name, b"".join(found.render("file"))) == ("minutes.txt", b"Xylophone")


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (attached("Package", "Icon"), "embedded_objects"),
        (docx(p(shape(SOLID("000000")) + r("Xylophone"))), "covering_shapes"),
        (docx(p(shape(SOLID("FFFFFF"), "ellipse") + r("Xylophone"))), "covering_shapes"),
        (docx(p(shape(SOLID("FF0000")) + picture()), **with_picture()), "covering_shapes"),
        (docx(p(shape(SOLID("FFFFFF"), words="Exempt in law") + picture()).replace("180000", "400000"), **with_picture()), "covering_shapes"),
        (docx(p(shape("<a:noFill/>", words="Xylophone") + shape(SOLID("000000")).replace('behindDoc="0"', 'relativeHeight="9"'))), "covering_shapes"),
        (docx(p(inline(f'<wpg:wgp>{member("<a:noFill/>", "Xylophone")}{member(SOLID("000000"))}</wpg:wgp>'))), "covering_shapes"),
        (named_chart(before=shape(SOLID("000000"))), "covering_shapes"),
        (docx(p('<w:r><w:pict><v:line from="0,7pt" to="99pt,7pt" strokeweight="14pt" style="position:absolute"/></w:pict></w:r>' + r("Xylophone"))), "covering_shapes"),
        (named_chart('<c:catAx><c:delete val="1"/></c:catAx>'), "embedded_objects"),
        (docx(p(with_blip('<a:alphaModFix amt="0"/>')), **with_picture()), "embedded_objects"),
        (docx(p(field(f"<w:r><w:rPr>{BLACK}</w:rPr><w:instrText>MACROBUTTON NoMacro Xylophone</w:instrText></w:r>"))), "concealed_text"),
        (docx(p(picture()), **with_picture(b"PK Xylophone")), "embedded_objects"),
        (
            docx(p(picture()), rels=[("image", "image", "https://a.example/a.png")]),
            "external_references",
        ),
    ],
    ids=["attached", "black", "white", "on a picture", "labelled", "on a box", "in a group", "on a chart", "line", "no axis", "clear", "button", "no picture", "linked"],
)  # fmt: skip
def test_what_only_a_person_can_judge_gets_no_copy_unless_it_is_kept(source, kind, tmp_path):
    (tmp_path / "a.docx").write_bytes(source)
    done = run("scrub", "a.docx", "--out", "b.docx", cwd=tmp_path)
    assert done.returncode == 1 and f"--keep {kind}" in done.stderr
    assert "block 1" in done.stderr or "chart1.xml" in done.stderr
    assert "Xylo" not in done.stderr and [each.name for each in tmp_path.iterdir()] == ["a.docx"]
    done = run("scrub", "a.docx", "--out", "b.docx", "--keep", kind, "--quiet", cwd=tmp_path)
    assert done.returncode == 0 and kind in done.stderr
    codes = [
        run("audit", "b.docx", "--fail", *more, cwd=tmp_path).returncode
        for more in ([], ["--keep", kind])
    ]
    assert codes == [1, 0]


@pytest.mark.parametrize("step", ["hidden", "tracked_changes"])
def test_a_copy_that_fails_its_audit_is_not_written(step, tmp_path, monkeypatch):
    from docx2md.hiding import steps

    monkeypatch.setattr(steps, "STEPS", [each for each in steps.STEPS if each.__name__ != step])
    with pytest.raises(docx2md.Unsafe, match="not all could be removed"):
        docx2md.open(EXAMPLE).scrub(tmp_path / "copy.docx")
    assert not any(tmp_path.iterdir())


def test_a_copy_that_shows_other_words_is_not_written(tmp_path):
    box = '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox><w:dataBinding w:xpath="/c/title" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>'
    others = at_top(
        f"{PACKAGE}/relationships/metadata/core-properties",
        "core.xml",
        "<c><title>true</title></c>",
    )
    with pytest.raises(docx2md.Unsafe, match="would not show"):
        scrubbed(docx(p(control(box, "☐")), **others), tmp_path)


def test_kept_comments_lose_their_authors(tmp_path):
    copy, receipt = scrubbed(EXAMPLE.read_bytes(), tmp_path, keep=["comments"])
    assert {each.author for each in docx2md.open(copy).observe("comment")} == {"Author"}
    assert [each.kind for each in receipt.kept] == ["comments"]


def test_a_strict_document_stays_strict(tmp_path):
    members = parts(p(r(SEEN) + r("Xylophone", HIDDEN)))
    old, new = PREFIXES["w"], "http://purl.oclc.org/ooxml/wordprocessingml/main"
    members["word/document.xml"] = members["word/document.xml"].replace(
        XMLNS, XMLNS.replace(old, new)
    )
    copy, _ = scrubbed(zipped(members), tmp_path)
    assert docx2md.open(copy).audit().format.conformance == "strict" and b"Xylo" not in inflated(
        copy
    )


def test_a_folder_is_mirrored_and_nothing_of_the_users_is_replaced(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/sub/a.docm").write_bytes(EXAMPLE.read_bytes())
    arguments = "scrub", "in", "--out-dir", "out", "--format", "json"
    for _ in range(2):
        (receipt,) = json.loads(run(*arguments, cwd=tmp_path).stdout)
    assert receipt["copy"]["sha256"] == docx2md.open(tmp_path / "out/sub/a.docx").sha256
    (tmp_path / "out/sub/a.docx").write_bytes(mine := docx(p("Mine")))
    assert run(*arguments, cwd=tmp_path).returncode == 1
    assert (tmp_path / "out/sub/a.docx").read_bytes() == mine
    assert run(*arguments, "--overwrite", cwd=tmp_path).returncode == 0
    assert (
        run(
            "scrub", "out/sub/a.docx", "-o", "out/sub/a.docx", "--overwrite", cwd=tmp_path
        ).returncode
        == 2
    )


def test_the_audit_fails_for_a_document_that_it_could_not_examine(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(p(SEEN)))
    (tmp_path / "empty.txt").write_text("")
    assert run("audit", tmp_path, "--all-files", "--fail").returncode == 0
    (tmp_path / "more.zip").write_bytes(zipped({"b.docx": docx(p(SEEN))}))
    (tmp_path / "notes.pdf").write_text("%PDF-1.4")
    done = run("audit", tmp_path, "--all-files", "--fail")
    assert done.returncode == 1 and "not_examined in 2 files" in done.stderr


@pytest.mark.parametrize(
    ("body", "secret"),
    [
        (p(bookmark("Mark_White", r("Mark White", BLACK)).replace('id="Mark_White', 'id="1')), b"White"),
        (p("Mary Jones met John Smith.") + p(r("Mary Smith", BLACK) + field('XE "Mary Smith"')), b"Mary Smith"),
        (p(form('<w:textInput><w:default w:val="185,000"/></w:textInput>', result=r("a"))), b"185,000"),
        (p(field("= 185,000*0.15", r("27750"))), b"185,000"),
        (p(control('<w:tag w:val="4471902"/>')), b"4471902"),
        (p(f"<m:oMath><m:r><w:rPr>{BLACK}</w:rPr><m:t>xyz</m:t></m:r></m:oMath>"), b"xyz"),
    ],
)  # fmt: skip
def test_a_secret_may_be_a_number_or_be_made_of_ordinary_words(body, secret, tmp_path):
    assert secret not in inflated(scrubbed(docx(p(SEEN) + body), tmp_path)[0])


@pytest.mark.parametrize(
    "code",
    [
        "=SUM(ABOVE)",
        "PAGE \\* ArabicDash",
        'DATE \\@ "tt.MM.jjjj"',
        'STYLEREF "Überschrift 1"',
        'INDEX \\z "1033"',
    ],
)
def test_an_innocent_field_keeps_its_code(code, tmp_path):
    copy, receipt = scrubbed(docx(p(SEEN) + p(field(code, r("12")))), tmp_path)
    assert code.encode() in inflated(copy) and not receipt.removed


def test_rejecting_changes_does_not_lift_a_bar(tmp_path):
    source = docx(p(r("Xylophone", f'{BLACK}<w:rPrChange w:author="A"><w:rPr/></w:rPrChange>')))
    with pytest.raises(docx2md.Unsafe, match="would reveal"):
        scrubbed(source, tmp_path, tracked="original")


def test_keeping_a_shape_does_not_keep_the_white_text_beside_it(tmp_path):
    source = docx(p(shape(SOLID("000000")) + r("Open ") + r("Xylophone", WHITE)))
    assert b"Xylophone" not in inflated(scrubbed(source, tmp_path, keep=["covering_shapes"])[0])


def test_a_diagram_whose_drawing_is_stale_goes_to_a_person(tmp_path):
    words = "<a:p><a:r><a:t>{}</a:t></a:r></a:p>".format
    data = f'<dgm:ptLst><dgm:pt modelId="1"><dgm:t>{words("Quay")}</dgm:t></dgm:pt></dgm:ptLst><dgm:extLst relId="drawn"/>'
    rels = [
        ("data", "diagramData", "data1.xml"),
        ("drawn", f"{MICROSOFT}/2007/relationships/diagramDrawing", "drawing1.xml"),
    ]

    def source(drawn):
        extra = {
            "word/data1.xml": part("dgm:dataModel", data),
            "word/drawing1.xml": part("a:txBody", words(drawn)),
        }
        return docx(p(inline('<dgm:relIds r:dm="data"/>')), rels=rels, extra=extra)

    assert not docx2md.open(source("Quay")).audit().failures()
    with pytest.raises(docx2md.Unsafe, match="a diagram with words"):
        scrubbed(source("Xylophone"), tmp_path)
