"""A picture is written as it is shown, with nothing that tells of its maker."""

import io
import re

import pytest
from PIL import Image, ImageCms, PngImagePlugin

import docx2md
from build_docx import docx, p, picture

BLUE, RED = (0, 0, 255), (255, 0, 0)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
HALF = '<a:srcRect r="50000"/>'


def photo(kind="JPEG", orientation=None, **how):
    """Blue on the left and red on the right."""
    image = Image.new("RGB", (64, 32), BLUE)
    image.paste(RED, (32, 0, 64, 32))
    if orientation:
        how["exif"] = exif = Image.Exif()
        exif[0x112], exif[0x13B] = orientation, "secret"
    image.save(saved := io.BytesIO(), kind, **how)
    return saved.getvalue()


def framed(crop="", form=""):
    return picture().replace("</pic:blipFill>", f"{crop}</pic:blipFill><pic:spPr>{form}</pic:spPr>")


@pytest.fixture
def export(tmp_path):
    def written(data, runs=framed(), name="a.jpg", profile="default"):  # noqa: B008
        source = docx(p(runs), rels=[("image", "image", name)], extra={f"word/{name}": data})
        document = docx2md.open(source, profile=profile)
        markdown = document.markdown(assets_dir=tmp_path, relative_to=tmp_path)
        links = re.findall(r"\]\((.+?)\)", markdown)
        assert {each.name for each in tmp_path.iterdir()} == {*links, "manifest.json"}
        written.warnings = [each.reason for each in document.warnings]
        return [(tmp_path / link).read_bytes() for link in links]

    return written


def corners(data):
    """Its size, and which colour is at its top left and its bottom right."""
    image = Image.open(io.BytesIO(data)).convert("RGB")
    ends = image.getpixel((2, 2)), image.getpixel((image.width - 3, image.height - 3))
    return *image.size, *(RED if red > blue else BLUE for red, _, blue in ends)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP"])
def test_it_is_cut_and_one_that_needs_nothing_keeps_its_bytes(export, kind):
    data = photo(kind)
    cut, whole = export(data, framed(HALF) + framed('<a:srcRect l="-9000"/>'))
    assert corners(cut) == (32, 32, BLUE, BLUE) and whole == data


@pytest.mark.parametrize(
    ("runs", "orientation", "expected"),
    [
        ('<w:r><w:pict><v:shape><v:imagedata r:id="image" cropleft=".5"/></v:shape></w:pict></w:r>', 1, (32, 32, RED, RED)),
        (framed('<a:stretch><a:fillRect r="-100000"/></a:stretch>'), 1, (32, 32, BLUE, BLUE)),
        (framed(), 6, (32, 64, BLUE, RED)),
        (framed(form='<a:xfrm rot="5400000"/>'), 6, (32, 64, BLUE, RED)),
        (framed(form='<a:xfrm flipH="1"/>'), 1, (64, 32, RED, BLUE)),
        (framed(HALF), 6, (16, 64, BLUE, RED)),
        (framed(HALF, '<a:xfrm><a:ext cx="9" cy="9"/></a:xfrm>'), 6, (32, 32, BLUE, BLUE)),
    ],
)  # fmt: skip
def test_it_is_upright_in_its_true_colours(export, runs, orientation, expected):
    (data,) = export(photo(orientation=orientation, icc_profile=PROFILE), runs)
    assert corners(data) == expected and b"secret" not in data
    assert Image.open(io.BytesIO(data)).info["icc_profile"] == PROFILE


def test_metadata_goes_without_a_pixel_being_encoded_again(export):
    (jpeg,) = export(photo(orientation=1, comment="secret", progressive=True) + b"secret")
    assert jpeg == photo(progressive=True)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP", "GIF"])
def test_and_from_other_formats(export, kind):
    (text := PngImagePlugin.PngInfo()).add_text("Author", "secret")
    stored = photo(kind, 1, pnginfo=text, comment="secret")
    (data,) = export(stored)
    assert b"secret" in stored and b"secret" not in data and corners(data) == (64, 32, BLUE, RED)


def test_an_svg_loses_its_editors_notes_and_its_scripts(export):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" e:file="secret" onload="secret()">'
        '<!-- secret --><metadata>secret</metadata><script>secret()</script><rect width="4"/></svg>'
    )
    (data,) = export(svg, name="a.svg")
    assert b"secret" not in data and b'<rect width="4"/>' in data


def test_what_cannot_be_cut_is_not_written_whole(export):
    assert export(b"no bitmap", framed(HALF), "a.emf") == [] and export.warnings == [
        "unwritten_picture"
    ]


def test_miku_has_the_stored_bytes(export):
    data = photo(orientation=6)
    assert export(data, framed(HALF).replace('descr=""', 'descr="a"'), profile="miku") == [data]


def test_a_gif_loses_its_xmp(export):
    gif = photo("GIF")
    xmp = b"!\xff\x0bXMP DataXMP\x06secret\0"
    (written,) = export(gif[:-1] + xmp + gif[-1:], name="a.gif")
    assert b"secret" not in written and corners(written) == (64, 32, BLUE, RED)


def test_an_avif_with_exif_is_not_written(export):
    assert export(b"\0\0\0\x1cftypavif Exif secret", name="a.avif") == []


def test_an_svg_may_name_its_namespaces_by_entities(export):
    svg = b'<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;"><g/></svg>'
    assert export(svg, name="a.svg") == [b'<svg xmlns="http://www.w3.org/2000/svg"><g/></svg>']


def test_an_edited_manifest_is_not_replaced(export, tmp_path):
    export(photo())
    manifest = tmp_path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"altText": ""', '"altText": "A flag"'))
    with pytest.raises(docx2md.Usage, match="edited"):
        export(photo())
