"""Packages that are no ZIP on the disk: encrypted ones, and Flat OPC."""

import base64
import io
import json
import os
import subprocess
import sys

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

import docx2md
from build_docx import MAIN_TYPE, PNG, docx, p, part, picture, r, relationships, run

SECRET = "sésame 7"


@pytest.fixture(scope="module")
def locked():
    # Padded, since the library that encrypts it writes no short stream soundly.
    plain = docx(p("Sealed words"), extra={"pad": os.urandom(5000)})
    OOXMLFile(io.BytesIO(plain)).encrypt(SECRET, encrypted := io.BytesIO())
    return encrypted.getvalue()


def test_a_password_opens_the_text_and_the_cover_stays_that_of_the_encrypted_file(locked):
    document = docx2md.open(locked, password=SECRET)
    assert document.markdown() == "Sealed words\n"
    assert document.observe("text").to_dict()["items"][0]["origin"].keys() == {"part", "ordinal"}
    audit = document.audit()
    assert (audit.format.name, audit.declined, audit.text.rendered) == ("encrypted", None, 12)
    document.materialize(rebuilt := io.BytesIO())
    assert rebuilt.getvalue() == locked and document.cover.kind == "opaque"
    assert docx2md.open(docx(p("a")), password=SECRET).markdown() == "a\n"


@pytest.mark.parametrize(
    ("password", "said"), [(None, "--password-file"), ("other", "is wrong"), ("", "is empty")]
)
def test_a_missing_or_wrong_password(locked, password, said):
    with pytest.raises(docx2md.Encrypted, match=said):
        docx2md.open(locked, password=password).markdown()


def test_a_space_after_the_password_does_not_count(locked):
    assert docx2md.open(locked, password=SECRET + " ").markdown()


def test_damage_is_not_taken_for_a_wrong_password(locked):
    at = len(locked) - 2000
    with pytest.raises(docx2md.IntegrityMismatch):
        docx2md.open(locked[:at] + bytes(8) + locked[at + 8 :], password=SECRET).markdown()


def test_the_command_takes_a_file_or_a_variable_and_leaves_the_password_nowhere(locked, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.docx").write_bytes(locked)
    (tmp_path / "key").write_text(SECRET + "\r\n", encoding="utf-8-sig")
    flags = "--password-file", "key", "--out-dir", "out", "--report", "out/report"
    assert run("convert", "a.docx", "b.docx", *flags, cwd=tmp_path).returncode == 0
    written = {
        path.name: path.read_text("utf-8")
        for path in (tmp_path / "out").rglob("*")
        if path.is_file()
    }
    assert [name for name, text in written.items() if "Sealed" in text or "same 7" in text] in (
        ["a.md", "b.md"], ["b.md", "a.md"],
    )  # fmt: skip
    done = run("a.docx", cwd=tmp_path, env=os.environ | {"DOCX2MD_PASSWORD": SECRET})
    assert done.stdout == "Sealed words\n"


def test_a_missing_extra_is_named(tmp_path):
    code = "import sys; sys.modules['msoffcrypto'] = None; import docx2md.cli as c; c.main()"
    command = [sys.executable, "-c", code, "a.docx", "--password-file", "key"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2 and "the passwords extra" in done.stderr


def flat(image=base64.b64encode(PNG).decode()):  # noqa: B008
    def xml(name, content, kind="application/xml"):
        return f'<k:part k:name="{name}" k:contentType="{kind}"><k:xmlData>{content}</k:xmlData></k:part>'

    body = part("w:document", f"<w:body>{p(r('é') + picture())}</w:body>").partition("?>")[2]
    return (
        '<k:package xmlns:k="http://schemas.microsoft.com/office/2006/xmlPackage">'
        + xml("/_rels/.rels", relationships(("a", "officeDocument", "word/d.xml")))
        + xml("/word/_rels/d.xml.rels", relationships(("image", "image", "i")))
        + xml("/word/d.xml", body, MAIN_TYPE)
        + f'<k:part k:name="/word/i" k:contentType="image/png"><k:binaryData>{image}</k:binaryData></k:part></k:package>'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flat_opc_is_read_by_its_content(encoding, tmp_path):
    document = docx2md.open(flat().encode(encoding))
    assert document.markdown(assets_dir=tmp_path).startswith("é![](")
    assert [path.read_bytes() for path in tmp_path.glob("*.png")] == [PNG]
    assert document.observe("text")[0].origin.raw_span is None
    assert "raw_span" not in json.dumps(document.audit().to_dict())
    with pytest.raises(docx2md.UnsupportedFeature, match="no members"):
        document.observe("member")


@pytest.mark.parametrize(
    "text", [flat("é"), flat()[:-9], '<!DOCTYPE a [<!ENTITY b "c">]>' + flat()]
)
def test_bad_flat_opc_is_a_typed_error(text):
    with pytest.raises(docx2md.InvalidXmlStructure):
        docx2md.to_markdown(text.encode())
