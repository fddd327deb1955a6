"""`scrub` and `audit --fail`: each hiding place is found, and is not in the copy."""

import io
import json
import struct
import zipfile

import pytest
from hiding_places import (
    BLACK,
    GREEN,
    HIDDEN,
    PLACES,
    SEEN,
    SOLID,
    WHITE,
    at_top,
    control,
    form,
    inline,
    member,
    named_chart,
    shape,
    with_blip,
    with_picture,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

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
    p,
    part,
    parts,
    picture,
    r,
    run,
    tbl,
    tc,
    text_box,
    zipped,
)
from build_objects import compound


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
        (docx(p(field("<w:r><w:rPr><w:vanish/></w:rPr><w:instrText>MACROBUTTON NoMacro Xylophone</w:instrText></w:r>"))), "concealed_text"),
        (docx(p(field(f"<w:r><w:instrText>MACROBUTTON No Go </w:instrText></w:r><w:r><w:rPr>{BLACK}</w:rPr><w:instrText>Xylophone</w:instrText></w:r>"))), "concealed_text"),
        (docx(p(picture()), **with_picture(b"PK Xylophone")), "embedded_objects"),
        (
            docx(p(picture()), rels=[("image", "image", "https://a.example/a.png")]),
            "external_references",
        ),
    ],
    ids=["attached", "black", "white", "on a picture", "labelled", "on a box", "in a group", "on a chart", "line", "no axis", "clear", "button", "half a button", "no picture", "linked"],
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


@pytest.mark.parametrize(
    "content",
    [
        field(f"<w:r><w:rPr>{BLACK}</w:rPr><w:instrText>MACROBUTTON No Xylophone</w:instrText></w:r>"),
        f'<w:fldSimple w:instr="MACROBUTTON No Xylophone"><w:r><w:rPr>{BLACK}</w:rPr></w:r></w:fldSimple>',
        form('<w:ddList><w:listEntry w:val="Xylophone"/></w:ddList>', "FORMDROPDOWN").replace("<w:r>", f"<w:r><w:rPr>{BLACK}</w:rPr>"),
    ],
    ids=["button", "simple", "drop-down"],
)  # fmt: skip
def test_a_blacked_out_field_that_stores_no_result_leaves_a_bar(content, tmp_path):
    docx2md.open(docx(p(r("To ") + content))).scrub(copy := tmp_path / "b.docx")
    assert docx2md.open(copy, profile="full").observe("text")[0].text == "To [REDACTED]"
    with zipfile.ZipFile(copy) as package:
        assert not any(b"Xylo" in package.read(name) for name in package.namelist())
