"""Checksum lists and bags as they arrive, and what the log says of them."""

import hashlib
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import bagit
import pytest
from archive.stores import noise, records, sql, write_tree
from batch.runs import until

from build_docx import run
from docx2md import Archive, Usage

FILES = {"tides, 1.txt": b"high", "quay/café.txt": b"low"}
A, B = (hashlib.sha256(data).hexdigest() for data in FILES.values())
MD5_A, MD5_B = (hashlib.md5(data).hexdigest() for data in FILES.values())
LISTS = {
    "droid": '"ID","URI","FILE_PATH","NAME","TYPE","SHA256_HASH"\r\n'
    '"1","","E:\\in\\box\\quay","quay","Folder",""\r\n'
    f'"2","","E:\\in\\box\\tides, 1.txt","tides, 1.txt","File","{A}"\r\n'
    f'"3","","E:\\in\\box\\quay\\café.txt","café.txt","File","{B}"\r\n'
    f'"4","zip:file:/E:/x.zip!/y","","y","File","{B}"\r\n',
    "excel": f"\ufeffBox 7;\r\n;\r\nFichier;MD5\r\ntides, 1.txt;{MD5_A}\r\nquay/café.txt;{MD5_B}\r\n;\r\n",
    "no header": f'"tides, 1.txt",{A}\nquay/café.txt,{B}\n',
    "powershell": '#TYPE FileHash\r\n"Algorithm","Hash","Path"\r\n'
    f'"SHA256","{A.upper()}","E:\\box\\tides, 1.txt"\r\n"SHA256","{B.upper()}","E:\\box\\quay\\café.txt"\r\n',
    "hashdeep": "%%%% HASHDEEP-1.0\n%%%% size,md5,sha256,filename\n## Invoked\n##\n"
    f"4,{MD5_A},{A},./tides, 1.txt\n3,{MD5_B},{B},./quay/café.txt\n",
}


@pytest.fixture
def box(tmp_path):
    return write_tree(tmp_path / "box", FILES)


@pytest.fixture
def store(tmp_path):
    return Archive(tmp_path / "store.db")


def logged(store):
    return [(event.kind, event.outcome, event.path) for event in store.events()]


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_each_form_of_list_finds_a_changed_file(store, box, tmp_path, text):
    (tmp_path / "list").write_bytes(text.encode())
    write_tree(box, {"quay/café.txt": b"LOW"})
    outcomes = store.add(box, checksums=tmp_path / "list")
    assert [(each.status, each.note) for each in outcomes] == [("declined", ""), ("ok", "added")]
    assert ("verify", "failure", "box/quay/café.txt") in logged(store)
    assert ("verify", "success", "box/tides, 1.txt") in logged(store)


def test_a_checksum_that_excel_took_for_a_number_is_an_error(store, box, tmp_path):
    (tmp_path / "list").write_text(f"File,MD5\na,{MD5_A}\nb,1.23E+31\n")
    with pytest.raises(Usage, match="row 3"):
        store.add(box, checksums=tmp_path / "list")


def test_a_bag_at_any_depth_is_held_against_its_manifests(store, tmp_path):
    bag = write_tree(tmp_path / "box" / "bag", FILES | {"gone": b"x"})
    bagit.make_bag(str(bag), checksums=["sha3_256"])
    write_tree(bag, {"data/tides, 1.txt": b"HIGH", "data/extra": b"y"})
    (bag / "data/gone").unlink()
    said = {each.path: each.error or each.note for each in store.add(tmp_path / "box")}
    assert "sha3_256" in str(said["box/bag/data/tides, 1.txt"])
    assert said["box/bag/data/extra"] == "added, though the checksums omit it"
    assert said["box/bag/data/quay/café.txt"] == said["box/bag/bag-info.txt"] == "added"
    assert ("ingest", "failure", "box/bag/data/gone") in logged(store)


def test_the_log_has_who_and_why_and_each_empty_folder_once(store, box):
    (box / "empty").mkdir()
    for _ in range(2):
        records("add", store.path, box, "--operator", "Zoë", "--note", "Gift\nof 1990")
    events = records("log", store.path)
    assert [event["path"] for event in events].count("box/empty/") == 1
    assert {(event["operator"], event["note"]) for event in events} == {("Zoë", "Gift\nof 1990")}


def test_an_event_s_kind_and_operator_have_columns(store, box, tmp_path):
    store.add(box), store.export_bagit(tmp_path / "bag", operator="Clerk", note="for audit")
    last = "SELECT kind, operator, note FROM events ORDER BY id DESC LIMIT 1"
    assert sql(store, last) == [("export", "Clerk", "for audit")]


def test_what_cannot_be_logged_is_said(store, box, tmp_path):
    store.add(box)
    os.chmod(store.path, 0o444)
    for command in (["verify"], ["export", "--bagit", tmp_path / "bag"]):
        done = run("archive", command[0], store.path, *command[1:])
        assert done.returncode == 0 and "is not logged" in done.stderr


def started(*arguments):
    command = [sys.executable, "-m", "docx2md", "archive", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def test_a_wait_for_a_lock_is_announced(store, box):
    with closing(sqlite3.connect(store.path, isolation_level=None)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with started("add", store.path, box) as process:
            assert "waiting for a lock" in process.stderr.readline()
            rival.execute("ROLLBACK")
            assert process.wait() == 0


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("command", [("restore", "--out-dir"), ("export", "--bagit")])
def test_sigterm_leaves_no_partial_file(store, tmp_path, command):
    store.add(write_tree(tmp_path / "big", {str(n): noise(n, 4 << 20) for n in range(6)}))
    out = tmp_path / "out"
    out.mkdir()
    with started(command[0], store.path, command[1], out / "x") as process:
        until(lambda: any(out.iterdir()))
        process.send_signal(signal.SIGTERM)
    assert not list(out.rglob("*partial*"))
