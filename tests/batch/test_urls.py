"""Sources and outputs in an object store: moto's S3 server, on loopback."""

import functools
import http.server
import os
import re
import subprocess
import threading
import uuid
from pathlib import Path

import bagit
import boto3
import pytest
from archive.stores import sql
from batch.runs import (
    ILLUSTRATED,
    folder,
    free_port,
    is_listening,
    lines,
    posix,
    started,
    statuses,
    texts,
    until,
)

import docx2md
from build_docx import PNG, docx, p, run
from docx2md import Archive, Batch
from docx2md.storage import files, urls

ALPHA = docx(p("Alpha"))


@pytest.fixture(scope="module")
def s3():
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    settings = {
        "AWS_ENDPOINT_URL": endpoint,
        "FSSPEC_S3_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        with started("moto.server", "-H", "127.0.0.1", "-p", port, stderr=subprocess.DEVNULL):
            until(lambda: is_listening(port))
            yield boto3.client("s3", endpoint_url=endpoint)


class Bucket:
    def __init__(self, s3):
        self._s3, self._name = s3, uuid.uuid4().hex
        self.url = f"s3://{self._name}"
        s3.create_bucket(Bucket=self._name)

    def put(self, contents):
        for key, data in contents.items():
            self._s3.put_object(Bucket=self._name, Key=key, Body=data)

    def get(self, prefix):
        listed = self._s3.list_objects_v2(Bucket=self._name, Prefix=prefix).get("Contents", [])
        keys = (entry["Key"] for entry in listed)
        return {key: self._s3.get_object(Bucket=self._name, Key=key)["Body"].read() for key in keys}


@pytest.fixture
def bucket(s3):
    return Bucket(s3)


def test_a_prefix_is_converted_into_another_and_a_rerun_skips(bucket):
    bucket.put(
        {"in/a [1]*.docx": ALPHA, "in/z/": b"", "in/z/b.DOCX": ILLUSTRATED, "in/~$a.docx": b""}
    )
    url = bucket.url
    places = "--out-dir", f"{url}/in/md", "--assets-dir", f"{url}/img", "--report", f"{url}/r"
    for status in ("ok", "skipped"):
        done = run("convert", f"{url}/in", *places, "--workers", 1)
        assert done.returncode == 0, done.stderr
        report = lines(bucket.get("r")["r"].decode())
        assert [record["status"] for record in report] == [status, status, "skipped"]
    assert report[1]["source"]["path"] == f"{url}/in/z/b.DOCX"
    written = bucket.get("")
    (image,) = (key for key, data in written.items() if data == PNG)
    assert written["in/md/a [1]*.md"] == b"Alpha\n"
    assert written["in/md/z/b.md"].decode() == f"![A map](../../../{image})\n"


def test_one_file_is_read_and_written_by_url(bucket):
    bucket.put({"a.docx": ALPHA})
    source = f"{bucket.url}/a.docx"
    assert docx2md.to_markdown(source) == "Alpha\n"
    assert run("encode", source, "--out", f"{source}.docxcover").returncode == 0
    assert run("materialize", f"{source}.docxcover", "-o", f"{bucket.url}/b").returncode == 0
    assert bucket.get("b") == {"b": ALPHA}
    with pytest.raises(docx2md.Usage, match="replace its own input"):
        files.refuse_to_replace(source, [source])


def test_a_stores_failures_are_typed_and_nothing_is_half_written(bucket):
    with pytest.raises(docx2md.Io, match="no such file"):
        docx2md.open(f"{bucket.url}/gone.docx")
    with pytest.raises(docx2md.Io), files.whole_file(f"{bucket.url}-mistyped/a") as file:
        file.write(b"whole")
    with pytest.raises(KeyboardInterrupt), files.whole_file(f"{bucket.url}/a") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert bucket.get("") == {}


def test_a_key_cannot_lead_out_of_the_output_or_to_another_url(bucket, tmp_path):
    bucket.put({"in/../up.docx": ALPHA, "in/a::memory.docx": ALPHA, "in/b.docx": ALPHA})
    results = Batch(workers=1).convert(f"{bucket.url}/in", out_dir=tmp_path / "out")
    assert statuses(results) == ["declined", "declined", "ok"]
    assert texts(tmp_path) == {"out/b.md": "Alpha"}


def test_the_archive_keeps_every_object_under_a_prefix(bucket, tmp_path):
    bucket.put({"in/a.docx": ALPHA, "in/z/~$a.docx": b"owner"})
    assert run("archive", "add", tmp_path / "s.db", f"{bucket.url}/in/").returncode == 0
    first, second = Archive(tmp_path / "s.db").entries()
    assert (first.path, second.path) == ("in/a.docx", "in/z/~$a.docx")
    assert (first.origin, first.length) == (f"{bucket.url}/in/a.docx", len(ALPHA))
    assert first.modified_ns > 0


def test_only_the_url_that_was_given_is_requested(tmp_path):
    requested = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requested.append(self.path)

    handler = functools.partial(Handler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        site = f"http://127.0.0.1:{server.server_port}"
        linked = docx(p("Linked"), rels=[("image", "image", f"{site}/pixel.png")])
        folder(tmp_path, {"a.docx": linked, "b.docx": "Only on the index page"})
        try:
            results = list(Batch(workers=1).chunks(f"{site}/a.docx", f"{site}/"))
        finally:
            server.shutdown()
    assert statuses(results) == ["ok", "declined"]
    assert set(requested) == {"/a.docx", "/"}


def test_a_file_system_with_folders_gets_its_file_by_a_rename():
    place = f"memory://{uuid.uuid4().hex}/new"
    with files.whole_file(f"{place}/a.docx") as file:
        file.write(ALPHA)
    assert urls.listing(place) == (["a.docx"], [])
    assert docx2md.to_markdown(f"{place}/a.docx") == "Alpha\n"


def test_a_file_url_is_the_file_itself(tmp_path):
    source = folder(tmp_path, {"a.docx": "Alpha"}) / "a.docx"
    assert docx2md.to_markdown(f"file://{source}") == "Alpha\n"
    with pytest.raises(docx2md.Usage):
        files.refuse_to_replace(f"file://{source}", [os.fspath(source)])


def test_an_unknown_scheme_is_named():
    with pytest.raises(docx2md.Usage, match="no URLs that start nonesuch://"):
        docx2md.open("nonesuch://a.docx")


def test_no_odd_key_is_passed_over(bucket, tmp_path):
    keys = ["/lead", "in/a", "in/a/b", "in/d//y", "in/tail/"]
    bucket.put(dict.fromkeys(keys, b"data") | {"in/marker/": b""})
    outcomes = Archive(tmp_path / "store.db").add(bucket.url, prefix="s3")
    assert {each.path: each.status for each in outcomes} == {
        **dict.fromkeys(["s3/", "s3/in/d/", "s3/in/tail/"], "declined"),
        **dict.fromkeys(["s3/in/a", "s3/in/a/b"], "ok"),
        "s3/in/marker/": "skipped",
    }
    both = Archive(tmp_path / "other.db").add(f"{bucket.url}/in/a")
    assert [each.status for each in both] == ["declined", "ok"]


def test_a_web_error_keeps_its_cause_and_an_unknown_time_is_not_1970(tmp_path):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            return self.send_error(403) if "closed" in self.path else super().send_head()

        def send_header(self, name, value):
            if name != "Last-Modified":
                super().send_header(name, value)

    folder(tmp_path, {"a[1].docx": "Alpha"})
    handler = functools.partial(Handler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        site, archive = f"http://127.0.0.1:{server.server_port}", Archive(tmp_path / "store.db")
        try:
            archive.add(f"{site}/a[1].docx")
            with pytest.raises(docx2md.Io, match="403"):
                docx2md.open(f"{site}/closed.docx")
        finally:
            server.shutdown()
    assert [entry.to_dict()["modified"] for entry in archive.entries()] == [None]
    archive.restore(tmp_path / "out")
    assert os.stat(tmp_path / "out/a[1].docx").st_mtime > 0


def test_a_file_url_is_percent_decoded(tmp_path):
    inside = folder(tmp_path / "a b", {"100%41 é.docx": "Alpha"})
    assert docx2md.to_markdown((inside / "100%41 é.docx").as_uri()) == "Alpha\n"
    assert statuses(Batch(workers=1).chunks(inside.as_uri())) == ["ok"]


def test_brackets_in_a_url_are_no_pattern():
    place = f"memory://{uuid.uuid4().hex}/[new]"
    with files.whole_file(f"{place}/a[1].docx") as file:
        file.write(ALPHA)
    assert urls.listing(place) == (["a[1].docx"], [])


@pytest.fixture
def store(tmp_path):
    archive = Archive(tmp_path / "store.db")
    archive.add(folder(tmp_path / "in", {"a.docx": ALPHA, "z/b.txt": b"b"}))
    return archive


def test_a_store_is_restored_and_bagged_into_a_bucket(bucket, store, tmp_path):
    bucket.put({"out/in/z/b.txt": b"another's"})
    assert statuses(store.restore(f"{bucket.url}/out")) == ["ok", "declined"]
    assert bucket.get("") == {"out/in/a.docx": ALPHA, "out/in/z/b.txt": b"another's"}
    store.export_bagit(f"{bucket.url}/bag")
    bagit.Bag(str(folder(tmp_path, bucket.get("bag/")) / "bag")).validate()
    with pytest.raises(docx2md.Usage, match="empty"):
        store.export_bagit(f"{bucket.url}/bag")


@pytest.mark.parametrize("command", ["replicate", "merge", "repair --from"])
def test_a_store_at_a_url_is_refused(store, tmp_path, command):
    name, *flag = command.split()
    done = run("archive", name, store.path, *flag, "s3://backup/replica.db", cwd=tmp_path)
    assert done.returncode == docx2md.Usage.exit_code
    assert "A replica in an object store" in done.stderr and not (tmp_path / "s3:").exists()


def test_the_manual_s_replica_in_an_object_store(bucket, store, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "archive.md").read_text("utf-8")
    section = manual.partition("### A replica in an object store")[2].partition("\n## ")[0]
    commands = re.findall("^docx2md (.*)", section.replace("s3://backup", bucket.url), re.M)
    assert len(commands) == 5
    for command in commands:
        assert run(*command.split(), cwd=tmp_path).returncode == 0
    assert list(Archive(tmp_path / "fetched.db").entries()) == list(store.entries())


@posix
@pytest.mark.parametrize("flag", ["--out", "--report"])
def test_a_destination_is_tried_before_the_work(bucket, tmp_path, flag):
    os.mkfifo(never_ready := tmp_path / "a.docx")
    done = run("chunk", never_ready, tmp_path, flag, f"{bucket.url}-mistyped/a")
    assert done.returncode == docx2md.Io.exit_code and "-mistyped/a" in done.stderr


def test_a_bag_that_was_cut_off_can_be_exported_again(bucket, store):
    whole = Path(store.path).read_bytes()
    sql(store, "DELETE FROM covers WHERE rowid = 2")
    with pytest.raises(docx2md.IntegrityMismatch):
        store.export_bagit(bucket.url)
    assert "data/in/a.docx" in bucket.get("") and "bagit.txt" not in bucket.get("")
    Path(store.path).write_bytes(whole)
    store.export_bagit(bucket.url)
    assert "bagit.txt" in bucket.get("") and "unfinished.txt" not in bucket.get("")
