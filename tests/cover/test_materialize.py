"""The materializer sees only a cover and a source of spans, and catches a source that lies."""

import hashlib
import random
import tracemalloc
import zipfile

import pytest

import docx2md
from build_docx import docx, p, parts, zipped
from docx2md.cover.rebuild import rebuild

DATA = b"prefix" + docx(p("Exact"))
SPANS = docx2md.open(DATA).cover.spans
STORE = {span: DATA[span.start : span.end] for span in SPANS if span.data is None}
VICTIM = SPANS[2]


def rebuilt(spans, store):
    pieces = rebuild(spans, lambda span: [store[span]], len(DATA), hashlib.sha256(DATA).hexdigest())
    return b"".join(pieces)


def test_spans_from_a_dictionary_rebuild_the_file():
    assert rebuilt(SPANS, STORE) == DATA


@pytest.mark.parametrize(
    ("spans", "store", "cause"),
    [
        (SPANS, STORE | {VICTIM: STORE[VICTIM][::-1]}, "SHA-256"),
        (SPANS, STORE | {VICTIM: STORE[VICTIM][1:]}, "does not have"),
        (SPANS, STORE | {VICTIM: STORE[VICTIM] + b"!"}, "does not have"),
        (SPANS, {span: data for span, data in STORE.items() if span != VICTIM}, "missing"),
        ([*SPANS[:3], *SPANS[2:]], STORE, "overlaps"),
        ([*SPANS[:2], *SPANS[3:]], STORE, "hole"),
        (SPANS[:-1], STORE, "of a file that has"),
    ],
    ids=["changed", "short", "long", "missing", "overlapping", "hole", "unfinished"],
)
def test_a_wrong_span_is_caught(spans, store, cause):
    with pytest.raises(docx2md.IntegrityMismatch, match=cause):
        rebuilt(spans, store)


@pytest.fixture
def large(tmp_path):
    members = parts(p("Large"), extra={"film.bin": random.Random(1).randbytes(32 << 20)})
    (tmp_path / "large.docx").write_bytes(zipped(members, zipfile.ZIP_STORED))
    return tmp_path / "large.docx"


def test_a_member_is_never_held_whole(large):
    with docx2md.open(large) as document, large.with_name("copy").open("wb") as copy:
        tracemalloc.start()
        document.materialize(copy)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 10 << 20
    assert large.with_name("copy").read_bytes() == large.read_bytes()


def test_a_file_that_changes_while_it_is_read_is_an_io_error(large):
    with docx2md.open(large) as document:
        assert document.cover.kind == "zip"
        with large.open("ab") as file:
            file.write(b"more")
        with pytest.raises(docx2md.Io, match="changed while it was read"):
            document.materialize()
