"""The places where a file can hide a word, and the XML that they are made of."""

import io

from PIL import Image, PngImagePlugin

from build_docx import (
    MICROSOFT,
    PACKAGE,
    bookmark,
    docx,
    field,
    item,
    lvl,
    num,
    p,
    part,
    picture,
    r,
    relationships,
    style,
    tbl,
    tc,
    text_box,
)
from build_objects import workbook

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
