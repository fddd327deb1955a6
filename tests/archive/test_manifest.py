import hashlib
import sys

import pytest
from archive.stores import KEPT, LETTERS, restored, sha256, write_tree

from docx2md.archive import Archive
from docx2md.errors import IntegrityMismatch, NotFound, Usage

FORMS = {
    "plain": lambda digest, name: f"{digest}  {name}\n",
    "binary": lambda digest, name: f"{digest} *{name}\n",
    "one space": lambda digest, name: f"{digest} {name}\n",
    "tab, upper case, CRLF": lambda digest, name: f"{digest.upper()}\t{name}\r\n",
    "dot": lambda digest, name: f"# a comment\n\n{digest}  ./{name} \n",
    "from above": lambda digest, name: f"{digest}  letters/{name}\n",
    "beside the list": lambda digest, name: f"{digest}  2019/letters/{name}\n",
    "backslashes": lambda digest, name: f"{digest} *.\\{name}\n".replace("/", "\\"),
    "elsewhere": lambda digest, name: f"{digest}  D:/old/{name}\n".replace("/", "\\"),
    "BSD": lambda digest, name: f"SHA256 ({name}) = {digest}\n",
    "OpenSSL": lambda digest, name: f"SHA2-256({name})= {digest}\n",
}


def add(tmp_path, folder, manifest):
    (tmp_path / "sums").write_bytes(manifest)
    archive = Archive(tmp_path / "store.db")
    return archive, archive.add(folder, checksums=tmp_path / "sums")


def listing(files, form=FORMS["plain"]):
    return "".join(form(sha256(data), name) for name, data in files.items())


def errors(outcomes):
    return {outcome.path: type(outcome.error) for outcome in outcomes if outcome.error}


@pytest.mark.parametrize(
    ("form", "encoding"),
    [(form, "utf-8") for form in FORMS]
    + [("plain", encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")],
)
def test_a_list_catches_the_changed_file_however_it_was_saved(tmp_path, letters, form, encoding):
    write_tree(letters, {"sub/é ü.txt": b"changed"})
    manifest = listing(LETTERS | {"sub/é ü.txt": b"as sent"}, FORMS[form]).encode(encoding)
    archive, outcomes = add(tmp_path, letters, manifest)
    assert errors(outcomes) == {"letters/sub/é ü.txt": IntegrityMismatch}
    assert {outcome.note for outcome in outcomes if not outcome.error} == {"added"}
    assert restored(archive) == KEPT


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha512"])
def test_a_bag_may_use_another_algorithm(tmp_path, algorithm):
    folder = write_tree(tmp_path / "data", {"good": b"a", "100%": b"b"})
    digest = hashlib.new(algorithm, b"a").hexdigest()
    _, outcomes = add(tmp_path, folder, f"{digest} data/good\n{digest} data/100%25\n".encode())
    assert errors(outcomes) == {"data/100%": IntegrityMismatch}


@pytest.mark.skipif(sys.platform == "win32", reason="no such names")
def test_escaped_and_decomposed_names_are_matched(tmp_path):
    folder = write_tree(tmp_path / "in", {"a\nb": b"", "e\u0301": b""})
    _, outcomes = add(tmp_path, folder, f"\\{sha256(b'')}  a\\nb\n{sha256(b'')}  é\n".encode())
    assert [outcome.note for outcome in outcomes] == ["added", "added"]


def test_a_missing_file_is_declined_and_an_unlisted_one_is_noted(tmp_path, letters):
    manifest = listing({"a.docx": LETTERS["a.docx"], "gone.docx": b""}).encode()
    archive, outcomes = add(tmp_path, letters, manifest)
    assert errors(outcomes) == {"gone.docx": NotFound}
    assert sum("omit" in outcome.note for outcome in outcomes) == 3
    assert restored(archive) == KEPT


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("", "no checksums"),
        (f"{'0' * 64}  a.docx\n{'0' * 63}  b.docx\n", "line 2"),
        (f"{'0' * 64}  elsewhere.docx\n", "none of the files"),
    ],
)
def test_a_list_that_would_check_nothing_is_refused(tmp_path, letters, manifest, cause):
    with pytest.raises(Usage, match=cause):
        add(tmp_path, letters, manifest.encode())
