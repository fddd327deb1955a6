"""The server, through the SDK's own client and a real process."""

import asyncio
import os
import re
import sys

import pytest
from archive.stores import read_tree, write_tree
from mcp import Client, StdioServerParameters

from build_docx import EXAMPLE, docx, p, part, r
from docx2md import Archive
from docx2md.agents import pages
from docx2md.agents.cache import Cache

LEFT_OVER = docx(
    p("client seen")
    + '<w:sectPr><w:headerReference w:type="first" r:id="a"/><w:footerReference r:id="b"/></w:sectPr>',
    rels=[("a", "header", "a.xml"), ("b", "footer", "b.xml")],
    extra={
        "word/a.xml": part("w:hdr", p("client secret")),
        "word/b.xml": part("w:ftr", p("client copy")),
    },
    footnotes=f'<w:footnote w:id="1">{p("client secret")}</w:footnote>',
)
LONG = docx(
    "".join(p(f"{n}. The tide of day {n} is entered in the book. " * 3) for n in range(1, 400))
)


@pytest.fixture
def ask(tmp_path):
    files = {
        "harbour.docx": EXAMPLE.read_bytes(),
        "sub/long.docx": LONG,
        "bad.docx": b"no zip",
        "a.docx": docx(p("within 30\xa0days")),
        "left.docx": LEFT_OVER,
        "re\u0301sume\u0301.docx": docx(p("“Port” means the quay.")),
        "cut.docx": LONG[:400],
        "b.docx": docx(p("within 60 days") + p(r("obey", '<w:color w:val="FFFFFF"/>'))),
    }
    folder = write_tree(tmp_path / "served", files)
    write_tree(tmp_path, {"private.docx": docx(p("private words"))})
    Archive(tmp_path / "store.db").add(folder / "a.docx")
    arguments = ["-m", "docx2md", "mcp", str(folder), "--archive", str(tmp_path / "store.db")]

    async def session(calls):
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            assert all(tool.description for tool in (await client.list_tools()).tools)
            results = [await client.call_tool(*call) for call in calls]
        return ["ERROR " * result.is_error + result.content[0].text for result in results]

    return lambda *calls: asyncio.run(session(calls))


def test_each_tool_answers_with_its_citation_and_nothing_is_written(ask, tmp_path):
    before, harbour = read_tree(tmp_path), {"file": "harbour.docx"}
    expected = [
        (("list_files", {}), "sub/long.docx"),
        (("get_outline", harbour), r"# Berths \[clause 2.1, block \d+\]"),
        (("read_clause", harbour | {"number": "2.1"}), r"clause 2.1, block [\d–]+, under 2 Dues"),
        (("read_passage", harbour | {"heading": "arrival"}), "# 1 Arrival"),
        (("read_table", harbour | {"number": 1}), r"table 1, block \d+"),
        (("find_text", harbour | {"text": "OUTER BUOY"}), r"block \d+\] .*outer buoy"),
        (
            ("read_block", {"file": "b.docx", "block": 1}),
            "(?s)not shown: concealed text.*within 60 days",
        ),
        (
            ("compare_versions", {"before": "archive:a.docx@1", "after": "b.docx"}),
            r"\[-30.?-\]\{\+60",
        ),
        (("search_archive", {"query": "days"}), r"\[archive:a.docx@1, block 1\] within 30"),
        (("find_text", {"file": "a.docx", "text": "30 days"}), "matches: 1"),
        (("list_archive", {}), "archive:a.docx@1"),
    ]
    for (_, pattern), answer in zip(expected, ask(*(call for call, _ in expected)), strict=True):
        assert re.search(pattern, answer) and not answer.startswith("ERROR")
    assert read_tree(tmp_path) == before


def test_a_long_answer_comes_whole_in_bounded_pages(ask):
    answers = ask(*(("read_document", {"file": "sub/long.docx", "page": n}) for n in range(1, 12)))
    read = [answer for answer in answers if not answer.startswith("ERROR")]
    assert 1 < len(read) < len(answers) and f"has {len(read)}" in answers[-1]
    assert all(len(each) < pages.SIZE + 500 and each.startswith("sub/long.docx (") for each in read)
    assert re.findall(r"day (\d+)", "".join(read)) == [str(n) for n in range(1, 400) for _ in "abc"]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_nothing_leads_outside_and_the_server_goes_on(ask, tmp_path):
    private = tmp_path / "private.docx"
    (tmp_path / "served/link.docx").symlink_to(private)
    (tmp_path / "served/up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "served/pipe.docx")
    names = ["../private.docx", str(private), private.as_uri(), "link.docx", "up/private.docx"]
    (tmp_path / "served/loop").symlink_to("loop")
    names += ["loop/../link.docx", "pipe.docx", "a\0", "bad.docx", "archive:nothing"]
    *refused, above, listed = ask(
        *(("read_document", {"file": name}) for name in names),
        ("list_files", {"folder": ".."}),
        ("list_files", {}),
    )
    assert all(each.startswith("ERROR") and str(tmp_path) not in each for each in (*refused, above))
    assert "UnsupportedFeature" in refused[-2]
    assert "harbour.docx" in listed and "private" not in listed and "link" not in listed


def test_a_file_that_has_changed_is_read_again(tmp_path):
    cache = Cache(write_tree(tmp_path, {"a.docx": docx(p("Old"))}), None)
    assert cache.open("a.docx").markdown() == "Old\n"
    before = os.stat(tmp_path / "a.docx")
    write_tree(tmp_path, {"a.docx": docx(p("New"))})
    os.utime(tmp_path / "a.docx", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.open("a.docx").markdown() == "New\n"


def test_no_answer_has_what_word_never_shows(ask):
    file = {"file": "left.docx"}
    found, header, white = ask(
        ("find_text", file | {"text": "client"}),
        ("read_block", file | {"block": 1, "story": "header:1:first"}),
        ("read_document", {"file": "b.docx"}),
    )
    assert "client seen" in found and "client copy" in found and header.startswith("ERROR")
    assert "secret" not in found + header and "obey" not in white


def test_the_tools_for_reviewing(ask):
    harbour = {"file": "harbour.docx"}
    term, sound, review, cut = ask(
        ("get_definition", {"file": "résumé.docx", "term": "ports"}),
        ("check_references", harbour | {"all": True}),
        ("get_review", harbour),
        ("read_document", {"file": "cut.docx"}),
    )
    assert "“Port” means the quay." in term and " ok, leads to " in sound and "[-" in review
    assert "InvalidZipStructure" in cut and "--" not in cut


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_no_file_stays_open(tmp_path):
    large = docx(p("Large"), extra={"word/filler.bin": os.urandom(2 << 20)})
    cache = Cache(write_tree(tmp_path, {"a.docx": large}), None)
    before = os.listdir("/proc/self/fd")
    document = cache.open("a.docx")
    assert os.listdir("/proc/self/fd") == before
    assert document.markdown() == "Large\n" and cache.open("a.docx") is document
