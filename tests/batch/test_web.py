"""Downloads from a server on loopback that answers as each test tells it to."""

import gzip
import http.server
import threading

import pytest
from archive.stores import restored
from batch.runs import tree

import docx2md
from build_docx import docx, p, run
from docx2md import Archive, Batch, Io
from docx2md.storage import urls
from docx2md.storage.credentials import without_secrets

ALPHA = docx(p("Alpha"))
WHOLE = 200, {}, ALPHA


@pytest.fixture
def site(monkeypatch):
    """`site.answers` are given in turn, and the last for ever."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = server.answers[min(len(server.asked), len(server.answers) - 1)]
            server.asked.append(self.path)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(urls, "WAITS", (0, 0))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("first", [(503, {}, b""), (200, {"Content-Length": 9999}, ALPHA)])
def test_what_may_pass_is_tried_again(site, first):
    site.answers = [first, first, WHOLE]
    assert docx2md.to_markdown(f"{site.url}/a.docx") == "Alpha\n"


def test_an_outage_stops_the_run_and_keeps_what_came_before(site, tmp_path):
    site.answers, archive = [WHOLE, (503, {}, b"")], Archive(tmp_path / "s.db")
    with pytest.raises(Io, match="503"):
        archive.add(*(f"{site.url}/{name}.docx" for name in "abc"))
    assert site.asked == ["/a.docx"] + ["/b.docx"] * 3
    assert [event.outcome for event in archive.events()] == ["success"]
    assert restored(archive) == {"a.docx": ALPHA}


def test_a_run_that_can_read_nothing_leaves_the_last_good_output(site, tmp_path):
    site.answers = [(403, {}, b"")]
    (tmp_path / "chunks").write_bytes(b"last good")
    done = run("chunk", f"{site.url}/a.docx", f"{site.url}/b.docx", "--out", tmp_path / "chunks")
    assert done.returncode == Io.exit_code and tree(tmp_path) == {"chunks": b"last good"}


def test_one_missing_file_is_no_outage(site):
    site.answers = [(404, {}, b""), WHOLE]
    results = Batch(workers=1).chunks(f"{site.url}/a.docx", f"{site.url}/b.docx")
    assert [each.status for each in results] == ["declined", "ok"] and len(site.asked) == 2


@pytest.mark.parametrize(
    "answer",
    [
        (200, {"Content-Length": 9999}, ALPHA),
        (202, {}, b"Your file is being prepared"),
        (206, {}, ALPHA[:99]),
        (200, {"Content-Type": "text/html"}, b"<!doctype html><title>Sign in</title>"),
    ],
)
def test_what_is_not_the_whole_file_is_not_kept(site, tmp_path, answer):
    site.answers, archive = [answer], Archive(tmp_path / "s.db")
    with pytest.raises(Io):
        archive.add(f"{site.url}/a.docx")
    assert not list(archive.entries())


def test_a_file_is_kept_as_it_is_served_with_its_time(site, tmp_path):
    packed, archive = gzip.compress(b"text"), Archive(tmp_path / "s.db")
    headers = {"Content-Encoding": "gzip", "Last-Modified": "Sun, 09 Sep 2001 01:46:40 GMT"}
    site.answers = [(200, headers, packed)]
    archive.add(f"{site.url}/a.txt.gz")
    assert restored(archive) == {"a.txt.gz": packed}
    assert [(entry.modified_ns, entry.mode) for entry in archive.entries()] == [(10**18, None)]


def test_the_environment_s_proxy_is_used(site, monkeypatch):
    site.answers = [WHOLE]
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", site.url)
    assert docx2md.to_markdown(f"{site.url}/a.docx") == "Alpha\n"
    assert site.asked == [f"{site.url}/a.docx"]  # Only a proxy is told the whole address.


def test_adding_stops_after_twenty_refusals(site, tmp_path):
    site.answers = [(403, {}, b"")]
    with pytest.raises(Io, match="stopped"):
        Archive(tmp_path / "s.db").add(*(f"{site.url}/{n}" for n in range(30)))
    assert len(site.asked) == 20


@pytest.mark.parametrize("answer", [WHOLE, (403, {}, b"")])
def test_credentials_are_recorded_nowhere(site, tmp_path, answer):
    site.answers = [answer]
    url = site.url.replace("//", "//user:s3cret@") + "/Jo's files/a.docx;jsessionid=s3cret"
    url += "?X-Amz-Signature=s3cret&k=s3cret#token=s3cret"
    done = run("archive", "add", tmp_path / "s.db", url, "--report", tmp_path / "report")
    written = b"".join(tree(tmp_path).values()) + (done.stdout + done.stderr).encode()
    assert b"/a.docx" in written and b"s3cret" not in written


def test_an_address_without_its_secrets_still_tells_two_files_apart():
    one, two = (without_secrets(f"https://example.org/get?key={n}&token={n}") for n in (1, 2))
    assert one != two and one == without_secrets("https://example.org/get?key=1&token=other")
    assert without_secrets(one) == one
