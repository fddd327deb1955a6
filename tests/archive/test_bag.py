import os
import sys

import bagit
import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    PHOTO,
    read_tree,
    record_as,
    records,
    sha256,
    spoil,
    write_tree,
)
from lxml import etree

from docx2md.archive import Archive
from docx2md.errors import IntegrityMismatch, Usage


def exported(archive, folder):
    """The payload of a bag that the Library of Congress's validator accepts."""
    archive.export_bagit(folder)
    bagit.Bag(str(folder)).validate()
    return read_tree(folder / "data")


def premis(folder, path):
    tree = etree.parse(folder / "metadata" / "premis.xml")
    return tree.xpath(path, namespaces={"p": "http://www.loc.gov/premis/v3"})


def test_a_bag_holds_every_version_and_the_events(archive, letters, tmp_path):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    archive.verify()
    bag = tmp_path / "bag"
    assert exported(archive, bag) == KEPT | {
        "letters/notes.txt": b"later",
        "earlier-versions/1/letters/notes.txt": LETTERS["notes.txt"],
    }
    assert premis(bag, "//p:eventType/text()") == ["ingestion"] * 5 + [
        "fixity check",
        "dissemination",
    ]
    (file,) = premis(bag, "//p:object[p:originalName='data/letters/a.docx']")
    assert file.findtext(".//{*}messageDigest") == sha256(LETTERS["a.docx"])
    for kind in ("Object", "Event", "Agent"):
        links = set(premis(bag, f"//p:linking{kind}IdentifierValue/text()"))
        assert links and links <= set(premis(bag, f"//p:{kind.lower()}IdentifierValue/text()"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs raw names")
def test_no_name_breaks_the_manifest_or_the_xml(tmp_path):
    names = [
        "a\nb",
        "a\u2028b",
        "100% <&>",
        "%0A",
        "x ",
        "x_",
        "\x1b\uffff",
        "é",
        "e\u0301",
        "A",
        "a",
    ]
    names.append(os.fsdecode(b"\xe9" * 200))
    files = {name: os.fsencode(name) for name in names}
    archive = Archive(tmp_path / "store.db")
    archive.add(write_tree(tmp_path / "in", files))
    payload = exported(archive, tmp_path / "bag")
    assert sorted(payload.values()) == sorted(files.values()) and "in/100% <&>" in payload
    assert len(premis(tmp_path / "bag", "//p:originalName")) == len(names)


def test_a_forged_path_stays_in_the_bag(archive, tmp_path):
    for old, new in {"letters/a.docx": "../../up", "letters/b.docx": "letters/sub"}.items():
        record_as(archive, old, new)
    assert sorted(exported(archive, tmp_path / "bag").values()) == sorted(KEPT.values())


def test_a_damaged_store_gives_no_bag(archive, tmp_path):
    spoil(archive, PHOTO)
    with pytest.raises(IntegrityMismatch, match=r"c\.docx"):
        archive.export_bagit(tmp_path / "bag")
    assert sorted(os.listdir(tmp_path)) == ["2019", "store.db"]


def test_the_folder_must_be_empty(archive, letters, tmp_path):
    with pytest.raises(Usage, match="not empty"):
        archive.export_bagit(letters)
    (tmp_path / "empty").mkdir()
    assert exported(archive, tmp_path / "empty") == KEPT


def test_premis_names_the_operator_and_each_format(archive, tmp_path):
    bag = tmp_path / "bag"
    info = "--bag-info", "Source-Organization=Port=Office", "--bag-info", "Contact-Name=a\nB: b"
    records("export", archive.path, "--bagit", bag, "--operator", "Clerk", "--note", "Asked", *info)
    assert "Clerk" in premis(bag, "//p:agent[p:agentType='person']/p:agentName/text()")
    assert premis(bag, "//p:event[last()]//p:eventDetail/text()")[-1] == "Asked"
    assert premis(bag, "//p:formatRegistryKey/text()") == ["fmt/412"] * 3
    assert "text" in premis(bag, "//p:formatName/text()")
    said = bagit.Bag(str(bag)).info
    assert said["Source-Organization"] == "Port=Office" and "B" not in said


def test_a_bag_of_some_records_tells_nothing_of_the_others(archive, letters, tmp_path):
    secrets = write_tree(tmp_path / "secret", {"twin.docx": LETTERS["sub/c.docx"], "x": b"x"})
    archive.add(secrets, note="secret reason")
    archive.add(write_tree(letters, {"sub/secret.txt": b"gone"}))
    archive.remove("letters/sub/secret.txt")
    spoil(archive, PHOTO)
    archive.repair(secrets)
    archive.verify(note="secret audit")
    archive.export_bagit(tmp_path / "secret bag", "secret/", "letters/sub/", note="secret")
    archive.export_bagit(tmp_path / "bag", "letters/sub/")
    bagit.Bag(str(tmp_path / "bag")).validate()
    written = read_tree(tmp_path / "bag")
    assert [name for name in written if name.startswith("data/")] == ["data/letters/sub/c.docx"]
    tags = b"".join(data for name, data in written.items() if not name.startswith("data/"))
    tags = tags.replace(bytes(tmp_path), b"")
    assert not any(word in tags for word in (b"secret", b"a.docx", b" of 6"))
    kinds = premis(tmp_path / "bag", "//p:eventType/text()")
    assert kinds == [
        "ingestion",
        "fixity check",
        "recovery",
        "fixity check",
        *["dissemination"] * 2,
    ]
